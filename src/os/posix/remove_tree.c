#include "os/posix/descriptor.h"
#include "os/posix/system.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static int enter(int parent, const char *name)
{
    return kiln_open_at(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW, 0);
}

/* A link is unlinked here, so only a true directory is left as ENOTEMPTY. POSIX refuses to unlink a
 * directory with EPERM, and Linux with EISDIR. */
static bool remove_leaf(int parent, const char *name)
{
    return unlinkat(parent, name, 0) == 0 ||
           ((errno == EISDIR || errno == EPERM) && unlinkat(parent, name, AT_REMOVEDIR) == 0);
}

typedef struct pass {
    bool removed_any;
    int inner; /* the first directory that is not empty, or 0 */
} pass;

static bool remove_or_enter(void *user, int directory, const char *name)
{
    pass *current = user;
    if (!kiln_is_member_name(name))
        return true;
    if (remove_leaf(directory, name)) {
        current->removed_any = true;
    } else if (errno == ENOTEMPTY || errno == EEXIST) {
        current->inner = enter(directory, name);
        return false;
    }
    return true;
}

/* Each pass starts from the top, so that depth costs neither stack nor descriptors. */
void kiln_remove_tree_at(int parent, const char *name)
{
    for (pass current = {.removed_any = true}; current.removed_any && !remove_leaf(parent, name);) {
        current = (pass){.inner = enter(parent, name)};
        while (current.inner) {
            const int directory = current.inner;
            current.inner = 0;
            kiln_consume_directory(directory, remove_or_enter, &current);
        }
    }
}

void kiln_remove_tree(const char *path)
{
    kiln_remove_tree_at(AT_FDCWD, path);
}
