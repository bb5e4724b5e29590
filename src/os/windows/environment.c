/* The process's own environment. Each C runtime has a copy, and the host's may not be ours. */
#include "os/environment.h"

#include "os/windows/wide.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

const char kiln_variable_for_caches[] = "LOCALAPPDATA";
const char kiln_temporary_variable[] = "TMP";

/* Callers borrow what they get, on any thread and for any time. So each distinct list of strings is
 * kept once, for good. The strings follow the pointers. */
typedef struct kept_list {
    struct kept_list *next;
    const char *items[];
} kept_list;

static const char *const no_items[] = {NULL};

static bool is_same_list(const char *const *kept, char *const *items, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!kept[i] || strcmp(kept[i], items[i]) != 0)
            return false;
    return !kept[count];
}

static kept_list *copy_list(char *const *items, size_t count)
{
    size_t size = sizeof(kept_list) + (count + 1) * sizeof *items;
    for (size_t i = 0; i < count; i++)
        size += strlen(items[i]) + 1;
    kept_list *list = calloc(1, size);
    char *text = list ? (char *)(list->items + count + 1) : NULL;
    for (size_t i = 0; list && i < count; text += strlen(items[i++]) + 1)
        list->items[i] = memcpy(text, items[i], strlen(items[i]));
    return list;
}

static const char *const *find_or_add(char *const *items, size_t count)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    static kept_list *first;
    AcquireSRWLockExclusive(&lock);
    kept_list **place = &first;
    while (*place && !is_same_list((*place)->items, items, count))
        place = &(*place)->next;
    if (!*place)
        *place = copy_list(items, count);
    const char *const *kept = *place ? (*place)->items : no_items;
    ReleaseSRWLockExclusive(&lock);
    return kept;
}

/* Frees the items, and leaves out those that are NULL. */
static const char *const *keep(char **items, size_t count)
{
    size_t present = 0;
    for (size_t i = 0; i < count; i++)
        if (items[i])
            items[present++] = items[i];
    const char *const *kept = find_or_add(items, present);
    for (size_t i = 0; i < present; i++)
        free(items[i]);
    return kept;
}

/* Another thread may lengthen the value between two calls. */
static char *read_variable(const wchar_t *name, char *(*narrow)(const wchar_t *))
{
    for (DWORD room = GetEnvironmentVariableW(name, NULL, 0); room;) {
        wchar_t *wide = calloc(room, sizeof *wide);
        if (!wide)
            return NULL;
        SetLastError(ERROR_SUCCESS);
        const DWORD count = GetEnvironmentVariableW(name, wide, room);
        const bool fits = count < room;
        char *value = fits && GetLastError() != ERROR_ENVVAR_NOT_FOUND ? narrow(wide) : NULL;
        free(wide);
        if (fits)
            return value;
        room = count;
    }
    return NULL;
}

const char *kiln_get_variable(const char *name)
{
    wchar_t *wide = kiln_widen(name);
    char *value = wide ? read_variable(wide, kiln_narrow) : NULL;
    free(wide);
    return value ? *keep(&value, 1) : NULL;
}

/* Entries such as "=C:=C:\work" hold the drives' working directories, and are no variables. */
const char *const *kiln_all_variables(void)
{
    wchar_t *block = GetEnvironmentStringsW();
    if (!block) {
        kiln_set_cause(KILN_CAUSE_NO_MEMORY);
        return no_items;
    }
    size_t count = 0;
    for (const wchar_t *entry = block; *entry; entry += wcslen(entry) + 1)
        count++;
    char **items = calloc(count + 1, sizeof *items);
    const wchar_t *entry = block;
    for (size_t i = 0; items && i < count; i++, entry += wcslen(entry) + 1)
        items[i] = *entry == L'=' ? NULL : kiln_narrow(entry);
    FreeEnvironmentStringsW(block);
    const char *const *kept = items ? keep(items, count) : no_items;
    free(items);
    return kept;
}

/* A library that shares our C runtime reads its copy. That takes an empty value for none. */
static void set_both(const wchar_t *name, const wchar_t *value)
{
    _wputenv_s(name, value ? value : L"");
    SetEnvironmentVariableW(name, value);
}

void kiln_set_variable(const char *name, const char *value)
{
    wchar_t *wide_name = kiln_widen(name);
    wchar_t *wide_value = kiln_widen(value);
    if (wide_name && wide_value)
        set_both(wide_name, wide_value);
    free(wide_value);
    free(wide_name);
}

static void apply(const char *const *variables, bool are_set)
{
    for (; *variables; variables++) {
        wchar_t *entry = kiln_widen(*variables);
        wchar_t *equals = entry ? wcschr(entry, L'=') : NULL;
        if (equals && equals != entry) {
            *equals = L'\0';
            set_both(entry, are_set ? equals + 1 : NULL);
        }
        free(entry);
    }
}

const char *const *kiln_swap_variables(const char *const *variables)
{
    const char *const *before = kiln_all_variables();
    apply(before, false);
    apply(variables, true);
    return before;
}

/* The caller frees it. Only a root ends with "/". */
static char *folder_below(const wchar_t *variable, const char *route)
{
    char *top = read_variable(variable, kiln_narrow_path);
    const size_t root_size = top ? kiln_path_root_size(top) : 0;
    const size_t room = root_size >= strlen("C:/") ? strlen(top) + strlen(route) + 1 : 0;
    char *path = room ? malloc(room) : NULL;
    if (path) {
        size_t size = strlen(top);
        while (top[size - 1] == '/' && size > root_size - (*route != '\0'))
            size--;
        snprintf(path, room, "%.*s%s", (int)size, top, route);
    }
    free(top);
    return path;
}

const char *kiln_user_cache_home(const char **route)
{
    char *home = folder_below(L"LOCALAPPDATA", "");
    *route = "";
    return *keep(&home, 1);
}

/* Windows's own comes last: users cannot list it, so no sweep finds what a crash leaves there. */
const char *const *kiln_usual_temporary_directories(void)
{
    char *usual[] = {folder_below(L"TEMP", ""), folder_below(L"LOCALAPPDATA", "/Temp"),
                     folder_below(L"ProgramData", ""), folder_below(L"SystemRoot", "/Temp")};
    return keep(usual, ARRAYSIZE(usual));
}
