#include "os/environment.h"

#include "os/posix/system.h"

#include <stdlib.h>

const char kiln_variable_for_caches[] = "HOME";
const char kiln_temporary_variable[] = "TMPDIR";

const char *const *kiln_all_variables(void)
{
    /* clearenv() leaves no list at all. */
    static const char *const none[] = {NULL};
    char **variables = *kiln_environ();
    return variables ? (const char *const *)variables : none;
}

void kiln_set_variable(const char *name, const char *value)
{
    setenv(name, value, 1);
}

const char *const *kiln_swap_variables(const char *const *variables)
{
    const char *const *before = kiln_all_variables();
    *kiln_environ() = (char **)variables;
    return before;
}

/* The XDG specification says to ignore a relative path. */
static const char *absolute_path_in(const char *variable)
{
    const char *path = kiln_get_variable(variable);
    return path && *path == '/' ? path : NULL;
}

const char *kiln_user_cache_home(const char **route)
{
    const char *named = absolute_path_in("XDG_CACHE_HOME");
    *route = named ? "" : kiln_caches_in_home;
    return named ? named : absolute_path_in("HOME");
}
