#include "os/testing.h"

#include "os/environment.h"

#include <stdlib.h>
#include <string.h>

const char kiln_home_variable[] = "HOME";
const char kiln_cache_home_variable[] = "XDG_CACHE_HOME";

char **kiln_copy_variables(void)
{
    const char *const *all = kiln_all_variables();
    size_t count = 0;
    while (all[count])
        count++;
    char **copy = calloc(count + 1, sizeof *copy);
    return copy ? memcpy(copy, all, count * sizeof *copy) : NULL;
}

/* The text itself goes back, as a library may still point into it. */
void kiln_restore_variable(char *entry)
{
    putenv(entry);
}

void kiln_unset_variable(const char *name)
{
    unsetenv(name);
}
