#include "os/path.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char kiln_path_separators[] = "/";
const char kiln_path_list_separators[] = ":";

size_t kiln_path_root_size(const char *path)
{
    return *path == '/';
}

bool kiln_path_is_absolute(const char *path)
{
    return *path == '/';
}

const char *kiln_path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *kiln_path_under(const char *path, const char *directory)
{
    const size_t size = strlen(directory);
    if (!size || strncmp(path, directory, size) != 0)
        return NULL;
    const char *rest = path + size;
    if (!*rest || directory[size - 1] == '/')
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

char *kiln_working_directory(void)
{
    char here[PATH_MAX];
    return getcwd(here, sizeof here) ? strdup(here) : NULL;
}

char *kiln_resolve_links(const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? strdup(real) : NULL;
}

bool kiln_enter_directory(const char *path)
{
    return chdir(path) == 0;
}

void kiln_release_directory(void)
{
}
