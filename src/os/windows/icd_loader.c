/* On Windows drivers and layers are registered in the registry, and no variable can name another
 * place. Loaders work on copies of their variables, so nothing is ever cut. */
#include "os/icd_loader.h"

#include "os/windows/search_path.h"
#include "os/windows/wide.h"

#include <stdlib.h>
#include <string.h>

const char kiln_layer_file_name[] = "clkiln-layer.dll";
const char kiln_usual_driver_registry[] = "HKLM/SOFTWARE/Khronos/OpenCL/Vendors/";
const char kiln_usual_layer_registry[] = "HKLM/SOFTWARE/Khronos/OpenCL/Layers";
const char kiln_empty_registry[] = "NUL";

enum { MOST_REGISTERED = 64 };

/* A driver's number is 0 unless it is switched off. A layer's is its rank, the lowest first. */
typedef struct registration {
    char *library;
    DWORD number;
} registration;

static size_t read_registrations(const wchar_t *key_name, registration found[MOST_REGISTERED])
{
    HKEY key = NULL;
    if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, key_name, 0, KEY_READ, &key) != ERROR_SUCCESS)
        return 0;
    size_t count = 0;
    for (DWORD i = 0; count < MOST_REGISTERED; i++) {
        wchar_t library[1024];
        DWORD room = ARRAYSIZE(library);
        DWORD type = 0;
        DWORD size = sizeof found->number;
        if (RegEnumValueW(key, i, library, &room, NULL, &type, (BYTE *)&found[count].number,
                          &size) != ERROR_SUCCESS)
            break;
        found[count].library = type == REG_DWORD ? kiln_narrow_path(library) : NULL;
        count += found[count].library != NULL;
    }
    RegCloseKey(key);
    return count;
}

static int compare_numbers(const void *first, const void *second)
{
    const DWORD one = ((const registration *)first)->number;
    const DWORD other = ((const registration *)second)->number;
    return (one > other) - (one < other);
}

void kiln_list_registered(const char *registry, const char *suffix, bool is_sorted,
                          kiln_name_fn *visit, void *user)
{
    (void)registry;
    const bool wants_layers = strcmp(suffix, ".lay") == 0;
    registration found[MOST_REGISTERED];
    const size_t count = read_registrations(wants_layers ? L"SOFTWARE\\Khronos\\OpenCL\\Layers"
                                                         : L"SOFTWARE\\Khronos\\OpenCL\\Vendors",
                                            found);
    if (is_sorted)
        qsort(found, count, sizeof *found, compare_numbers);
    for (size_t i = 0; i < count; i++) {
        if (wants_layers || !found[i].number)
            visit(user, found[i].library);
        free(found[i].library);
    }
}

void kiln_list_cut_variable(const char *name, kiln_name_fn *visit, void *user)
{
    kiln_list_variable(name, visit, user);
}

void kiln_join_cut_variable(const char *name)
{
    (void)name;
}

void kiln_protect_driver_choice(void)
{
}

void kiln_restore_driver_choice(void)
{
}
