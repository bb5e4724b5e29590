#include "base/fingerprint.h"

#include "base/files.h"
#include "base/system.h"
#include "base/wire.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool kiln_put_fingerprint(kiln_text *out, const char *path)
{
    enum { SAMPLE = 16 * 1024 };
    struct stat status;
    kiln_arena samples = {0};
    char *start = kiln_new(&samples, 2, SAMPLE);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = start && file >= 0 && fstat(file, &status) == 0;
    if (is_read) {
        char *end = start + SAMPLE;
        const ssize_t size = status.st_size < SAMPLE ? status.st_size : SAMPLE;
        const kiln_bytes parts[] = {{start, (size_t)size}, {end, (size_t)size}};
        is_read = pread(file, start, parts[0].size, 0) == size &&
                  pread(file, end, parts[1].size, status.st_size - size) == size;
        if (is_read) {
            kiln_put_number(out, (uint64_t)status.st_size);
            kiln_put_hash(out, kiln_hash_parts(parts, KILN_COUNT(parts)));
        }
    }
    kiln_close(file);
    out->arena->failed |= samples.failed;
    kiln_arena_free(&samples);
    return is_read;
}

kiln_strings kiln_search_path_of(kiln_arena *arena, const char *library)
{
    kiln_strings directories = {0};
    void *object = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (!object)
        return directories;
    Dl_serinfo size;
    Dl_serinfo *search =
        dlinfo(object, RTLD_DI_SERINFOSIZE, &size) == 0 ? kiln_alloc(arena, size.dls_size) : NULL;
    if (search && dlinfo(object, RTLD_DI_SERINFOSIZE, search) == 0 &&
        dlinfo(object, RTLD_DI_SERINFO, search) == 0) {
        const Dl_serpath *paths = search->dls_serpath;
        for (unsigned i = 0; i < search->dls_cnt; i++)
            kiln_strings_add(arena, &directories, paths[i].dls_name);
    }
    dlclose(object);
    return directories;
}

static bool add_file(kiln_arena *arena, kiln_strings *files, const char *path)
{
    const char *real = path && access(path, R_OK) == 0 ? kiln_path_real(arena, path) : NULL;
    if (real && !kiln_strings_have(files, real))
        kiln_strings_add(arena, files, real);
    return real != NULL;
}

/* Every format of the loader's cache keeps whole paths, each between two NULs. */
static void add_cached(kiln_arena *arena, kiln_strings *files, kiln_bytes cache, const char *name)
{
    const char *ending = kiln_format(arena, "/%s", name);
    const size_t size = strlen(ending) + 1;
    const char *end = cache.data + cache.size;
    for (const char *at = cache.data; (at = memmem(at, (size_t)(end - at), ending, size));
         at += size) {
        const char *before = memrchr(cache.data, '\0', (size_t)(at - cache.data));
        add_file(arena, files, before ? before + 1 : NULL);
    }
}

/* The loader does not tell where its cache ranks among the directories, so the answers of both
 * count. So does a copy that the process has loaded from elsewhere, which wins over them. */
kiln_strings kiln_library_candidates(kiln_arena *arena, const char *caller,
                                     const char *const *names)
{
    enum { LARGEST_CACHE = 64 << 20 };
    const kiln_strings directories = kiln_search_path_of(arena, caller);
    kiln_bytes cache;
    if (!kiln_read_file(arena, "/etc/ld.so.cache", LARGEST_CACHE, &cache))
        cache = kiln_bytes_of("");
    kiln_strings files = {0};
    for (; *names; names++) {
        for (size_t i = 0; i < directories.count; i++)
            if (add_file(arena, &files, kiln_path_join(arena, directories.items[i], *names)))
                break;
        add_cached(arena, &files, cache, *names);
        add_file(arena, &files, kiln_library_path(arena, *names));
    }
    return files;
}
