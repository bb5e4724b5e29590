/* This takes the functions of psapi.h from kernel32.dll. */
#define PSAPI_VERSION 2
#include "os/windows/module.h"

#include <psapi.h>
#include <stdlib.h>
#include <string.h>

static HMODULE module_at(uintptr_t address, DWORD flags)
{
    HMODULE module = NULL;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): C cannot cast a function to an object pointer */
    GetModuleHandleExW(flags | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (const wchar_t *)address,
                       &module);
    return module;
}

HMODULE kiln_module_at(uintptr_t address)
{
    return address ? module_at(address, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT) : NULL;
}

HMODULE kiln_own_module(void)
{
    return kiln_module_at((uintptr_t)kiln_own_module);
}

HMODULE kiln_find_module(bool (*matches)(HMODULE, const void *user), const void *user)
{
    enum { MOST_MODULES = 4096 };
    HMODULE *modules = (HMODULE *)calloc(MOST_MODULES, sizeof *modules);
    if (!modules)
        return NULL;
    EnumProcessModules(GetCurrentProcess(), modules, (MOST_MODULES - 1) * sizeof *modules,
                       &(DWORD){0});
    const HMODULE *next = modules;
    while (*next && (*next == GetModuleHandleW(NULL) || !matches(*next, user)))
        next++;
    HMODULE found = *next;
    free((void *)modules);
    return found;
}

void kiln_pin_module(HMODULE module)
{
    if (module)
        module_at((uintptr_t)module, GET_MODULE_HANDLE_EX_FLAG_PIN);
}

/* The loader wants backslashes. */
HMODULE kiln_module_named(const char *name)
{
    wchar_t *wide = name && *name ? kiln_widen(name) : NULL;
    for (wchar_t *slash = wide; slash && (slash = wcschr(slash, L'/'));)
        *slash = L'\\';
    HMODULE module = wide ? GetModuleHandleW(wide) : NULL;
    free(wide);
    return module;
}

/* `size` is what a call returned that fills `wide`, or tells the room that it lacks. */
static char *path_of_size(const kiln_wide_path *wide, DWORD size)
{
    if (size && size < ARRAYSIZE(wide->text))
        return kiln_narrow_path(wide->text);
    kiln_set_windows_cause(size ? ERROR_FILENAME_EXCED_RANGE : GetLastError());
    return NULL;
}

char *kiln_module_path(HMODULE module)
{
    kiln_wide_path wide;
    return path_of_size(&wide, GetModuleFileNameW(module, wide.text, ARRAYSIZE(wide.text)));
}

char *kiln_system_directory(void)
{
    kiln_wide_path wide;
    return path_of_size(&wide, GetSystemDirectoryW(wide.text, ARRAYSIZE(wide.text)));
}

typedef struct known_text {
    struct known_text *next;
    char text[];
} known_text;

const char *kiln_intern(const char *text)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    static known_text *texts;
    AcquireSRWLockExclusive(&lock);
    known_text *known = texts;
    while (known && strcmp(known->text, text) != 0)
        known = known->next;
    const size_t size = strlen(text) + 1;
    if (!known && (known = malloc(sizeof *known + size))) {
        memcpy(known->text, text, size);
        known->next = texts;
        texts = known;
    }
    ReleaseSRWLockExclusive(&lock);
    return known ? known->text : NULL;
}
