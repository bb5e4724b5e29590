#include "os/environment.h"

#include <stdlib.h>
#include <unistd.h>

const char kiln_temporary_variable[] = "TMPDIR";
const char *const kiln_usual_temporary_directories[] = {"/tmp", "/dev/shm", "/var/tmp", NULL};

const char *kiln_get_variable(const char *name)
{
    return secure_getenv(name);
}

const char *const *kiln_all_variables(void)
{
    /* clearenv() leaves no list at all. */
    static const char *const none[] = {NULL};
    return environ ? (const char *const *)environ : none;
}

void kiln_set_variable(const char *name, const char *value)
{
    setenv(name, value, 1);
}

const char *const *kiln_swap_variables(const char *const *variables)
{
    const char *const *before = kiln_all_variables();
    environ = (char **)variables;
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
    *route = named ? "" : ".cache";
    return named ? named : absolute_path_in("HOME");
}
