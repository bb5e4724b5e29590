#include "base/files.h"

#include "os/spelling.h"

#include <string.h>

bool kiln_is_separator(char c)
{
    return c == '/' || (c && c == kiln_path_separators[1]);
}

const char *kiln_path_with_slashes(kiln_arena *arena, const char *path)
{
    if (!kiln_path_separators[1] || !strchr(path, kiln_path_separators[1]))
        return path;
    kiln_text text = {.arena = arena};
    for (; *path; path++)
        kiln_text_append(&text, kiln_is_separator(*path) ? "/" : path, 1);
    return kiln_text_bytes(&text).data;
}

const char *kiln_path_folded(kiln_arena *arena, const char *path)
{
    if (!kiln_file_names_ignore_case)
        return path;
    kiln_text text = {.arena = arena};
    for (; *path; path++)
        kiln_text_append(
            &text, *path >= 'A' && *path <= 'Z' ? &(char){(char)(*path - 'A' + 'a')} : path, 1);
    return kiln_path_with_slashes(arena, kiln_text_bytes(&text).data);
}

const char *kiln_path_join(kiln_arena *arena, const char *directory, const char *name)
{
    if (kiln_path_is_absolute(name) || !*directory)
        return name;
    kiln_text path = {.arena = arena};
    const size_t size = strlen(directory);
    kiln_text_reserve(&path, size + 1 + strlen(name));
    kiln_text_add(&path, directory);
    /* What follows a bare "C:" is in that drive's working directory. */
    const bool is_open = directory[size - 1] == ':' && kiln_path_root_size(directory) == size;
    kiln_text_add(&path, !*name || is_open || kiln_is_separator(directory[size - 1]) ? "" : "/");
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
        return kiln_ends_with(whole, "/");
    if (base && !kiln_is_true_directory(kiln_path_join(path->arena, base, whole)))
        return false;
    path->size = directory_size(whole);
    path->data[path->size] = '\0';
    return true;
}

const char *kiln_path_tidy(kiln_arena *arena, const char *path, const char *base)
{
    kiln_text tidy = {.arena = arena};
    path = kiln_path_with_slashes(arena, path);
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
    const char *whole =
        kiln_path_is_partial(path) ? kiln_take(arena, kiln_complete_path(path)) : NULL;
    path = whole ? whole : path;
    const char *here =
        kiln_path_is_absolute(path) ? NULL : kiln_take(arena, kiln_working_directory());
    /* Where the working directory is gone, nothing relative can be opened anyway. */
    return kiln_path_tidy(arena, here ? kiln_path_join(arena, here, path) : path, "");
}

const char *kiln_path_compiler_name(kiln_arena *arena, const char *path)
{
    const char *name = kiln_take(arena, kiln_path_for_compiler(path));
    arena->failed |= !name;
    return name ? name : "";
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
