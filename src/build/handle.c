#include "build/handle.h"

#include "base/files.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

const char *clkiln_version(void)
{
    return KILN_VERSION;
}

static bool check_options(const clkiln_options *options, clkiln_error *error)
{
    if ((unsigned)options->conventions > CLKILN_CONVENTIONS_CLBLAST)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "%d is no clkiln_conventions",
                         (int)options->conventions);
    if (options->jobs < CLKILN_NO_WORKERS)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "clkiln_options.jobs cannot be %d",
                         options->jobs);
    return options->timeout >= 0 ||
           kiln_fail(error, CLKILN_ERROR_INPUT, "clkiln_options.timeout must be 0 or more seconds");
}

static void set_up_workers(clkiln *kiln, const clkiln_options *options)
{
    const kiln_environment *environment = &kiln->environment;
    kiln->jobs = environment->jobs ? environment->jobs : options->jobs;
    /* Under a launcher the other ranks have the cores, and some networks do not survive a spawn. */
    kiln->may_start_workers = kiln->jobs > 0 || (kiln->jobs == 0 && !environment->under_launcher);
    kiln->jobs = kiln->may_start_workers ? kiln->jobs : 1;
    kiln->timeout = environment->timeout >= 0 ? environment->timeout : options->timeout;
    kiln->worker = options->worker ? kiln_path_absolute(&kiln->arena, options->worker) : NULL;
    kiln->own_path = kiln_own_path(&kiln->arena);
}

static bool set_up(clkiln *kiln, const clkiln_options *options, clkiln_error *error)
{
    kiln_arena *arena = &kiln->arena;
    const kiln_environment *environment = &kiln->environment;
    const bool takes_gromacs_prefix =
        !options->env_prefix && options->conventions == CLKILN_CONVENTIONS_GROMACS;
    if (!check_options(options, error) ||
        !kiln_environment_read(&kiln->environment, arena,
                               takes_gromacs_prefix ? "GMX_OCL_" : options->env_prefix, error))
        return false;
    kiln->conventions = options->conventions;
    kiln->root = kiln_root_find(arena, options, environment->file_path);
    kiln->preamble = kiln_copy(arena, options->preamble);
    if (environment->dump_files)
        kiln->dump_dir = kiln_path_absolute(
            arena, environment->dump_dir.value ? environment->dump_dir.value : "");
    kiln_cache_init(&kiln->cache, arena, options, environment, &kiln->logger);
    set_up_workers(kiln, options);
    return kiln_lists_add_typed(arena, &kiln->common, options->defines, options->define_count,
                                options->include_dirs, options->include_dir_count, error) &&
           kiln_lists_add_string(arena, &kiln->common, options->options, "the options", error) &&
           kiln_lists_add_string(arena, &kiln->extra, environment->build_options.value,
                                 environment->build_options.variable, error) &&
           kiln_table_fill(arena, &kiln->files, options->files, options->file_count, error) &&
           kiln_arena_ok(arena, error);
}

clkiln *clkiln_open(const clkiln_options *options, clkiln_error *error)
{
    clkiln_options ours;
    if (!kiln_adopt_struct(&ours, sizeof ours, options, "clkiln_options", error))
        return NULL;
    clkiln *kiln = calloc(1, sizeof *kiln);
    if (!kiln) {
        kiln_fail_memory(error);
        return NULL;
    }
    kiln->logger =
        (kiln_logger){.callback = ours.log, .user = ours.log_user, .file = ours.log_file};
    pthread_mutex_init(&kiln->logger.lock, NULL);
    pthread_mutex_init(&kiln->lock, NULL);
    kiln_turns_init(&kiln->turns);
    kiln_background_init(&kiln->background, kiln);
    clkiln_error trouble;
    if (set_up(kiln, &ours, &trouble))
        return kiln;
    kiln_log(&kiln->logger, CLKILN_LOG_ERROR, "%s", trouble.message);
    if (error)
        *error = trouble;
    clkiln_close(kiln);
    return NULL;
}

