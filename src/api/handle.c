/* Opening and closing a handle, and what can be asked without a build. */
#include "pipeline/handle.h"

#include "base/files.h"
#include "base/journal.h"
#include "cache/maintain.h"
#include "os/process.h"
#include "runtime/runtime.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    const char *text;
} statuses[] = {
#define STATUS_ROW(name, text) {"CLKILN_" #name, text},
    CLKILN_STATUS_LIST(STATUS_ROW)
#undef STATUS_ROW
};

const char *clkiln_status_name(clkiln_status status)
{
    return (size_t)status < KILN_COUNT(statuses) ? statuses[status].name : "CLKILN_ERROR_UNKNOWN";
}

const char *clkiln_status_text(clkiln_status status)
{
    return (size_t)status < KILN_COUNT(statuses) ? statuses[status].text : "unknown status";
}

const char *clkiln_version(void)
{
    return KILN_VERSION;
}

static bool check_options(const clkiln_options *options, clkiln_error *error)
{
    if ((unsigned)options->conventions > CLKILN_CONVENTIONS_CLBLAST)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "%d is not a clkiln_conventions value",
                         (int)options->conventions);
    if (options->jobs < CLKILN_NO_WORKERS)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "clkiln_options.jobs cannot be %d",
                         options->jobs);
    return options->timeout >= 0 ||
           kiln_fail(error, CLKILN_ERROR_INPUT, "clkiln_options.timeout must be 0 or more seconds");
}

static bool set_up(clkiln *kiln, const clkiln_options *options, clkiln_error *error)
{
    kiln_arena *arena = &kiln->arena;
    const kiln_environment *environment = &kiln->environment;
    const bool takes_gromacs_prefix =
        !options->env_prefix && options->conventions == CLKILN_CONVENTIONS_GROMACS;
    if (!check_options(options, error) ||
        !kiln_environment_read(&kiln->environment, arena,
                               takes_gromacs_prefix ? "GMX_OCL_" : options->env_prefix,
                               options->ignored_variables, error))
        return false;
    kiln->conventions = options->conventions;
    kiln->root = kiln_root_find(arena, options, environment->file_path);
    kiln->preamble = kiln_copy(arena, options->preamble);
    kiln->timeout = environment->timeout >= 0 ? environment->timeout : options->timeout;
    if (environment->dump_files)
        kiln->dump_dir = kiln_path_absolute(
            arena, environment->dump_dir.value ? environment->dump_dir.value : "");
    kiln_cache_configure(&kiln->cache, arena, options, environment);
    kiln_pool_init(&kiln->pool, arena, options, environment, &kiln->logger);
    return kiln_lists_add_typed(arena, &kiln->common, options->defines, options->define_count,
                                options->include_dirs, options->include_dir_count, error) &&
           kiln_lists_add_string(arena, &kiln->common, options->options, "the options", error) &&
           kiln_lists_add_string(arena, &kiln->extra, environment->build_options.value,
                                 environment->build_options.variable, error) &&
           kiln_table_fill(arena, &kiln->files, options->files, options->file_count, error) &&
           kiln_arena_ok(arena, error);
}

clkiln *clkiln_open_with_writer(const clkiln_options *options, clkiln_write_fn *writer,
                                clkiln_error *error)
{
    clkiln_options ours;
    if (!kiln_adopt_struct(&ours, sizeof ours, options, "clkiln_options", error))
        return NULL;
    if (!CLKILN_SHARES_STREAMS && ours.log_file && !ours.log && !writer) {
        kiln_fail(error, CLKILN_ERROR_INPUT,
                  "log_file may be of another C runtime than clkiln's; set log, or call "
                  "clkiln_open_with_writer()");
        return NULL;
    }
    clkiln *kiln = kiln_calloc(1, sizeof *kiln, error);
    if (!kiln)
        return NULL;
    kiln_journal_note_use();
    kiln->process = kiln_process_id();
    kiln->logger = (kiln_logger){
        .callback = ours.log, .user = ours.log_user, .file = ours.log_file, .writer = writer};
    kiln_mutex_init(&kiln->logger.lock);
    kiln_mutex_init(&kiln->lock);
    kiln_cache_init(&kiln->cache, &kiln->logger);
    kiln_background_init(&kiln->background, &kiln->cache, &kiln->pool);
    clkiln_error trouble;
    if (set_up(kiln, &ours, &trouble))
        return kiln;
    kiln_log(&kiln->logger, CLKILN_LOG_ERROR, "%s", trouble.message);
    if (error)
        *error = trouble;
    clkiln_close(kiln);
    return NULL;
}

