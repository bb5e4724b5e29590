#include "os/scratch.h"

#include "os/directory.h"
#include "os/shared/scratch.h"
#include "os/shared/scratch_system.h"

#include <stdio.h>
#include <string.h>

typedef struct sweep {
    const char *parent;
    const char *prefix;
    kiln_tag host;
} sweep;

static void sweep_member(void *user, const char *name)
{
    const sweep *search = user;
    if (strncmp(name, search->prefix, strlen(search->prefix)) != 0)
        return;
    const char *rest = name + strlen(search->prefix);
    const size_t digits = strspn(rest, "0123456789abcdef");
    char path[KILN_LONGEST_PATH + 1];
    if (digits == KILN_HOST_DIGITS + KILN_RANDOM_DIGITS && !rest[digits] &&
        (size_t)snprintf(path, sizeof path, "%s/%s", search->parent, name) < sizeof path)
        kiln_scratch_remove_abandoned(path,
                                      strncmp(rest, search->host.text, KILN_HOST_DIGITS) == 0);
}

void kiln_scratch_sweep(const char *parent, const char *prefix)
{
    kiln_list_folder(parent, sweep_member, &(sweep){parent, prefix, kiln_host_tag()});
}
