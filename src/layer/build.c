#include "layer/build.h"

#include "base/files.h"
#include "layer/calls.h"
#include "layer/reading.h"
#include "os/clock.h"
#include "os/library.h"
#include "pipeline/local.h"
#include "pipeline/report.h"

#include <stdlib.h>
#include <string.h>

static bool has_device(const kiln_cl_devices *devices, cl_device_id device)
{
    for (size_t i = 0; i < devices->count; i++)
        if (devices->items[i] == device)
            return true;
    return false;
}

static bool has_all(const kiln_cl_devices *devices, const kiln_cl_devices *wanted)
{
    for (size_t i = 0; i < wanted->count; i++)
        if (!has_device(devices, wanted->items[i]))
            return false;
    return true;
}

static void ask_for_target(kiln_layer_build *build)
{
    const kiln_cl_subject program = {.program = build->tracked->entry.handle};
    cl_int code = kiln_cl->clGetProgramInfo(program.program, CL_PROGRAM_CONTEXT,
                                            sizeof build->context, &build->context, NULL);
    const kiln_bytes list = kiln_cl_bytes(&build->arena, program, CL_PROGRAM_DEVICES, &code);
    const size_t count = code == CL_SUCCESS ? list.size / sizeof(cl_device_id) : 0;
    build->job_of_device = kiln_new(&build->arena, count, sizeof *build->job_of_device);
    if (build->job_of_device)
        build->devices = (kiln_cl_devices){(cl_device_id *)list.data, count, count};
}

/* The source has no name, so the executable and a part of the source's hash stand for one. */
static const char *name_of(kiln_layer_build *build)
{
    const char *executable = kiln_take(&build->arena, kiln_executable_path());
    return kiln_format(&build->arena, "%s-%.8s",
                       executable ? kiln_path_base(executable) : "program",
                       kiln_hash_hex(kiln_hash_of(build->tracked->source)).text);
}

/* Identical devices share one job. Returns NULL without memory. */
static kiln_job *job_for(kiln_layer_build *build, cl_device_id id, const clkiln_request *request,
                         const char *refusal)
{
    clkiln *kiln = kiln_layer_handle();
    clkiln_target target = {CLKILN_BACKEND_OPENCL, build->context, id, NULL};
    const kiln_device *device = build->jobs.count ? kiln_handle_device(kiln, &target, NULL) : NULL;
    for (size_t i = 0; device && i < build->jobs.count; i++)
        if (kiln_strings_equal(&build->jobs.items[i]->recipe.identity, &device->identity))
            return build->jobs.items[i];
    if (!KILN_PUSH(&build->arena, &build->jobs, NULL))
        return NULL;
    kiln_job *job = kiln_job_plan(kiln, &target, request, KILN_JOB_BUILD, NULL);
    build->jobs.items[build->jobs.count - 1] = job;
    build->jobs.count -= !job;
    if (job) {
        job->recipe.setup.needs_source = refusal ? refusal : job->recipe.setup.needs_source;
        kiln_job_read_files(job);
    }
    return job;
}

void kiln_layer_build_plan(kiln_layer_build *build, const kiln_cl_devices *devices,
                           const char *options, const char *refusal)
{
    build->options = options;
    ask_for_target(build);
    const kiln_cl_devices *all = &build->devices;
    /* Drivers disagree on what such a program says of its devices and binaries. Even the order
     * counts: PoCL gives the binaries in that of the call. */
    if (devices->count &&
        (devices->count != all->count ||
         memcmp(devices->items, all->items, all->count * sizeof *all->items) != 0))
        refusal = "it is not built for exactly the devices of its context, in their order";
    const clkiln_request request = {.size = sizeof request,
                                    .source = build->tracked->source.data,
                                    .source_length = build->tracked->source.size,
                                    .name = name_of(build),
                                    .options = options,
                                    .flags = CLKILN_VERBATIM};
    for (size_t i = 0; i < all->count; i++)
        if (!devices->count || has_device(devices, all->items[i]) || !has_all(all, devices))
            build->job_of_device[i] = job_for(build, all->items[i], &request, refusal);
    const kiln_job *first = build->jobs.count ? build->jobs.items[0] : NULL;
    if (!first || !first->recipe.origin.verbatim)
        return;
    const char *changed = kiln_recipe_options(&first->recipe, &build->arena);
    if (!first->arena.failed && strcmp(changed, options ? options : "") != 0)
        build->options = changed;
}

/* Returns whether all have hit. A job that has missed holds a lock, so then none waits for one. */
static bool look_up(kiln_layer_build *build)
{
    for (;;) {
        size_t hits = 0;
        size_t waits = 0;
        double delay = 0;
        for (size_t i = 0; i < build->jobs.count; i++) {
            kiln_job *job = build->jobs.items[i];
            const kiln_state state = kiln_job_step(job);
            hits += state == KILN_HIT;
            waits += state == KILN_LOCKING;
            delay = KILN_MAX(delay, kiln_lock_delay(&job->machine.lock));
        }
        if (!waits || hits + waits < build->jobs.count)
            return hits && hits == build->jobs.count;
        kiln_sleep(delay);
    }
}

