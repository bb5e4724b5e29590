/* `clkiln build` and `clkiln warm`. */
#include "commands.h"
#include "compile_commands.h"
#include "inputs.h"
#include "os/clock.h"
#include "os/heap.h"
#include "os/stop_signal.h"
#include "os/thread.h"
#include "replay.h"
#include "results.h"
#include "session.h"

#include <clkiln/clkiln.h>

/* How often the progress line is drawn and a stop signal is noticed. */
static const double tick_seconds = 0.1;

typedef struct run {
    plan plan;
    results results;
} run;

/* The programs that share a handle, and so a batch. The batch's threads only
 * record which programs have finished. The main thread does the rest. */
typedef struct group {
    const plan *plan;
    results *results;
    clkiln *kiln;
    size_t handle;        /* its number in the plan */
    opened_device device; /* unless there are architectures */
    clkiln_batch *batch;
    size_t *plan_indices; /* by index in the batch */
    size_t added, taken;
    bool needs_idle_batch; /* Oclgrind crashes if a program is used while another is loaded */
    double start;          /* as if the earlier groups had run just before this one */

    kiln_mutex lock; /* guards the members below */
    kiln_condition program_finished;
    size_t *finished_order; /* indices in the batch */
    size_t finished;
} group;

static double elapsed_seconds(const group *g)
{
    return kiln_now() - g->start;
}

static void record_finished(void *user, const clkiln_progress *progress)
{
    group *g = user;
    kiln_mutex_lock(&g->lock);
    g->finished_order[g->finished++] = progress->index;
    kiln_condition_signal(&g->program_finished);
    kiln_mutex_unlock(&g->lock);
}

/* The caller holds the lock. */
static bool can_take(const group *g)
{
    return g->taken < g->finished && (!g->needs_idle_batch || g->finished == g->added);
}

/* Returns whether a finished program is ready to be taken, after waiting up to `seconds`. */
static bool has_finished_program(group *g, double seconds)
{
    kiln_mutex_lock(&g->lock);
    if (!can_take(g) && seconds > 0)
        kiln_condition_wait_for(&g->program_finished, &g->lock, seconds);
    const bool is_ready = can_take(g);
    kiln_mutex_unlock(&g->lock);
    return is_ready;
}

/* A kernel that cannot be created fails its program. */
static void create_kernels(cl_program program, clkiln_report *report)
{
    cl_kernel *kernels = allocate(report->kernel_count, sizeof(cl_kernel));
    cl_uint count = 0;
    const cl_int code =
        clCreateKernelsInProgram(program, (cl_uint)report->kernel_count, kernels, &count);
    for (cl_uint i = 0; code == CL_SUCCESS && i < count; i++)
        clReleaseKernel(kernels[i]);
    if (code != CL_SUCCESS)
        kiln_fail_driver(&report->error, CLKILN_ERROR_DRIVER, "clCreateKernelsInProgram", code,
                         clkiln_opencl_error_name(code));
}

static void add_note(clkiln_report *report, const char *note)
{
    const char **notes = allocate(report->note_count + 1, sizeof *notes);
    for (size_t i = 0; i < report->note_count; i++)
        notes[i] = report->notes[i];
    notes[report->note_count++] = note;
    report->notes = notes;
}

static void add_what_the_plan_knows(clkiln_report *report, const planned_program *program,
                                    const clkiln *kiln)
{
    suggest_root(&report->error, report, &program->settings.request, kiln);
    if (program->is_recorded)
        place_diagnostics_in_copies(report, &program->settings);
    if (program->note)
        add_note(report, program->note);
    report->arch = program->settings.arch ? program->settings.arch : "";
}

static void take_next(group *g)
{
    const size_t index = g->finished_order[g->taken++];
    clkiln_report report = *clkiln_batch_wait(g->batch, index);
    cl_program program = clkiln_batch_take_program(g->batch, index);
    if (program && report.kernel_count)
        create_kernels(program, &report);
    g->results->milliseconds = elapsed_seconds(g) * 1000;
    if (program)
        clReleaseProgram(program);
    const size_t planned = g->plan_indices[index];
    add_what_the_plan_knows(&report, &g->plan->programs[planned], g->kiln);
    results_add(g->results, planned, &g->plan->programs[planned].settings.request, &report);
}

static bool is_warming(const group *g)
{
    return g->plan->args->command->id == COMMAND_WARM || g->plan->args->warms;
}

static void show_progress(const group *g)
{
    const results *all = g->results;
    if (results_allow_progress(all->args))
        progress_show(is_warming(g) ? "warming" : "building",
                      all->compiled + all->cached + all->failed, g->plan->count,
                      elapsed_seconds(g));
}

