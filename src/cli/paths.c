#include "paths.h"

#include "base/files.h"
#include "memory.h"

#include <string.h>

bool is_absent(const char *path)
{
    return !kiln_exists(path) && kiln_cause_is_absence();
}

const char *directory_of(const char *path)
{
    const char *directory = checked(kiln_path_directory(&command_arena, path));
    return *directory ? directory : ".";
}

const char *real_path(const char *path)
{
    return checked(kiln_path_real(&command_arena, path));
}

const char *real_directory(const char *path)
{
    const char *real = real_path(path);
    return real && !kiln_ends_with(real, "/") ? format_text("%s/", real) : real;
}

/* Rewrites a path from the working directory as a path from the root. That gives the same cache key
 * and the same embedded name wherever the tree is. */
static const char *from_root(const char *path, const char *root)
{
    const char *top = real_directory(root);
    const char *here = real_directory(".");
    if (!top || !here)
        return path;
    while (kiln_starts_with(path, "./") || kiln_starts_with(path, "../")) {
        const char *above = path[1] == '.' ? real_directory(format_text("%s..", here)) : NULL;
        here = above ? above : here;
        path = strchr(path, '/');
        path += strspn(path, "/");
    }
    const char *whole = format_text("%s%s/", here, path);
    size_t shared = 0;
    for (size_t i = 0; top[i] && top[i] == whole[i]; i++)
        shared = top[i] == '/' ? i + 1 : shared;
    /* No relative path leads to another drive or share. */
    if (shared < kiln_path_root_size(top))
        return copy_bytes(whole, strlen(whole) - 1);
    const char *named = whole + shared + strspn(whole + shared, "/");
    for (const char *at = top + shared; (at = strchr(at, '/')); at++)
        named = format_text("../%s", named);
    return *named ? copy_bytes(named, strlen(named) - 1) : ".";
}

const char *resolve_typed_path(const char *path, const char *root)
{
    if (!*root || kiln_path_is_absolute(path) || is_absent(path))
        return path;
    path = checked(kiln_path_with_slashes(&command_arena, path));
    const size_t dots = strspn(path, ".");
    const bool means_here = dots <= 2 && (path[dots] == '/' || !path[dots]);
    return means_here || is_absent(checked(kiln_path_join(&command_arena, root, path)))
               ? from_root(path, root)
               : path;
}
