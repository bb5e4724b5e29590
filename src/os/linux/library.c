#include "os/library.h"

#include "os/file.h"
#include "os/linux/search_path.h"
#include "os/loaded.h"
#include "os/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char kiln_library_file_name[] = "libclkiln.so";

char *kiln_executable_path(void)
{
    return kiln_resolve_links("/proc/self/exe");
}

/* NULL if clkiln's code is in the executable. */
static const char *own_library_name(void)
{
    return kiln_loaded_name((kiln_function)own_library_name);
}

char *kiln_own_path(void)
{
    const char *library = own_library_name();
    return library ? kiln_resolve_links(library) : kiln_executable_path();
}

typedef struct library_search {
    const char *name;
    char *path;
    int cause;
} library_search;

static int match_library(struct dl_phdr_info *object, size_t size, void *user)
{
    (void)size;
    library_search *search = user;
    if (!*object->dlpi_name ||
        strncmp(kiln_path_base(object->dlpi_name), search->name, strlen(search->name)) != 0)
        return false;
    search->path = kiln_resolve_links(object->dlpi_name);
    search->cause = errno;
    return search->path || search->cause == ENOMEM;
}

char *kiln_library_path(const char *name)
{
    library_search search = {name, NULL, ENOENT};
    dl_iterate_phdr(match_library, &search);
    errno = search.cause;
    return search.path;
}

static bool list_search_path_of(const char *library, kiln_name_fn *visit, void *user)
{
    kiln_search_path *path = kiln_search_path_of(library);
    if (!path)
        return false;
    kiln_visit_search_path(path, visit, user);
    free(path);
    return true;
}

bool kiln_list_search_path(kiln_name_fn *visit, void *user)
{
    return list_search_path_of(NULL, visit, user);
}

bool kiln_list_own_search_path(kiln_name_fn *visit, void *user)
{
    return list_search_path_of(own_library_name(), visit, user);
}

typedef struct candidates {
    kiln_name_fn *visit;
    void *user;
    bool lacks_memory;
} candidates;

/* Takes over `path`, which may be NULL with the cause set. Returns whether it was a candidate. */
static bool offer(candidates *list, char *path)
{
    char *real = path && kiln_is_readable(path) ? kiln_resolve_links(path) : NULL;
    const bool is_found = real != NULL;
    if (is_found)
        list->visit(list->user, real);
    else
        list->lacks_memory |= errno == ENOMEM;
    free(real);
    free(path);
    return is_found;
}

typedef struct path_search {
    candidates *list;
    const char *name;
    bool is_found;
} path_search;

static void offer_if_first(void *user, const char *directory)
{
    path_search *search = user;
    if (search->is_found)
        return;
    const size_t size = strlen(directory) + sizeof "/" + strlen(search->name);
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%s/%s", directory, search->name);
    search->is_found = offer(search->list, path);
}

/* Returns what the caller frees; NULL if it cannot be read. */
static char *read_loader_cache(candidates *list, size_t *size)
{
    enum { LARGEST_CACHE = 64 << 20 };
    const kiln_descriptor file = kiln_open_to_read(kiln_loader_cache);
    kiln_file_status status;
    char *cache = NULL;
    if (file && kiln_stat_file(file, &status) && status.size <= LARGEST_CACHE) {
        cache = calloc(status.size + 1, 1);
        list->lacks_memory |= !cache;
        *size = cache && kiln_read_at(file, 0, cache, status.size) ? status.size : 0;
    }
    kiln_close(file);
    return cache;
}

/* Every format of the loader's cache keeps whole paths, each between two NULs. */
static void offer_cached(candidates *list, const char *cache, size_t size, const char *name)
{
    char ending[KILN_LONGEST_FILE_NAME + sizeof "/"];
    snprintf(ending, sizeof ending, "/%s", name);
    const size_t length = strlen(ending) + 1;
    const char *end = cache + size;
    for (const char *at = cache; (at = memmem(at, (size_t)(end - at), ending, length));
         at += length) {
        const char *before = kiln_find_last(cache, at, '\0');
        if (before)
            offer(list, strdup(before + 1));
    }
}

/* The loader does not tell where its cache ranks among the directories, so the answers of both
 * count. So does a copy that the process has loaded from elsewhere, which wins over them. */
bool kiln_list_library_candidates(const char *caller, const char *const *names, kiln_name_fn *visit,
                                  void *user)
{
    kiln_search_path *path = kiln_search_path_of(caller);
    if (!path)
        return false;
    candidates list = {visit, user, false};
    size_t cache_size = 0;
    char *cache = read_loader_cache(&list, &cache_size);
    for (; *names; names++) {
        kiln_visit_search_path(path, offer_if_first, &(path_search){&list, *names, false});
        if (cache)
            offer_cached(&list, cache, cache_size, *names);
        offer(&list, kiln_library_path(*names));
    }
    free(cache);
    free(path);
    return !list.lacks_memory;
}

bool kiln_list_cached_libraries(const char *const *names, kiln_name_fn *visit, void *user)
{
    candidates list = {visit, user, false};
    size_t cache_size = 0;
    char *cache = read_loader_cache(&list, &cache_size);
    for (; cache && *names; names++)
        offer_cached(&list, cache, cache_size, *names);
    free(cache);
    return !list.lacks_memory;
}
