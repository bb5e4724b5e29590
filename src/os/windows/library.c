#include "os/library.h"

#include "os/process.h"
#include "os/windows/module.h"

#include <stdlib.h>
#include <string.h>

const char kiln_library_file_name[] = "clkiln.dll";

static char *real_path_of(HMODULE module)
{
    if (!module) {
        kiln_set_cause(KILN_CAUSE_MISSING);
        return NULL;
    }
    char *path = kiln_module_path(module);
    char *real = path ? kiln_resolve_links(path) : NULL;
    free(path);
    return real;
}

char *kiln_executable_path(void)
{
    return real_path_of(GetModuleHandleW(NULL));
}

char *kiln_own_path(void)
{
    return real_path_of(kiln_own_module());
}

static const char *without_lib(const char *name)
{
    return _strnicmp(name, "lib", 3) == 0 && name[3] ? name + 3 : name;
}

/* Whether a DLL's name starts with "lib" depends on the compiler that built it. */
static bool has_name(HMODULE module, const void *name)
{
    char *path = kiln_module_path(module);
    const char *own = path ? kiln_path_base(path) : "";
    const char *bare = without_lib(name);
    const bool has = _strnicmp(own, name, strlen(name)) == 0 ||
                     _strnicmp(without_lib(own), bare, strlen(bare)) == 0;
    free(path);
    return has;
}

char *kiln_library_path(const char *name)
{
    return real_path_of(kiln_find_module(has_name, name));
}

char *kiln_library_holding(void (*function)(void))
{
    return real_path_of(kiln_module_at((uintptr_t)function));
}
