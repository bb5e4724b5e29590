#include "os/windows/find_command.h"

#include "os/windows/search_path.h"
#include "os/windows/wide.h"

#include <stdlib.h>
#include <string.h>

typedef struct search {
    const char *name;
    char *path;
} search;

/* These are the kinds of file that need no association, in the order of cmd.exe. A shell script
 * often lies beside a batch file, and has its name without a suffix. */
static void look_in(void *user, const char *directory)
{
    static const char *const suffixes[] = {".com", ".exe", ".bat", ".cmd", ""};
    search *found = user;
    const bool may_be_whole = !*directory || strchr(found->name, '.');
    for (size_t i = 0; !found->path && i < ARRAYSIZE(suffixes) - !may_be_whole; i++) {
        char *path = kiln_path_in(directory, found->name, suffixes[i]);
        if (path && kiln_is_file(path))
            found->path = path;
        else
            free(path);
    }
}

/* Windows drops dots and spaces from the end of a name, so only the full path shows its suffix. */
char *kiln_find_command(const char *name)
{
    search found = {name, NULL};
    if (kiln_path_base(name) != name)
        look_in(&found, "");
    else if (*name)
        kiln_list_path_variable(look_in, &found);
    if (!found.path) {
        kiln_set_cause(kiln_path_base(name) != name && kiln_exists(name) ? KILN_CAUSE_DENIED
                                                                         : KILN_CAUSE_MISSING);
        return NULL;
    }
    kiln_wide_path full;
    char *path = kiln_widen_path(found.path, &full) ? kiln_narrow(full.text) : NULL;
    free(found.path);
    return path;
}

bool kiln_is_batch_file(const char *path)
{
    const char *suffix = strrchr(path, '.');
    return suffix && (_stricmp(suffix, ".bat") == 0 || _stricmp(suffix, ".cmd") == 0);
}
