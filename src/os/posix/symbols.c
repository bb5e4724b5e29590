#include "os/library.h"

#include <dlfcn.h>
#include <string.h>

const char *kiln_load_symbols(const char *library, const kiln_symbol *symbols, size_t count,
                              void *table)
{
    void *loaded = dlopen(library, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!loaded)
        return dlerror();
    for (size_t i = 0; i < count; i++) {
        void *function = dlsym(loaded, symbols[i].name);
        if (!function && !symbols[i].is_optional)
            return dlerror();
        memcpy((char *)table + symbols[i].offset, &function, sizeof function);
    }
    return NULL;
}
