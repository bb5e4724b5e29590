#include "compiler/nvrtc/toolkit.h"

#include "base/files.h"
#include "os/library.h"
#include "os/spelling.h"
#include "os/vendor_files.h"

#include <string.h>

static void add_toolkit(kiln_arena *arena, kiln_strings *places, const char *home)
{
    for (const char *const *name = kiln_library_directories; home && *name; name++)
        kiln_strings_add(arena, places, kiln_path_join(arena, home, *name));
}

kiln_strings kiln_toolkit_places(kiln_arena *arena, const char *cuda_home)
{
    kiln_collector places = {.arena = arena};
    add_toolkit(arena, &places.list, cuda_home);
    if (!kiln_list_search_path(kiln_collect, &places))
        arena->failed = true;
    add_toolkit(arena, &places.list, kiln_usual_cuda_home);
    return places.list;
}

const char *kiln_nvrtc_in(kiln_arena *arena, const kiln_strings *places)
{
    for (size_t place = 0; place < places->count; place++) {
        if (strcmp(kiln_path_base(places->items[place]), "stubs") == 0)
            continue;
        for (const char *const *name = kiln_nvrtc_names; *name; name++) {
            const char *path = kiln_path_join(arena, places->items[place], *name);
            if (kiln_is_readable(path))
                return kiln_path_real(arena, path);
        }
    }
    return NULL;
}

/* The only way to find a library through the loader's cache is to load it. */
static const char *ask_loader(kiln_arena *arena)
{
    for (const char *const *name = kiln_nvrtc_names; *name; name++)
        if (!kiln_load_symbols(*name, NULL, 0, NULL))
            return kiln_take(arena, kiln_library_path(*name));
    return NULL;
}

const char *kiln_nvrtc_find(kiln_arena *arena, const char *cuda_home, clkiln_error *error)
{
    const kiln_strings places = kiln_toolkit_places(arena, cuda_home);
    const char *library = kiln_nvrtc_in(arena, &places);
    if (!library && !arena->failed)
        library = ask_loader(arena);
    if (!library)
        kiln_fail(
            error, CLKILN_ERROR_NO_DEVICE,
            "cannot find CUDA's compiler library libnvrtc or nvrtc64 (11.2 or later); install the "
            "CUDA toolkit, or set CUDA_HOME to where it is. The system's loader does not find it, "
            "and it is not in %s",
            kiln_strings_join(arena, &places, ", "));
    return kiln_arena_ok(arena, error) ? library : NULL;
}

/* NVRTC asks the loader for its built-ins by name, so a copy that the process has already loaded
 * wins over the one beside NVRTC. */
static kiln_strings find_builtins(kiln_arena *arena, const char *library)
{
    const char *directory = kiln_path_directory(arena, library);
    kiln_collector names = {.arena = arena};
    kiln_list_nvrtc_builtins_names(kiln_path_base(library), kiln_collect, &names);
    kiln_strings found = {0};
    for (size_t i = 0; i < names.list.count; i++) {
        const char *beside = kiln_path_join(arena, directory, names.list.items[i]);
        if (!kiln_is_readable(beside))
            continue;
        const char *loaded = kiln_take(arena, kiln_library_path(names.list.items[i]));
        kiln_strings_add(arena, &found, loaded ? loaded : beside);
    }
    return found;
}

static void add_if_it_holds(kiln_arena *arena, kiln_strings *list, const char *directory,
                            const char *file)
{
    if (!kiln_is_readable(kiln_path_join(arena, directory, file)))
        return;
    /* On Windows NVRTC does not read a path as UTF-8. */
    const char *name = kiln_take(arena, kiln_ascii_path(kiln_path_tidy(arena, directory, NULL)));
    if (name)
        kiln_strings_add(arena, list, name);
}

static kiln_strings find_include_dirs(kiln_arena *arena, const char *library)
{
    /* The layouts of NVIDIA and conda, of the Python wheels up to CUDA 12, and of Debian. */
    static const struct {
        const char *runtime;
        const char *cccl;
    } layouts[] = {{"../include", "../include/cccl"},
                   {"../../cuda_runtime/include", "../../cuda_cccl/include"},
                   {"../../include", "../../include/cccl"}};
    const char *directory = kiln_path_directory(arena, library);
    kiln_strings found = {0};
    for (size_t i = 0; i < KILN_COUNT(layouts) && found.count == 0; i++) {
        add_if_it_holds(arena, &found, kiln_path_join(arena, directory, layouts[i].runtime),
                        "cuda_runtime_api.h");
        add_if_it_holds(arena, &found, kiln_path_join(arena, directory, layouts[i].cccl),
                        "cuda/std/version");
    }
    return found;
}

static kiln_hash identify_headers(kiln_arena *arena, const kiln_strings *include_dirs)
{
    /* One for each part of the toolkit that kernels include and that has a version of its own. */
    static const char *const versioned[] = {
        "cuda_runtime_api.h",        "crt/host_defines.h", "curand.h",
        "cuda/std/__cccl/version.h", "cub/version.cuh",    "thrust/version.h",
        "cuda/std/detail/__config"};
    kiln_text prints = {.arena = arena};
    for (size_t dir = 0; dir < include_dirs->count; dir++)
        for (size_t i = 0; i < KILN_COUNT(versioned); i++)
            kiln_put_fingerprint(&prints,
                                 kiln_path_join(arena, include_dirs->items[dir], versioned[i]));
    return kiln_hash_of(kiln_text_bytes(&prints));
}

bool kiln_toolkit_describe(kiln_toolkit *toolkit, kiln_arena *arena, const char *library,
                           clkiln_error *error)
{
    kiln_toolkit found = {.library = kiln_copy(arena, library),
                          .builtins = find_builtins(arena, library),
                          .include_dirs = find_include_dirs(arena, library)};
    kiln_text prints = {.arena = arena};
    if (!kiln_put_fingerprint(&prints, library))
        return kiln_fail_errno(error, CLKILN_ERROR_NO_DEVICE, "cannot read %s", library);
    for (size_t i = 0; i < found.builtins.count; i++)
        kiln_put_fingerprint(&prints, found.builtins.items[i]);
    found.compiler = kiln_hash_of(kiln_text_bytes(&prints));
    found.headers = identify_headers(arena, &found.include_dirs);
    if (!kiln_arena_ok(arena, error))
        return false;
    *toolkit = found;
    return true;
}
