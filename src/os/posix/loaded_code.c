/* The part of os/loaded.h and os/library.h that <dlfcn.h> answers on every Unix. */
#include "os/library.h"
#include "os/loaded.h"
#include "os/posix/system.h"

#include <dlfcn.h>
#include <errno.h>

kiln_function kiln_loaded_function(const char *library, const char *name)
{
    void *loaded = library && *library ? kiln_open_loaded(library) : NULL;
    void *function = loaded ? dlsym(loaded, name) : NULL;
    if (loaded)
        dlclose(loaded);
    /* The application must not find our failure there. */
    dlerror();
    return __extension__(kiln_function) function;
}

char *kiln_library_holding(void (*function)(void))
{
    Dl_info found;
    if (dladdr(__extension__(void *) function, &found) && found.dli_fname)
        return kiln_resolve_links(found.dli_fname);
    errno = ENOENT;
    return NULL;
}
