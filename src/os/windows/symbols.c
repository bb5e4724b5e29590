/* Loading a DLL. Neither it nor those that it needs ever come from the working directory. */
#include "os/library.h"

#include "os/windows/module.h"

#include <stdio.h>
#include <string.h>

/* MinGW's thread-local variables would bring its threads library into a user's program. */
static const char *complain(const char *library, const char *trouble, const char *detail)
{
    char text[1024];
    snprintf(text, sizeof text, "%s%s: %s", library, trouble, detail);
    const char *kept = kiln_intern(text);
    return kept ? kept : "out of memory";
}

static HMODULE load_file(const char *path)
{
    kiln_wide_path wide;
    if (!kiln_widen_path(path, &wide))
        return NULL;
    /* A damaged DLL would bring up a dialog. */
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX, &mode);
    HMODULE module = LoadLibraryExW(
        wide.text, NULL, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!module)
        kiln_set_last_windows_cause();
    SetThreadErrorMode(mode, NULL);
    return module;
}

static void load_into(void *module, const char *path)
{
    *(HMODULE *)module = load_file(path);
}

static HMODULE load(const char *library)
{
    HMODULE module = kiln_module_named(library);
    if (module || kiln_path_base(library) != library)
        return module ? module : load_file(library);
    kiln_set_cause(KILN_CAUSE_MISSING);
    kiln_list_cached_libraries((const char *const[]){library, NULL}, load_into, (void *)&module);
    return module;
}

const char *kiln_load_symbols(const char *library, const kiln_symbol *symbols, size_t count,
                              void *table)
{
    HMODULE module = load(library);
    if (!module)
        return complain(library, " or a DLL that it needs", kiln_describe_cause().text);
    kiln_pin_module(module);
    for (size_t i = 0; i < count; i++) {
        const FARPROC function = GetProcAddress(module, symbols[i].name);
        if (!function && !symbols[i].is_optional)
            return complain(library, ": undefined symbol", symbols[i].name);
        memcpy((char *)table + symbols[i].offset, &function, sizeof function);
    }
    return NULL;
}
