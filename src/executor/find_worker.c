/* Finds the worker executable, wherever the installation has been moved to. */
#include "executor/pool.h"

#include "base/files.h"
#include "os/icd_loader.h"
#include "os/library.h"

#include <string.h>

static const char *worker_in(kiln_arena *arena, const char *directory)
{
    const char *path = kiln_path_join(arena, directory, kiln_worker_file_name);
    return !arena->failed && kiln_is_executable(path) ? path : NULL;
}

/* A route may lead into a directory that anyone can write, as from /tmp/run/app to /tmp/libexec.
 * So the worker must be root's, ours, or installed by whoever installed `file`. */
static const char *worker_near(kiln_arena *arena, const char *file, const char *route)
{
    const char *path =
        worker_in(arena, kiln_path_join(arena, kiln_path_directory(arena, file), route));
    return path && kiln_has_trusted_owner(path, file) ? path : NULL;
}

/* The routes lead from a build tree or a bundle, from the installed library, and from an installed
 * program that holds the static library. */
static const char *find_in_own_prefix(kiln_arena *arena, const char *own_path)
{
    static const char *const routes[] = {"", KILN_WORKER_FROM_LIBDIR, KILN_WORKER_FROM_BINDIR};
    const char *path = NULL;
    for (size_t i = 0; !path && i < KILN_COUNT(routes); i++)
        path = worker_near(arena, own_path, routes[i]);
    /* In a build tree the layer has a folder of its own. */
    if (!path && strcmp(kiln_path_base(own_path), kiln_layer_file_name) == 0)
        path = worker_near(arena, own_path, "..");
#ifdef KILN_PARENT_BUILD_TREE
    /* A program that holds a Meson subproject, and is not installed yet. */
    const char *tree = path ? NULL : kiln_path_real(arena, KILN_PARENT_BUILD_TREE);
    if (tree && kiln_path_under(own_path, tree))
        path = worker_in(arena, KILN_WORKER_BUILT);
#endif
    return path;
}

/* A static program outside clkiln's prefix has that prefix in its run path, or in PATH. */
static const char *find_by_run_path(kiln_arena *arena)
{
    kiln_collector directories = {.arena = arena};
    if (!kiln_list_own_search_path(kiln_collect, &directories))
        arena->failed = true;
    const char *path = NULL;
    for (size_t i = 0; !path && i < directories.list.count; i++) {
        const char *library =
            kiln_path_join(arena, directories.list.items[i], kiln_library_file_name);
        if (kiln_path_is_absolute(library) && kiln_exists(library))
            path = worker_near(arena, library, KILN_WORKER_FROM_LIBDIR);
    }
    return path;
}

const char *kiln_worker_find(kiln_arena *arena, const char *own_path)
{
    const char *path = own_path ? find_in_own_prefix(arena, own_path) : NULL;
    path = path ? path : find_by_run_path(arena);
#ifdef KILN_WORKER_INSTALLED
    path = path ? path : worker_in(arena, KILN_WORKER_INSTALLED);
#endif
    return path;
}
