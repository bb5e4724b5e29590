#include "os/library.h"

#include "os/file.h"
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
    static const char anchor = 0;
    Dl_info info;
    struct link_map *object = NULL;
    const bool known = dladdr1(&anchor, &info, (void **)&object, RTLD_DL_LINKMAP);
    return known && *object->l_name ? object->l_name : NULL;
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

/* The run path of a loaded library, or with NULL of the executable; LD_LIBRARY_PATH; and the
 * system's directories. The caller frees it. Returns NULL only if memory has run out. */
static Dl_serinfo *search_path_of(const char *library)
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
    return search;
}

static bool list_search_path_of(const char *library, kiln_name_fn *visit, void *user)
{
    Dl_serinfo *search = search_path_of(library);
    if (!search)
        return false;
    const Dl_serpath *paths = search->dls_serpath;
    for (unsigned i = 0; i < search->dls_cnt; i++)
        visit(user, paths[i].dls_name);
    free(search);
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

static void offer_first_on_path(candidates *list, const Dl_serinfo *search, const char *name)
{
    const Dl_serpath *paths = search->dls_serpath;
    for (unsigned i = 0; i < search->dls_cnt; i++) {
        const size_t size = strlen(paths[i].dls_name) + sizeof "/" + strlen(name);
        char *path = malloc(size);
        if (path)
            snprintf(path, size, "%s/%s", paths[i].dls_name, name);
        if (offer(list, path))
            return;
    }
}

/* Returns what the caller frees; NULL if it cannot be read. */
static char *read_loader_cache(candidates *list, size_t *size)
{
    enum { LARGEST_CACHE = 64 << 20 };
    const kiln_descriptor file = kiln_open_to_read("/etc/ld.so.cache");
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
    Dl_serinfo *search = search_path_of(caller);
    if (!search)
        return false;
    candidates list = {visit, user, false};
    size_t cache_size = 0;
    char *cache = read_loader_cache(&list, &cache_size);
    for (; *names; names++) {
        offer_first_on_path(&list, search, *names);
        if (cache)
            offer_cached(&list, cache, cache_size, *names);
        offer(&list, kiln_library_path(*names));
    }
    free(cache);
    free(search);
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
