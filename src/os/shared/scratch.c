#include "os/scratch.h"

#include "os/folder.h"
#include "os/machine.h"
#include "os/shared/scratch.h"
#include "os/shared/scratch_system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static kiln_tag tag_of(const void *data, size_t size, uint64_t seed)
{
    kiln_tag made;
    snprintf(made.text, sizeof made.text, "%016" PRIx64,
             XXH3_128bits_withSeed(data, size, seed).high64);
    return made;
}

kiln_tag kiln_host_tag(void)
{
    char host[KILN_HOST_NAME_SIZE];
    kiln_host_name(host);
    return tag_of(host, strlen(host), kiln_scratch_lock_kind);
}

static kiln_tag unique_tag(void)
{
    const kiln_seed seed = kiln_unique_seed();
    return tag_of(&seed, sizeof seed, 0);
}

bool kiln_scratch_open(kiln_scratch *scratch, const char *parent, const char *prefix,
                       const char *label, kiln_file_kind kind)
{
    enum { ATTEMPTS = 8 };
    const size_t size =
        strlen(parent) + sizeof "/" + strlen(prefix) + KILN_HOST_DIGITS + KILN_RANDOM_DIGITS;
    *scratch = (kiln_scratch){.path = malloc(size)};
    for (int attempt = 0; scratch->path && attempt < ATTEMPTS; attempt++) {
        const kiln_tag name = label && !attempt ? tag_of(label, strlen(label), 0) : unique_tag();
        snprintf(scratch->path, size, "%s/%s%.*s%.*s", parent, prefix, KILN_HOST_DIGITS,
                 kiln_host_tag().text, KILN_RANDOM_DIGITS, name.text);
        scratch->descriptor = kiln_scratch_create(scratch->path, kind);
        if (scratch->descriptor)
            return true;
        if (errno != EAGAIN && errno != EEXIST)
            break;
    }
    kiln_scratch_close(scratch, true);
    return false;
}

void kiln_scratch_close(kiln_scratch *scratch, bool is_kept)
{
    const int cause = errno;
    if (scratch->path && !is_kept)
        kiln_remove_tree(scratch->path);
    kiln_close(scratch->descriptor);
    free(scratch->path);
    *scratch = (kiln_scratch){0};
    errno = cause;
}
