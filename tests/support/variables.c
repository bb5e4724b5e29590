#include "support/support.h"

#include "os/environment.h"
#include "os/path.h"

void set_variable(const char *name, const char *value)
{
    kiln_set_variable(name, value);
}

void unset_variable(const char *name)
{
    kiln_unset_variable(name);
}

const char *get_variable(const char *name)
{
    return kiln_get_variable(name);
}

const char *join_paths(const char *const *paths)
{
    const char *list = *paths;
    while (*++paths)
        list = format("%s%c%s", list, *kiln_path_list_separators, *paths);
    return list;
}

const char *cache_home(void)
{
    return get_variable(kiln_cache_home_variable);
}

const char *temporary_folder(void)
{
    return get_variable(kiln_temporary_variable);
}
