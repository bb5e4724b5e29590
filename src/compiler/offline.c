#include "compiler/offline.h"

#include "base/files.h"
#include "compiler/ocloc/families.h"
#include "os/library.h"
#include "os/vendor_files.h"

static const kiln_offline_compiler comgr = {.compiler = &kiln_comgr_compiler,
                                            .name = "comgr",
                                            .vendor = CLKILN_VENDOR_AMD,
                                            .implementation = CLKILN_IMPLEMENTATION_AMD,
                                            .packages = kiln_comgr_packages,
                                            .variable = "COMGR",
                                            .revision = "1"};

static const kiln_offline_compiler ocloc = {
    .compiler = &kiln_ocloc_compiler,
    .name = "ocloc",
    .vendor = CLKILN_VENDOR_INTEL,
    .implementation = CLKILN_IMPLEMENTATION_INTEL,
    .packages = kiln_ocloc_packages,
    .variable = "OCLOC",
    .revision = "1",
    /* It does not tell which versions it takes, but refuses the others itself. */
    .spirv_version = 160,
    .has_short_pointers = kiln_intel_has_short_pointers};

const kiln_offline_compiler *kiln_offline_compiler_for(const char *arch)
{
    return kiln_starts_with(arch, KILN_AMD_ARCH_PREFIX) ? &comgr : &ocloc;
}

/* Collects each file with one of `names`, from the directories and then from the loader's cache. */
static void collect_libraries(kiln_collector *files, const kiln_strings *places,
                              const char *const *names)
{
    for (size_t i = 0; i < places->count; i++)
        for (const char *const *name = names; *name; name++) {
            const char *path = kiln_path_join(files->arena, places->items[i], *name);
            if (kiln_is_readable(path))
                kiln_collect_once(files, kiln_path_real(files->arena, path));
        }
    if (!kiln_list_cached_libraries(names, kiln_collect_once, files))
        files->arena->failed = true;
}

static void add_prefix(kiln_arena *arena, kiln_strings *places, const char *prefix)
{
    for (const char *const *name = kiln_library_directories; prefix && *name; name++)
        kiln_strings_add(arena, places, kiln_path_join(arena, prefix, *name));
}

/* What the user has chosen comes first, and the system's package, which is often old, last. */
static kiln_strings places_of(const kiln_offline_compiler *wanted,
                              const kiln_environment *environment, kiln_arena *arena)
{
    kiln_collector places = {.arena = arena};
    add_prefix(arena, &places.list, wanted == &comgr ? environment->rocm_path : NULL);
    kiln_add_path_list(arena, &places.list, environment->library_path);
    add_prefix(arena, &places.list, environment->conda_prefix);
    add_prefix(arena, &places.list, wanted == &comgr ? kiln_usual_rocm_path : NULL);
    if (!kiln_list_search_path(kiln_collect_once, &places))
        arena->failed = true;
    return places.list;
}

static const char *check_named(kiln_setting named, kiln_arena *arena, clkiln_error *error)
{
    const char *library = kiln_path_real(arena, named.value);
    if (library && !kiln_is_directory(library) && kiln_is_readable(library))
        return library;
    if (kiln_arena_ok(arena, error))
        kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                  "%s is \"%s\"; it must name the file of the compiler's library", named.variable,
                  named.value);
    return NULL;
}

const char *kiln_offline_find(const kiln_offline_compiler *wanted,
                              const kiln_environment *environment, kiln_arena *arena,
                              clkiln_error *error)
{
    const kiln_setting named = wanted == &comgr ? environment->comgr : environment->ocloc;
    if (named.value)
        return check_named(named, arena, error);
    const kiln_strings places = places_of(wanted, environment, arena);
    kiln_collector files = {.arena = arena};
    collect_libraries(&files, &places, wanted == &comgr ? kiln_comgr_names : kiln_ocloc_names);
    if (!kiln_arena_ok(arena, error))
        return NULL;
    if (!files.list.count)
        kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                  "cannot find %s's compiler %s; install %s, or name its library in "
                  "CLKILN_%s",
                  clkiln_vendor_name(wanted->vendor), wanted->name, wanted->packages,
                  wanted->variable);
    return files.list.count ? files.list.items[0] : NULL;
}

static void collect_compiler_part(void *collector, const char *name)
{
    if (kiln_starts_with_any(name, kiln_llvm_library_prefixes))
        kiln_collect_once(collector, name);
}

/* A library's run path usually names its own directory. Which file the loader then takes is not
 * worked out here: every candidate counts. */
kiln_hash kiln_offline_fingerprint(const char *library, const kiln_environment *environment,
                                   kiln_arena *arena)
{
    kiln_strings places = {0};
    kiln_strings_add(arena, &places, kiln_path_directory(arena, library));
    kiln_add_path_list(arena, &places, environment->library_path);
    kiln_collector files = {.arena = arena};
    kiln_collect(&files, library);
    const char *const *loaded_by_name = kiln_compiler_libraries_of(kiln_path_base(library));
    if (loaded_by_name)
        collect_libraries(&files, &places, loaded_by_name);
    kiln_text prints = {.arena = arena};
    for (size_t done = 0; done < files.list.count;) {
        kiln_collector needed = {.arena = arena};
        for (; done < files.list.count; done++) {
            kiln_put_fingerprint(&prints, files.list.items[done]);
            kiln_list_needed_libraries(files.list.items[done], collect_compiler_part, &needed);
        }
        if (needed.list.count && KILN_PUSH(arena, &needed.list, NULL))
            collect_libraries(&files, &places, needed.list.items);
    }
    return kiln_hash_of(kiln_text_bytes(&prints));
}
