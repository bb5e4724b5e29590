#include "support/support.h"

#include "os/directory.h"

typedef struct path_list {
    const char *folder; /* that is being read */
    const char **paths;
    size_t count;
} path_list;

static void add_member(void *user, const char *name)
{
    path_list *list = user;
    const char **grown = realloc(list->paths, (list->count + 1) * sizeof *grown);
    if (!grown)
        abort();
    list->paths = grown;
    const char *path = format("%s%s", list->folder, name);
    list->paths[list->count++] = kiln_is_true_directory(path) ? format("%s/", path) : path;
}

static bool is_folder(const char *path)
{
    return path[strlen(path) - 1] == '/';
}

/* The first path is the folder's own. */
static path_list walk(const char *directory, bool unlocks)
{
    path_list list = {.folder = ""};
    add_member(&list, format("%.*s", (int)(strlen(directory) - is_folder(directory)), directory));
    for (size_t i = 0; i < list.count; i++) {
        list.folder = list.paths[i];
        if (!is_folder(list.folder))
            continue;
        if (unlocks)
            kiln_set_access(list.folder, KILN_ACCESS_PRIVATE);
        kiln_list_folder(list.folder, add_member, &list);
    }
    keep(list.paths);
    return list;
}

void remove_tree(const char *path)
{
    kiln_remove_tree(path);
    if (!kiln_exists(path))
        return;
    walk(path, true); /* a test has made a folder read-only */
    kiln_remove_tree(path);
}

static int rank(char letter)
{
    return letter == '/' ? 1 : (unsigned char)letter * 2;
}

/* By name at each level, so that a folder's members follow it directly. */
static int by_parts(const void *first, const void *second)
{
    const char *a = *(const char *const *)first;
    const char *b = *(const char *const *)second;
    for (; *a && *a == *b; a++)
        b++;
    return rank(*a) - rank(*b);
}

const char *list_tree(const char *directory)
{
    const path_list list = walk(directory, false);
    qsort(list.paths, list.count, sizeof *list.paths, by_parts);
    size_t size = 1;
    for (size_t i = 1; i < list.count; i++)
        size += strlen(list.paths[i]) + 1;
    char *text = keep(calloc(1, size));
    for (size_t i = 1, used = 0; i < list.count; i++)
        used += (size_t)snprintf(text + used, size - used, "%s\n", list.paths[i]);
    return text;
}
