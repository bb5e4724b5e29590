/* Where DLLs are looked for. That is where Windows would look, except for the working directory. */
#include "os/windows/search_path.h"

#include "os/environment.h"
#include "os/library.h"
#include "os/windows/module.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct visitor {
    kiln_name_fn *visit;
    void *user;
} visitor;

bool kiln_list_variable(const char *name, kiln_name_fn *visit, void *user)
{
    const char *at = kiln_get_variable(name);
    char *item = at ? malloc(strlen(at) + 1) : NULL;
    if (!item)
        return !at;
    for (; *at; at += *at == ';') {
        size_t size = 0;
        for (bool is_quoted = false; *at && (is_quoted || *at != ';'); at++) {
            if (*at == '"')
                is_quoted = !is_quoted;
            else
                item[size++] = (char)(*at == '\\' ? '/' : *at);
        }
        item[size] = '\0';
        if (size)
            visit(user, item);
    }
    free(item);
    return true;
}

/* "C:name" and "/name" depend on the working directory too. */
static void visit_if_absolute(void *user, const char *directory)
{
    const visitor *next = user;
    if (*directory && (strncmp(directory + 1, ":/", 2) == 0 || strncmp(directory, "//", 2) == 0))
        next->visit(next->user, directory);
}

bool kiln_list_path_variable(kiln_name_fn *visit, void *user)
{
    return kiln_list_variable("PATH", visit_if_absolute, &(visitor){visit, user});
}

char *kiln_path_in(const char *directory, const char *name, const char *suffix)
{
    const size_t size = strlen(directory) + sizeof "/" + strlen(name) + strlen(suffix);
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s%s%s%s", directory, *directory ? "/" : "", name, suffix);
    else
        kiln_set_cause(KILN_CAUSE_NO_MEMORY);
    return path;
}

/* Takes over `directory`, which may be NULL with the cause set. */
static bool visit_and_free(char *directory, kiln_name_fn *visit, void *user)
{
    if (!directory)
        return kiln_last_cause() != KILN_CAUSE_NO_MEMORY;
    visit_if_absolute(&(visitor){visit, user}, directory);
    free(directory);
    return true;
}

static char *directory_of(HMODULE module)
{
    char *path = kiln_module_path(module);
    char *slash = path ? strrchr(path, '/') : NULL;
    if (slash)
        slash[slash < path + kiln_path_root_size(path)] = '\0';
    return path;
}

static bool list_chosen_directory(kiln_name_fn *visit, void *user)
{
    wchar_t chosen[MAX_PATH];
    const DWORD size = GetDllDirectoryW(ARRAYSIZE(chosen), chosen);
    return !size || size >= ARRAYSIZE(chosen) ||
           visit_and_free(kiln_narrow_path(chosen), visit, user);
}

bool kiln_list_search_path(kiln_name_fn *visit, void *user)
{
    return visit_and_free(directory_of(NULL), visit, user) && list_chosen_directory(visit, user) &&
           visit_and_free(kiln_system_directory(), visit, user) &&
           kiln_list_path_variable(visit, user);
}

/* A DLL has no search path of its own. */
bool kiln_list_own_search_path(kiln_name_fn *visit, void *user)
{
    return kiln_list_search_path(visit, user);
}

typedef struct candidates {
    visitor next;
    const char *name;
    bool is_found;
    bool lacks_memory;
} candidates;

/* Takes over `path`, which may be NULL with the cause set. */
static void offer(candidates *list, char *path)
{
    char *real = path && kiln_is_readable(path) ? kiln_resolve_links(path) : NULL;
    if (real)
        list->next.visit(list->next.user, real);
    else
        list->lacks_memory |= kiln_last_cause() == KILN_CAUSE_NO_MEMORY;
    list->is_found |= real != NULL;
    free(real);
    free(path);
}

static void offer_if_first(void *user, const char *directory)
{
    candidates *list = user;
    if (!list->is_found)
        offer(list, kiln_path_in(directory, list->name, ""));
}

/* The search path stands in for the cache that Windows does not have. */
bool kiln_list_cached_libraries(const char *const *names, kiln_name_fn *visit, void *user)
{
    bool ok = true;
    for (; ok && *names; names++) {
        candidates list = {.next = {visit, user}, .name = *names};
        ok = kiln_list_search_path(offer_if_first, &list) && !list.lacks_memory;
    }
    return ok;
}

/* A driver takes its parts from its own directory, or asks for them by name. A copy that the
 * process has loaded from elsewhere then wins. */
bool kiln_list_library_candidates(const char *caller, const char *const *names, kiln_name_fn *visit,
                                  void *user)
{
    candidates list = {.next = {visit, user}};
    for (const char *const *name = names; *name; name++)
        offer(&list, kiln_path_in(caller, "../", *name));
    const bool ok = kiln_list_cached_libraries(names, visit, user);
    for (const char *const *name = names; *name; name++) {
        HMODULE loaded = kiln_module_named(*name);
        if (loaded)
            offer(&list, kiln_module_path(loaded));
    }
    return ok && !list.lacks_memory;
}