void clkiln_close(clkiln *kiln)
{
    if (!kiln)
        return;
    kiln_background_close(&kiln->background);
    for (kiln_known_device *known = kiln->devices, *next = NULL; known; known = next) {
        next = known->next;
        kiln_device_close(&known->device);
        pthread_mutex_destroy(&known->trial_lock);
        free(known);
    }
    for (size_t i = 0; i < KILN_COUNT(kiln->drivers); i++)
        if (kiln->drivers[i])
            kiln_backend_for((clkiln_backend)i, NULL)->stop(kiln->drivers[i]);
    kiln_turns_close(&kiln->turns);
    pthread_mutex_destroy(&kiln->lock);
    pthread_mutex_destroy(&kiln->logger.lock);
    kiln_arena_free(&kiln->arena);
    free(kiln);
}

bool kiln_check_handle(const clkiln *kiln, clkiln_error *error)
{
    return kiln || kiln_fail(error, CLKILN_ERROR_INPUT, "the handle is NULL: clkiln_open() failed");
}

const kiln_environment *kiln_handle_environment(const clkiln *kiln)
{
    return &kiln->environment;
}

void *kiln_handle_driver(clkiln *kiln, clkiln_backend backend, clkiln_error *error)
{
    const kiln_backend *table =
        kiln_check_handle(kiln, error) ? kiln_backend_for(backend, error) : NULL;
    if (!table)
        return NULL;
    pthread_mutex_lock(&kiln->lock);
    if (!kiln->drivers[backend])
        kiln->drivers[backend] = table->start(&kiln->environment, error);
    void *driver = kiln->drivers[backend];
    pthread_mutex_unlock(&kiln->lock);
    return driver;
}

static kiln_known_device *find_or_add_device(clkiln *kiln, const kiln_backend *backend,
                                             clkiln_target target, clkiln_error *error)
{
    for (kiln_known_device *known = kiln->devices; known; known = known->next)
        if (known->device.backend == backend && known->device.native == target.device &&
            strcmp(known->device.arch, target.arch ? target.arch : "") == 0)
            return known;
    kiln_known_device *known = calloc(1, sizeof *known);
    if (!known) {
        kiln_fail_memory(error);
        return NULL;
    }
    if (!kiln_device_open(&known->device, backend, kiln->drivers[target.backend], target,
                          &kiln->environment, error)) {
        free(known);
        return NULL;
    }
    pthread_mutex_init(&known->trial_lock, NULL);
    known->next = kiln->devices;
    kiln->devices = known;
    return known;
}

kiln_known_device *kiln_handle_device(clkiln *kiln, clkiln_target *target, clkiln_error *error)
{
    void *driver = kiln_handle_driver(kiln, target->backend, error);
    const kiln_backend *backend = driver ? kiln_backend_for(target->backend, error) : NULL;
    if (!backend || !backend->bind(driver, target, error))
        return NULL;
    pthread_mutex_lock(&kiln->lock);
    kiln_known_device *known = find_or_add_device(kiln, backend, *target, error);
    pthread_mutex_unlock(&kiln->lock);
    return known;
}

const clkiln_facts *clkiln_device_facts(clkiln *kiln, clkiln_target target, clkiln_error *error)
{
    const kiln_known_device *known = kiln_handle_device(kiln, &target, error);
    return known ? &known->device.facts : NULL;
}

clkiln_status clkiln_cache_maintain(clkiln *kiln, clkiln_cache_action action,
                                    clkiln_cache_stats *stats, clkiln_error *error)
{
    clkiln_error trouble;
    clkiln_cache_stats found;
    const size_t size = stats ? stats->size : sizeof found;
    const bool ok =
        kiln_check_handle(kiln, &trouble) &&
        ((unsigned)action <= CLKILN_CACHE_CLEAR ||
         kiln_fail(&trouble, CLKILN_ERROR_INPUT, "%d is no clkiln_cache_action", (int)action)) &&
        kiln_adopt_struct(&found, sizeof found, stats, "clkiln_cache_stats", &trouble) &&
        kiln_cache_maintain(&kiln->cache, action, &found, &trouble);
    found.size = size;
    if (ok && stats)
        memcpy(stats, &found, size < sizeof found ? size : sizeof found);
    if (!ok && error)
        *error = trouble;
    return ok ? CLKILN_OK : trouble.status;
}
