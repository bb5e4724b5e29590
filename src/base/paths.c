#include "base/files.h"

#include <string.h>

const char *kiln_path_join(kiln_arena *arena, const char *directory, const char *name)
{
    if (kiln_path_is_absolute(name) || !*directory)
        return name;
    kiln_text path = {.arena = arena};
    kiln_text_reserve(&path, strlen(directory) + 1 + strlen(name));
    kiln_text_add(&path, directory);
    kiln_text_add(&path, !*name || kiln_ends_with(directory, "/") ? "" : "/");
    kiln_text_add(&path, name);
    return kiln_text_bytes(&path).data;
}

/* How much of `path` is its directory. A root keeps its slash. */
static size_t directory_size(const char *path)
{
    const size_t size = (size_t)(kiln_path_base(path) - path);
    return size > kiln_path_root_size(path) ? size - 1 : size;
}

const char *kiln_path_directory(kiln_arena *arena, const char *path)
{
    return kiln_copy_bytes(arena, (kiln_bytes){path, directory_size(path)}).data;
}

/* Takes the next part off the front of `*path`. */
static kiln_bytes next_part(const char **path)
{
    const char *start = *path + strspn(*path, kiln_path_separators);
    *path = start + strcspn(start, kiln_path_separators);
    return (kiln_bytes){start, (size_t)(*path - start)};
}

/* Drops the last part of `path` if ".." after it leads back to what precedes it. */
static bool step_back(kiln_text *path, const char *base)
{
    const char *whole = kiln_text_bytes(path).data;
    const char *last = kiln_path_base(whole);
    if (!*last || strcmp(last, "..") == 0)
        return *whole && !whole[kiln_path_root_size(whole)];
    if (base && !kiln_is_true_directory(kiln_path_join(path->arena, base, whole)))
        return false;
    path->size = directory_size(whole);
    path->data[path->size] = '\0';
    return true;
}

const char *kiln_path_tidy(kiln_arena *arena, const char *path, const char *base)
{
    kiln_text tidy = {.arena = arena};
    kiln_text_reserve(&tidy, strlen(path));
    const size_t root_size = kiln_path_root_size(path);
    kiln_text_append(&tidy, path, root_size);
    path += root_size;
    for (kiln_bytes part = next_part(&path); part.size; part = next_part(&path)) {
        if (kiln_bytes_equal(part, ".") || (kiln_bytes_equal(part, "..") && step_back(&tidy, base)))
            continue;
        kiln_text_add(&tidy, tidy.size > root_size ? "/" : "");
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
    const char *here =
        kiln_path_is_absolute(path) ? NULL : kiln_take(arena, kiln_working_directory());
    /* Where the working directory is gone, nothing relative can be opened anyway. */
    return kiln_path_tidy(arena, here ? kiln_path_join(arena, here, path) : path, "");
}

const char *kiln_path_real(kiln_arena *arena, const char *path)
{
    return kiln_take(arena, kiln_resolve_links(path));
}

bool kiln_is_file_in(kiln_arena *arena, const kiln_strings *directories, const char *name)
{
    for (size_t i = 0; i < directories->count; i++)
        if (kiln_is_file(kiln_path_join(arena, directories->items[i], name)))
            return true;
    return false;
}

void kiln_add_path_list(kiln_arena *arena, kiln_strings *paths, const char *list)
{
    while (list && *list) {
        const kiln_bytes path = {list, strcspn(list, kiln_path_list_separators)};
        if (path.size)
            kiln_strings_add(arena, paths,
                             kiln_path_absolute(arena, kiln_copy_bytes(arena, path).data));
        list += path.size + (list[path.size] != '\0');
    }
}