#undef clkiln_open
clkiln *clkiln_open(const clkiln_options *options, clkiln_error *error)
{
    return clkiln_open_with_writer(options, NULL, error);
}

/* A forked child has none of the handle's threads, and may have copied it during a call. */
static bool is_inherited(const clkiln *kiln)
{
    const long process = kiln_process_id();
    return kiln->process != process && kiln->background.thread_process != process;
}

void clkiln_close(clkiln *kiln)
{
    if (!kiln || is_inherited(kiln))
        return;
    kiln_background_close(&kiln->background);
    for (kiln_device *device = kiln->devices, *next = NULL; device; device = next) {
        next = device->next;
        kiln_device_close(device);
        free(device);
    }
    for (size_t i = 0; i < KILN_COUNT(kiln->drivers); i++)
        if (kiln->drivers[i])
            kiln_runtime_for((clkiln_backend)i, NULL)->stop(kiln->drivers[i]);
    kiln_cache_close(&kiln->cache);
    kiln_mutex_destroy(&kiln->lock);
    kiln_mutex_destroy(&kiln->logger.lock);
    kiln_arena_free(&kiln->compiler_arena);
    kiln_arena_free(&kiln->arena);
    free(kiln);
}

const char *clkiln_kernel_root(const clkiln *kiln, const char *requested)
{
    if (!kiln)
        return "";
    return kiln_root_yields_to(&kiln->root, requested) ? requested : kiln->root.path;
}

const clkiln_facts *clkiln_device_facts(clkiln *kiln, clkiln_target target, clkiln_error *error)
{
    const kiln_device *device = kiln_handle_device(kiln, &target, error);
    return device ? &device->facts : NULL;
}

clkiln_target clkiln_arch_target(const char *arch)
{
    arch = arch ? arch : "";
    const bool is_nvidia = kiln_starts_with(arch, "sm_") || kiln_starts_with(arch, "compute_");
    return (clkiln_target){.backend = is_nvidia ? CLKILN_BACKEND_CUDA : CLKILN_BACKEND_OPENCL,
                           .arch = arch};
}

const clkiln_compiler *clkiln_find_compiler(clkiln *kiln, clkiln_vendor vendor, clkiln_error *error)
{
    return kiln_handle_compiler(kiln, vendor, error);
}

clkiln_status clkiln_cache_maintain(clkiln *kiln, clkiln_cache_action action,
                                    clkiln_cache_stats *stats, clkiln_error *error)
{
    clkiln_error trouble; /* A missing directory is recorded here, although it is not a failure. */
    clkiln_cache_stats found;
    const size_t size = stats ? stats->size : sizeof found;
    const bool ok =
        kiln_check_handle(kiln, &trouble) &&
        ((unsigned)action <= CLKILN_CACHE_CLEAR ||
         kiln_fail(&trouble, CLKILN_ERROR_INPUT, "%d is not a clkiln_cache_action value",
                   (int)action)) &&
        kiln_adopt_struct(&found, sizeof found, stats, "clkiln_cache_stats", &trouble) &&
        kiln_cache_maintain(&kiln->cache, action, &found, &trouble);
    found.size = size;
    if (ok && stats)
        memcpy(stats, &found, KILN_MIN(size, sizeof found));
    if (!ok && error)
        *error = trouble;
    return ok ? CLKILN_OK : trouble.status;
}

clkiln_status clkiln_cache_list(clkiln *kiln, clkiln_cache_entry_fn *visit, void *user,
                                clkiln_error *error)
{
    clkiln_error trouble; /* as above */
    const bool ok = kiln_check_handle(kiln, &trouble) &&
                    (visit ? kiln_cache_list(&kiln->cache, visit, user, &trouble)
                           : kiln_fail(&trouble, CLKILN_ERROR_INPUT, "`visit` is NULL"));
    if (!ok && error)
        *error = trouble;
    return kiln_status_of(ok, &trouble);
}
