#include "compiler/nvrtc/toolkit.h"

#include "base/files.h"
#include "base/fingerprint.h"
#include "base/system.h"
#include "base/wire.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The name without a version comes last: a toolkit's stub for linking goes by it too. */
static const char *const nvrtc_names[] = {"libnvrtc.so.14", "libnvrtc.so.13", "libnvrtc.so.12",
                                          "libnvrtc.so.11.2", "libnvrtc.so"};

static void add_toolkit(kiln_arena *arena, kiln_strings *places, const char *home)
{
    kiln_strings_add(arena, places, kiln_path_join(arena, home, "lib64"));
    kiln_strings_add(arena, places, kiln_path_join(arena, home, "lib"));
}

kiln_strings kiln_toolkit_places(kiln_arena *arena, const char *cuda_home)
{
    kiln_strings places = {0};
    if (cuda_home)
        add_toolkit(arena, &places, cuda_home);
    const kiln_strings searched = kiln_search_path_of(arena, NULL);
    kiln_strings_add_all(arena, &places, &searched);
    add_toolkit(arena, &places, "/usr/local/cuda");
    return places;
}

const char *kiln_nvrtc_in(kiln_arena *arena, const kiln_strings *places)
{
    for (size_t place = 0; place < places->count; place++) {
        if (strcmp(kiln_path_base(places->items[place]), "stubs") == 0)
            continue;
        for (size_t name = 0; name < KILN_COUNT(nvrtc_names); name++) {
            const char *path = kiln_path_join(arena, places->items[place], nvrtc_names[name]);
            if (access(path, R_OK) == 0)
                return kiln_path_real(arena, path);
        }
    }
    return NULL;
}

/* The loader tells what its cache lists only by loading it. */
static const char *ask_loader(kiln_arena *arena)
{
    for (size_t name = 0; name < KILN_COUNT(nvrtc_names); name++)
        if (dlopen(nvrtc_names[name], RTLD_LAZY | RTLD_LOCAL))
            return kiln_library_path(arena, nvrtc_names[name]);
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
            "cannot find CUDA's compiler library libnvrtc (11.2 or later); install the CUDA "
            "toolkit, or set CUDA_HOME to where it is. It is not in the loader's cache, nor in %s",
            kiln_strings_join(arena, &places, ", "));
    return kiln_arena_ok(arena, error) ? library : NULL;
}

/* NVRTC asks the loader for "libnvrtc-builtins.so.<major>.<minor>", so a copy that the process
 * has loaded already wins over the one beside it. */
static kiln_strings find_builtins(kiln_arena *arena, const char *library)
{
    enum { MINOR_VERSIONS = 10 };
    const char *directory = kiln_path_directory(arena, library);
    const char *version = strstr(kiln_path_base(library), ".so.");
    const int major_size = version ? (int)strcspn(version + 4, ".") : 0;
    kiln_strings found = {0};
    for (int minor = 0; version && minor < MINOR_VERSIONS; minor++) {
        const char *name =
            kiln_format(arena, "libnvrtc-builtins.so.%.*s.%d", major_size, version + 4, minor);
        const char *beside = kiln_path_join(arena, directory, name);
        if (access(beside, R_OK) != 0)
            continue;
        const char *loaded = kiln_library_path(arena, name);
        kiln_strings_add(arena, &found, loaded ? loaded : beside);
    }
    return found;
}

static void add_if_it_holds(kiln_arena *arena, kiln_strings *list, const char *directory,
                            const char *file)
{
    if (access(kiln_path_join(arena, directory, file), R_OK) == 0)
        kiln_strings_add(arena, list, kiln_path_tidy(arena, directory, false));
}

static kiln_strings find_include_dirs(kiln_arena *arena, const char *library)
{
    /* NVIDIA's and conda's layout; that of the wheels up to CUDA 12; Debian's. */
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

kiln_strings kiln_toolkit_header_patterns(kiln_arena *arena)
{
    /* None has "+(...)", for which fnmatch() takes stack with each repeat. */
    static const char *const patterns[] = {
        "@(cooperative_groups|crt|cub|cuda|nv|thrust)/*",
        "@(cooperative_groups|cuComplex|cuda|mma).h",
        "cuda_@(bf16|fp[0-9]?([0-9])?([0-9])|tf32|tile|stdint).h?(pp)",
        "cuda_@(runtime|?(device_)runtime_api).h?(pp)",
        "cuda_@(awbarrier|pipeline)?(_helpers|_primitives).h",
        "curand?(_kernel|_globals|_precalc|_uniform|_poisson).h",
        "curand_@(discrete|normal|lognormal|mrg|mtgp|philox)*.h",
        "@(builtin|device|driver|library|vector|?(cuda_)@(surface|texture))_types.h",
        "@(common|driver|math|vector|device?(_atomic|_double))_functions.h?(pp)",
        "@(surface|texture)_?(fetch_|indirect_)functions.h",
        "@(channel_descriptor|device_launch_parameters|host_config|host_defines|math_constants).h",
        "sm_[0-9]?([0-9])?([0-9])_@(atomic_functions|intrinsics).h?(pp)"};
    kiln_strings list = {0};
    for (size_t i = 0; i < KILN_COUNT(patterns); i++)
        kiln_strings_add(arena, &list, patterns[i]);
    return list;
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
