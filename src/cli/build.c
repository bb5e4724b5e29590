/* `clkiln build` and `clkiln warm`. */
#include "commands.h"
#include "noise.h"
#include "plan.h"
#include "results.h"
#include "session.h"
#include "terminal.h"

#include <clkiln/clkiln.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum { TICK_NANOSECONDS = 100 * 1000 * 1000, SECOND_NANOSECONDS = 1000 * 1000 * 1000 };

/* The programs that share a convention, and so a handle. The batch's threads only queue what has
 * finished; the main thread takes it from there. */
typedef struct group {
    const plan *plan;
    results *results;
    session session;
    clkiln_batch *batch;
    size_t *plan_indices;   /* by index in the batch */
    size_t *finished_order; /* indices in the batch */
    sem_t finished;
    size_t added, taken;
    double start, earlier_milliseconds;
} group;

static atomic_int stop_signal;

static void remember_signal(int number)
{
    if (!stop_signal)
        stop_signal = number;
}

/* A signal cancels, so that staged files are removed. A second one kills, unless it is of a kind
 * that repeats by itself. */
static void catch_stop_signals(void)
{
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        struct sigaction action = {0};
        if (sigaction(numbers[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue;
        const bool repeats = numbers[i] == SIGHUP || numbers[i] == SIGPIPE;
        action = (struct sigaction){.sa_handler = remember_signal,
                                    .sa_flags = (int)(SA_RESTART | (repeats ? 0 : SA_RESETHAND))};
        sigaction(numbers[i], &action, NULL);
    }
}

/* A shell stops its script only if we die of the signal. */
static void die_of_stop_signal(void)
{
    fflush(stdout);
    signal(stop_signal, SIG_DFL);
    raise(stop_signal);
}

static double now_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double elapsed(const group *g)
{
    return g->earlier_milliseconds + now_milliseconds() - g->start;
}

static void queue_finished(void *user, const clkiln_progress *progress)
{
    group *g = user;
    g->finished_order[progress->finished - 1] = progress->index;
    sem_post(&g->finished);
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
    if (code == CL_SUCCESS)
        return;
    const char *name = clkiln_opencl_error_name(code);
    refuse(&report->error, "clCreateKernelsInProgram failed: %s", name);
    report->error.status = CLKILN_ERROR_DRIVER;
    snprintf(report->error.driver_error, sizeof report->error.driver_error, "%s", name);
}

static void take_next(group *g)
{
    const size_t index = g->finished_order[g->taken++];
    clkiln_report report = *clkiln_batch_wait(g->batch, index);
    cl_program program = clkiln_batch_take_program(g->batch, index);
    if (program && report.kernel_count)
        create_kernels(program, &report);
    g->results->milliseconds = elapsed(g);
    if (program)
        clReleaseProgram(program);
    const size_t planned = g->plan_indices[index];
    results_add(g->results, planned, &g->plan->programs[planned].settings.request, &report);
}

/* Whether a program finished within a tick. */
static bool wait_a_tick(group *g)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += TICK_NANOSECONDS;
    until.tv_sec += until.tv_nsec / SECOND_NANOSECONDS;
    until.tv_nsec %= SECOND_NANOSECONDS;
    return sem_timedwait(&g->finished, &until) == 0;
}

static void show_progress(const group *g)
{
    const results *all = g->results;
    if (results_allow_progress(all->args))
        progress_show(all->args->command == COMMAND_WARM ? "warming" : "building",
                      all->compiled + all->cached + all->failed, g->plan->count, elapsed(g) / 1000);
}

static bool add_program(group *g, size_t planned, clkiln_error *error)
{
    clkiln_request request = plan_request(g->plan, planned, g->session.kiln);
    request.flags |= CLKILN_ISOLATE | (g->plan->args->command == COMMAND_WARM ? CLKILN_WARM : 0);
    if (clkiln_batch_add(g->batch, g->session.target, &request) == CLKILN_NO_INDEX) {
        refuse(error, "no memory or thread left for %s; try fewer --jobs", request.name);
        error->status = CLKILN_ERROR_MEMORY;
        return false;
    }
    g->plan_indices[g->added++] = planned;
    return true;
}

static bool run_batch(group *g, clkiln_conventions conventions, clkiln_error *error)
{
    for (size_t i = 0; i < g->plan->count && !stop_signal; i++) {
        if (g->plan->programs[i].settings.conventions == conventions && !add_program(g, i, error))
            return false;
        while (sem_trywait(&g->finished) == 0)
            take_next(g);
    }
    while (g->taken < g->added && !stop_signal) {
        show_progress(g);
        if (wait_a_tick(g) && !stop_signal)
            take_next(g);
    }
    if (stop_signal) {
        refuse(error, "stopped by a signal: %s", strsignal(stop_signal));
        error->status = CLKILN_ERROR_CANCELLED;
    }
    return !stop_signal;
}

static bool build_on_device(group *g, clkiln_conventions conventions, clkiln_error *error)
{
    g->plan_indices = allocate(g->plan->count, sizeof(size_t));
    g->finished_order = allocate(g->plan->count, sizeof(size_t));
    g->earlier_milliseconds = g->results->milliseconds;
    g->start = now_milliseconds();
    sem_init(&g->finished, 0, 0);
    catch_stop_signals(); /* after the driver has started, which may install its own handlers */
    g->batch = clkiln_batch_open(g->session.kiln, queue_finished, g, error);
    const bool ran = g->batch && run_batch(g, conventions, error);
    clkiln_batch_close(g->batch);
    sem_destroy(&g->finished);
    return ran;
}

static bool build_group(const plan *programs, results *all, clkiln_conventions conventions,
                        clkiln_error *error)
{
    group g = {.plan = programs, .results = all};
    g.session.kiln = open_handle(programs->args, conventions, error);
    const bool ran = g.session.kiln && session_open_device(&g.session, programs->args, error) &&
                     build_on_device(&g, conventions, error);
    session_close(&g.session);
    return ran;
}

exit_status run_build(const arguments *args)
{
    clkiln_error error = {0};
    plan programs;
    bool going = plan_make(&programs, args, &error);
    results all;
    results_start(&all, args, programs.count);
    if (going && args->format != FORMAT_JSON)
        noise_filter_start();
    for (clkiln_conventions each = 0; going && each <= CLKILN_CONVENTIONS_CLBLAST; each++)
        if (plan_uses(&programs, each))
            going = build_group(&programs, &all, each, &error);
    noise_filter_stop();
    if (stop_signal == SIGPIPE) /* Whoever was reading has seen enough. */
        die_of_stop_signal();
    const exit_status status = results_finish(&all, &error);
    plan_free(&programs);
    if (stop_signal)
        die_of_stop_signal();
    return status;
}