/* The jobs' artifacts end with the jobs, so this keeps what the application may ask for later. */
static void keep_artifacts(const kiln_layer_build *build, kiln_loaded *loaded)
{
    kiln_arena *arena = &loaded->arena;
    loaded->answers = kiln_new(arena, build->devices.count, sizeof *loaded->answers);
    loaded->driver = kiln_recipe_driver(&build->jobs.items[0]->recipe);
    loaded->options = build->options ? kiln_copy(arena, build->options) : NULL;
    for (size_t i = 0; loaded->answers && i < build->devices.count; i++) {
        const kiln_artifact *found = &loaded->artifacts[i];
        loaded->answers[i] = kiln_read_answers(kiln_copy_bytes(arena, found->answers), arena);
        const kiln_bytes log = kiln_copy_bytes(arena, found->log);
        const kiln_bytes binary = kiln_copy_bytes(arena, found->binary);
        loaded->artifacts[i] = (kiln_artifact){.log = log, .binary = binary};
        (void)KILN_PUSH(arena, &loaded->devices, build->devices.items[i]);
    }
}

static bool fill_loaded(const kiln_layer_build *build, kiln_loaded *loaded, clkiln_error *error)
{
    loaded->artifacts = kiln_new(&loaded->arena, build->devices.count, sizeof *loaded->artifacts);
    for (size_t i = 0; i < build->devices.count; i++) {
        if (!loaded->artifacts || !build->job_of_device[i])
            return kiln_fail_memory(error);
        loaded->artifacts[i] = build->job_of_device[i]->artifact;
    }
    void *program = NULL;
    if (!kiln_cl_load_all(build->jobs.items[0]->device, build->context, &build->devices,
                          build->options, loaded->artifacts, &program, error))
        return false;
    loaded->entry.handle = program;
    keep_artifacts(build, loaded);
    return kiln_arena_ok(&loaded->arena, error);
}

static bool load_hits(kiln_layer_build *build)
{
    clkiln_error error = {0};
    kiln_loaded *loaded = kiln_calloc(1, sizeof *loaded, &error);
    if (loaded && fill_loaded(build, loaded, &error)) {
        kiln_set_loaded(build->tracked, loaded);
        return true;
    }
    if (loaded)
        kiln_loaded_free(loaded);
    for (size_t i = 0; i < build->jobs.count; i++)
        kiln_job_refuse(build->jobs.items[i], &error,
                        kiln_opencl_runtime.is_rejection(error.driver_code));
    return false;
}

/* Once the driver has built the program, it may have kernels, and only the driver knows. */
bool kiln_layer_build_load(kiln_layer_build *build)
{
    while (look_up(build) && !atomic_load(&build->tracked->driver_builds))
        if (load_hits(build))
            return true;
    return false;
}

static const char *why_left_to_driver(kiln_layer_build *build, kiln_job *job)
{
    if (!kiln_job_ok(job))
        return kiln_copy(&job->arena, job->report.error.message);
    if (job->machine.state == KILN_LOCKING)
        return "another process or thread is storing it";
    if (job->machine.state != KILN_HIT)
        return job->uncacheable;
    return atomic_load(&build->tracked->driver_builds) > 1
               ? "the driver has built this program before"
               : "it is not cached for another of its devices";
}

static void store(kiln_layer_build *build, kiln_job *job, cl_int code)
{
    const char *reason = why_left_to_driver(build, job);
    kiln_reading reading = {{kiln_read_build, 0}, build->tracked, job->device, code, reason, false};
    if (kiln_job_ok(job) && job->machine.state == KILN_MISSED) {
        kiln_job_execute(job, &reading.base);
    } else {
        job->report.error = (clkiln_error){0};
        kiln_cl_check(code, "clBuildProgram", &job->report.error);
    }
    kiln_machine_enter(&job->machine, KILN_DONE);
    if (reason) {
        job->report.origin = CLKILN_ORIGIN_DRIVER;
        job->report.reason = reason;
    } else if (kiln_job_ok(job) && !job->artifact.binary.size &&
               job->machine.caching >= KILN_CACHE_ON_DISK) {
        kiln_add_fetch(build->tracked, kiln_job_make_fetch(job, false));
    }
}

void kiln_layer_build_store(kiln_layer_build *build, cl_int code)
{
    for (size_t i = 0; i < build->jobs.count; i++)
        store(build, build->jobs.items[i], code);
}

void kiln_layer_build_finish(kiln_layer_build *build)
{
    for (size_t i = 0; i < build->jobs.count; i++) {
        kiln_job *job = build->jobs.items[i];
        kiln_job_schedule_fetch(job);
        kiln_job_finish(job);
        kiln_job_free(job);
    }
    kiln_arena_free(&build->arena);
}
