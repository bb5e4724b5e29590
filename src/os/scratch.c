#include "os/scratch.h"

#include "os/directory.h"
#include "os/folder.h"
#include "os/machine.h"
#include "os/scratch_system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A name is the prefix, then this many hex digits for the host, then this many random ones. */
enum { HOST_DIGITS = 6, RANDOM_DIGITS = 10 };

typedef struct tag {
    char text[17];
} tag;

static tag tag_of(const void *data, size_t size, uint64_t seed)
{
    tag made;
    snprintf(made.text, sizeof made.text, "%016" PRIx64,
             XXH3_128bits_withSeed(data, size, seed).high64);
    return made;
}

/* Locks may not reach other hosts, so the name records which host holds the lock. */
static tag host_tag(void)
{
    char host[KILN_HOST_NAME_SIZE];
    kiln_host_name(host);
    return tag_of(host, strlen(host), kiln_scratch_lock_kind);
}

static tag unique_tag(void)
{
    const kiln_seed seed = kiln_unique_seed();
    return tag_of(&seed, sizeof seed, 0);
}

bool kiln_scratch_open(kiln_scratch *scratch, const char *parent, const char *prefix,
                       const char *label, kiln_file_kind kind)
{
    enum { ATTEMPTS = 8 };
    const size_t size = strlen(parent) + sizeof "/" + strlen(prefix) + HOST_DIGITS + RANDOM_DIGITS;
    *scratch = (kiln_scratch){.path = malloc(size)};
    for (int attempt = 0; scratch->path && attempt < ATTEMPTS; attempt++) {
        const tag name = label && !attempt ? tag_of(label, strlen(label), 0) : unique_tag();
        snprintf(scratch->path, size, "%s/%s%.*s%.*s", parent, prefix, HOST_DIGITS, host_tag().text,
                 RANDOM_DIGITS, name.text);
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

bool kiln_scratch_has_expired(time_t modified)
{
    enum { ONE_DAY = 24 * 60 * 60 };
    return time(NULL) - modified > ONE_DAY;
}

typedef struct sweep {
    const char *parent;
    const char *prefix;
    tag host;
} sweep;

static void sweep_member(void *user, const char *name)
{
    const sweep *search = user;
    if (strncmp(name, search->prefix, strlen(search->prefix)) != 0)
        return;
    const char *rest = name + strlen(search->prefix);
    const size_t digits = strspn(rest, "0123456789abcdef");
    char path[KILN_LONGEST_PATH + 1];
    if (digits == HOST_DIGITS + RANDOM_DIGITS && !rest[digits] &&
        (size_t)snprintf(path, sizeof path, "%s/%s", search->parent, name) < sizeof path)
        kiln_scratch_remove_abandoned(path, strncmp(rest, search->host.text, HOST_DIGITS) == 0);
}

void kiln_scratch_sweep(const char *parent, const char *prefix)
{
    kiln_list_folder(parent, sweep_member, &(sweep){parent, prefix, host_tag()});
}
