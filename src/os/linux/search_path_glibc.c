/* A kiln_search_path is a Dl_serinfo. */
#include "os/linux/search_path.h"

#include <dlfcn.h>
#include <stdlib.h>

const char kiln_loader_cache[] = "/etc/ld.so.cache";

kiln_search_path *kiln_search_path_of(const char *library)
{
    void *object = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    Dl_serinfo size;
    const bool is_known = object && dlinfo(object, RTLD_DI_SERINFOSIZE, &size) == 0;
    Dl_serinfo *search = malloc(sizeof size + (is_known ? size.dls_size : 0));
    if (search && !(is_known && dlinfo(object, RTLD_DI_SERINFOSIZE, search) == 0 &&
                    dlinfo(object, RTLD_DI_SERINFO, search) == 0))
        search->dls_cnt = 0;
    if (object)
        dlclose(object);
    return (kiln_search_path *)search;
}

void kiln_visit_search_path(const kiln_search_path *path, kiln_name_fn *visit, void *user)
{
    const Dl_serinfo *search = (const Dl_serinfo *)path;
    const Dl_serpath *directories = search->dls_serpath;
    for (unsigned i = 0; i < search->dls_cnt; i++)
        visit(user, directories[i].dls_name);
}
