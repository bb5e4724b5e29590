#include "source/root.h"

#include "base/files.h"
#include "os/library.h"

static bool is_set(const char *text)
{
    return text && *text;
}

static kiln_root named_root(kiln_arena *arena, const char *path, const char *origin)
{
    return (kiln_root){.path = kiln_path_absolute(arena, path), .origin = origin};
}

/* A directory that cannot be accessed is still chosen, so that builds fail and say why. */
static bool try_place(kiln_arena *arena, kiln_root *root, const char *path, const char *origin)
{
    if (!kiln_is_directory(path) && kiln_cause_is_absence()) {
        kiln_strings_add(arena, &root->skipped, path);
        return false;
    }
    root->path = path;
    root->origin = origin;
    return true;
}

static bool try_source_tree(kiln_arena *arena, kiln_root *root, const clkiln_options *options)
{
    if (!is_set(options->source_tree) || !is_set(options->build_tree))
        return false;
    const char *executable = kiln_take(arena, kiln_executable_path());
    const char *build_tree = kiln_path_real(arena, options->build_tree);
    build_tree = build_tree ? build_tree : kiln_path_absolute(arena, options->build_tree);
    return executable && kiln_path_under(executable, build_tree) &&
           try_place(arena, root, kiln_path_absolute(arena, options->source_tree),
                     "the source tree");
}

/* The prefix is above bin/ or lib/, or one higher for lib/<triplet>/ and libexec/<app>/. */
static void try_prefix(kiln_arena *arena, kiln_root *root, const clkiln_options *options)
{
    const char *file =
        is_set(options->library) ? kiln_take(arena, kiln_library_path(options->library)) : NULL;
    file = file ? file : kiln_take(arena, kiln_executable_path());
    if (!file)
        return;
    const char *share = kiln_format(arena, "share/%s/opencl", options->app);
    const char *above = kiln_path_directory(arena, kiln_path_directory(arena, file));
    if (!try_place(arena, root, kiln_path_join(arena, above, share), "the install prefix") &&
        kiln_starts_with(kiln_path_base(above), "lib"))
        try_place(arena, root, kiln_path_join(arena, kiln_path_directory(arena, above), share),
                  "the install prefix");
}

kiln_root kiln_root_find(kiln_arena *arena, const clkiln_options *options, kiln_setting file_path)
{
    kiln_root root = {.path = "", .origin = ""};
    if (file_path.value) {
        root = named_root(arena, file_path.value, file_path.variable);
        root.is_override = true;
    } else if (is_set(options->root)) {
        root = named_root(arena, options->root, "the caller");
    } else if (!try_source_tree(arena, &root, options) && is_set(options->app)) {
        try_prefix(arena, &root, options);
    }
    return root;
}

bool kiln_root_yields_to(const kiln_root *handle_root, const char *named)
{
    return is_set(named) && !handle_root->is_override;
}

kiln_root kiln_root_for_request(kiln_arena *arena, const kiln_root *handle_root, const char *named)
{
    if (kiln_root_yields_to(handle_root, named))
        return named_root(arena, named, "the caller");
    kiln_root root = *handle_root;
    root.path = kiln_copy(arena, root.path);
    return root;
}

bool kiln_root_check(const kiln_root *root, clkiln_error *error)
{
    return !*root->path || kiln_is_directory(root->path) ||
           kiln_fail_errno(error, CLKILN_ERROR_NOT_FOUND, "the kernel root %s, named by %s, %s",
                           root->path, root->origin,
                           kiln_cause_is_absence() ? "is not a directory" : "cannot be reached");
}
