#include "os/testing.h"

#include "os/environment.h"

#include <stdlib.h>
#include <string.h>

const char kiln_home_variable[] = "HOME";
const char kiln_cache_home_variable[] = "XDG_CACHE_HOME";

/* Only glibc never frees the text of a variable that is changed. */
static char *lasting(const char *entry)
{
#ifdef __GLIBC__
    return (char *)entry;
#else
    return strdup(entry);
#endif
}

char **kiln_copy_variables(void)
{
    const char *const *all = kiln_all_variables();
    size_t count = 0;
    while (all[count])
        count++;
    char **copy = calloc(count + 1, sizeof *copy);
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = lasting(all[i]);
    return copy;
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
