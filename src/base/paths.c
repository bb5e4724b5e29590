#include "base/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *kiln_path_join(kiln_arena *arena, const char *directory, const char *name)
{
    if (*name == '/' || !*directory)
        return name;
    kiln_text path = {.arena = arena};
    kiln_text_reserve(&path, strlen(directory) + 1 + strlen(name));
    kiln_text_add(&path, directory);
    kiln_text_add(&path, !*name || kiln_ends_with(directory, "/") ? "" : "/");
    kiln_text_add(&path, name);
    return kiln_text_bytes(&path).data;
}

const char *kiln_path_base(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *kiln_path_directory(kiln_arena *arena, const char *path)
{
    const size_t size = (size_t)(kiln_path_base(path) - path);
    return kiln_copy_bytes(arena, (kiln_bytes){path, size > 1 ? size - 1 : size}).data;
}

/* Takes the next part off the front of `*path`. */
static kiln_bytes next_part(const char **path)
{
    const char *start = *path + strspn(*path, "/");
    *path = strchrnul(start, '/');
    return (kiln_bytes){start, (size_t)(*path - start)};
}

/* Drops the last part of `path` if ".." after it leads back to what precedes it. */
static bool step_back(kiln_text *path, const char *base)
{
    const char *whole = kiln_text_bytes(path).data;
    const char *last = kiln_path_base(whole);
    if (!*last || strcmp(last, "..") == 0)
        return strcmp(whole, "/") == 0;
    struct stat status;
    if (base &&
        (lstat(kiln_path_join(path->arena, base, whole), &status) != 0 || !S_ISDIR(status.st_mode)))
        return false;
    const size_t size = (size_t)(last - whole);
    path->size = size > 1 ? size - 1 : size;
    path->data[path->size] = '\0';
    return true;
}

const char *kiln_path_tidy(kiln_arena *arena, const char *path, const char *base)
{
    kiln_text tidy = {.arena = arena};
    kiln_text_reserve(&tidy, strlen(path));
    kiln_text_add(&tidy, *path == '/' ? "/" : "");
    for (kiln_bytes part = next_part(&path); part.size; part = next_part(&path)) {
        if (kiln_bytes_equal(part, ".") || (kiln_bytes_equal(part, "..") && step_back(&tidy, base)))
            continue;
        kiln_text_add(&tidy, tidy.size && tidy.data[tidy.size - 1] != '/' ? "/" : "");
        kiln_text_append(&tidy, part.data, part.size);
    }
    return kiln_text_bytes(&tidy).data;
}

size_t kiln_path_climbs(const char *path)
{
    size_t climbs = 0;
    while (*path)
        climbs += kiln_bytes_equal(next_part(&path), "..");
    return climbs;
}

const char *kiln_path_absolute(kiln_arena *arena, const char *path)
{
    char here[PATH_MAX];
    /* Where the working directory is gone, nothing relative can be opened anyway. */
    if (*path != '/' && getcwd(here, sizeof here))
        path = kiln_path_join(arena, here, path);
    return kiln_path_tidy(arena, path, "");
}

const char *kiln_path_under(const char *path, const char *directory)
{
    if (!*directory || !kiln_starts_with(path, directory))
        return NULL;
    const char *rest = path + strlen(directory);
    if (!*rest || kiln_ends_with(directory, "/"))
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

const char *kiln_path_real(kiln_arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? kiln_copy(arena, real) : NULL;
}

bool kiln_is_directory(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    errno = ENOTDIR;
    return S_ISDIR(status.st_mode);
}

bool kiln_is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool kiln_is_same_file(const char *path, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
