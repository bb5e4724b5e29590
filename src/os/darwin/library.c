/* What dyld(3) and dladdr(3) say of the loaded files. */
#include "os/library.h"

#include "os/cause.h"
#include "os/process.h"

#include <crt_externs.h>
#include <dlfcn.h>
#include <limits.h>
#include <mach-o/dyld.h>
#include <string.h>

const char kiln_library_file_name[] = "libclkiln.dylib";

char *kiln_executable_path(void)
{
    char path[2 * PATH_MAX];
    uint32_t size = sizeof path;
    if (_NSGetExecutablePath(path, &size) == 0)
        return kiln_resolve_links(path);
    kiln_set_cause(KILN_CAUSE_BAD_PATH);
    return NULL;
}

char *kiln_own_path(void)
{
    return kiln_library_holding((void (*)(void))kiln_own_path);
}

/* A name is NULL past the end of the list, even if another thread has just shortened it. */
char *kiln_library_path(const char *name)
{
    const char *path = NULL;
    for (uint32_t i = 0; (path = _dyld_get_image_name(i)); i++)
        if (_dyld_get_image_header(i) != (const void *)_NSGetMachExecuteHeader() &&
            strncmp(kiln_path_base(path), name, strlen(name)) == 0)
            return kiln_resolve_links(path);
    kiln_set_cause(KILN_CAUSE_MISSING);
    return NULL;
}

/* <mach-o/loader.h>: the load commands follow the header, and each run path is one of them. */
static void list_run_paths(const struct mach_header_64 *header, kiln_name_fn *visit, void *user)
{
    const char *at = (const char *)(header + 1);
    for (uint32_t i = 0; i < header->ncmds; i++) {
        const struct rpath_command *command = (const void *)at;
        if (command->cmd == LC_RPATH && kiln_path_is_absolute(at + command->path.offset))
            visit(user, at + command->path.offset);
        at += command->cmdsize;
    }
}

bool kiln_list_search_path(kiln_name_fn *visit, void *user)
{
    list_run_paths(_NSGetMachExecuteHeader(), visit, user);
    return true;
}

bool kiln_list_own_search_path(kiln_name_fn *visit, void *user)
{
    Dl_info own;
    if (dladdr(kiln_library_file_name, &own))
        list_run_paths(own.dli_fbase, visit, user);
    return true;
}