static bool add_program(group *g, size_t planned, clkiln_error *error)
{
    clkiln_request request = plan_request(g->plan, planned, g->kiln);
    /* A program that its manifest keeps out of the cache is only checked. */
    const bool warms = is_warming(g) && !(request.flags & CLKILN_NO_CACHE);
    request.flags |= warms ? CLKILN_ISOLATE | CLKILN_WARM : CLKILN_ISOLATE;
    const char *arch = g->plan->programs[planned].settings.arch;
    const clkiln_target target = arch ? clkiln_arch_target(arch) : g->device.target;
    if (clkiln_batch_add(g->batch, target, &request) == CLKILN_NO_INDEX)
        return kiln_fail(error, CLKILN_ERROR_MEMORY,
                         "memory or threads ran out at %s; try fewer --jobs", request.name);
    g->plan_indices[g->added++] = planned;
    return true;
}

/* `arch` is one of the strings of --arch, or NULL for the device. */
static bool add_programs_for(group *g, const char *arch, clkiln_error *error)
{
    for (size_t i = 0; i < g->plan->count && !kiln_stop_signal(); i++) {
        const planned_program *program = &g->plan->programs[i];
        if (program->handle == g->handle && program->settings.arch == arch &&
            !add_program(g, i, error))
            return false;
        while (has_finished_program(g, 0))
            take_next(g);
    }
    return true;
}

/* A worker serves one architecture, and is restarted for another. So they go in one by one. */
static bool run_batch(group *g, clkiln_error *error)
{
    const kiln_strings *archs = &g->plan->args->archs;
    for (size_t i = 0; i == 0 || i < archs->count; i++)
        if (!add_programs_for(g, archs->count ? archs->items[i] : NULL, error))
            return false;
    while (g->taken < g->added && !kiln_stop_signal()) {
        show_progress(g);
        if (has_finished_program(g, tick_seconds) && !kiln_stop_signal())
            take_next(g);
    }
    return !kiln_stop_signal() ||
           kiln_fail(error, CLKILN_ERROR_CANCELLED, "stopped by a signal: %s", kiln_stop_signal());
}

static bool open_targets(group *g, clkiln_error *error)
{
    const arguments *args = g->plan->args;
    if (args->archs.count)
        return check_archs(g->kiln, args, error);
    if (!open_device(&g->device, g->kiln, args, plan_handle_settings(g->plan, g->handle)->backend,
                     error))
        return false;
    const clkiln_facts *facts = clkiln_device_facts(g->kiln, g->device.target, NULL);
    g->needs_idle_batch = facts && facts->implementation == CLKILN_IMPLEMENTATION_OCLGRIND;
    return true;
}

static bool build_on_targets(group *g, clkiln_error *error)
{
    g->plan_indices = allocate(g->plan->count, sizeof(size_t));
    g->finished_order = allocate(g->plan->count, sizeof(size_t));
    g->start = kiln_now() - g->results->milliseconds / 1000;
    kiln_mutex_init(&g->lock);
    kiln_condition_init(&g->program_finished);
    /* A signal cancels the batch, so that its temporary files are removed. The driver has started
     * by now, so these handlers replace any that it installed. */
    kiln_catch_stop_signals();
    g->batch = clkiln_batch_open(g->kiln, record_finished, g, error);
    const bool ran = g->batch && run_batch(g, error);
    clkiln_batch_close(g->batch);
    kiln_condition_destroy(&g->program_finished);
    kiln_mutex_destroy(&g->lock);
    return ran;
}

static bool build_group(void *user, clkiln *kiln, size_t handle, clkiln_error *error)
{
    run *whole = user;
    group g = {.plan = &whole->plan, .results = &whole->results, .kiln = kiln, .handle = handle};
    const bool ran = open_targets(&g, error) && build_on_targets(&g, error);
    close_device(&g.device);
    return ran;
}

exit_status run_build(const arguments *args)
{
    if (args->format == FORMAT_COMPILE_COMMANDS)
        return print_compile_commands(args);
    clkiln_error error = {0};
    run whole;
    kiln_grow_heaps_in_large_steps();
    const bool is_planned = plan_make(&whole.plan, args, &error);
    results_start(&whole.results, args, whole.plan.count);
    if (is_planned)
        plan_for_each_handle(&whole.plan, build_group, &whole, &error);
    if (kiln_stop_signal_is_broken_pipe()) /* Nobody is reading the results any more. */
        kiln_obey_stop_signal();
    const exit_status status = results_finish(&whole.results, &error);
    plan_free(&whole.plan);
    kiln_obey_stop_signal();
    return status;
}
