#include "os/loaded.h"

#include "os/windows/module.h"

#include <stdlib.h>
#include <string.h>

/* Callers keep a name, and compare it by its address. */
const char *kiln_loaded_name(kiln_function code)
{
    HMODULE module = kiln_module_at((uintptr_t)code);
    char *path = module && module != GetModuleHandleW(NULL) ? kiln_module_path(module) : NULL;
    const char *name = path ? kiln_intern(path) : NULL;
    free(path);
    return name;
}

kiln_function kiln_loaded_function(const char *library, const char *name)
{
    HMODULE module = kiln_module_named(library);
    return module ? (kiln_function)GetProcAddress(module, name) : NULL;
}

void kiln_keep_loaded(const char *library)
{
    kiln_pin_module(kiln_module_named(library));
}

static bool holds(const char *start, size_t size, const char *text)
{
    const size_t length = strlen(text) + 1;
    for (size_t at = 0; at + length <= size; at++)
        if (start[at] == *text && memcmp(start + at, text, length) == 0)
            return true;
    return false;
}

bool kiln_code_mentions(kiln_function code, const char *text)
{
    const DWORD access = IMAGE_SCN_MEM_READ | IMAGE_SCN_MEM_WRITE | IMAGE_SCN_MEM_DISCARDABLE;
    const char *base = (const char *)kiln_module_at((uintptr_t)code);
    if (!base)
        return false;
    const IMAGE_NT_HEADERS *headers =
        (const void *)(base + ((const IMAGE_DOS_HEADER *)(const void *)base)->e_lfanew);
    const IMAGE_SECTION_HEADER *sections = (const void *)((const char *)&headers->OptionalHeader +
                                                          headers->FileHeader.SizeOfOptionalHeader);
    for (size_t i = 0; i < headers->FileHeader.NumberOfSections; i++)
        if ((sections[i].Characteristics & access) == IMAGE_SCN_MEM_READ &&
            holds(base + sections[i].VirtualAddress, sections[i].Misc.VirtualSize, text))
            return true;
    return false;
}

/* A page that holds code too is left alone, as another thread may be running there. */
bool kiln_replace_function(const void *entry, kiln_function replacement)
{
    MEMORY_BASIC_INFORMATION page;
    void *place = (void *)entry;
    DWORD protection = 0;
    if (!VirtualQuery(entry, &page, sizeof page) ||
        !(page.Protect & (PAGE_READONLY | PAGE_READWRITE | PAGE_WRITECOPY)) ||
        !VirtualProtect(place, sizeof replacement, PAGE_READWRITE, &protection))
        return false;
    __atomic_store_n((kiln_function *)place, replacement, __ATOMIC_RELEASE);
    VirtualProtect(place, sizeof replacement, protection, &protection);
    return true;
}
