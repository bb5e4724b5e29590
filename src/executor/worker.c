/* The host's end of a worker process: starting it, and asking it. */
#include "executor/pool.h"

#include "base/files.h"
#include "executor/protocol.h"
#include "os/clock.h"
#include "os/exit.h"
#include "os/library.h"

/* A driver that takes longer than this to open is stuck. */
static const double longest_start = 60;

void kiln_pool_init(kiln_pool *pool, kiln_arena *arena, const clkiln_options *options,
                    const kiln_environment *environment, kiln_logger *logger)
{
    const int jobs = environment->jobs ? environment->jobs : options->jobs;
    /* Under a launcher the other ranks have the cores, and some networks do not survive a spawn. */
    pool->is_enabled = jobs > 0 || (jobs == 0 && !environment->under_launcher);
    pool->size = pool->is_enabled ? jobs : 1;
    pool->executable = options->worker ? kiln_path_absolute(arena, options->worker) : NULL;
    pool->own_path = kiln_take(arena, kiln_own_path());
    pool->environment = environment;
    pool->logger = logger;
}

bool kiln_pool_serves(const kiln_pool *pool, const kiln_device *device)
{
    return pool->is_enabled && device->address.size && !atomic_load(&device->refuses_workers);
}

static bool spawn(kiln_worker *worker, const char *executable, clkiln_error *error)
{
    if (!executable)
        return kiln_fail(error, CLKILN_ERROR_NOT_FOUND, "clkiln-worker is not installed");
    const kiln_start start = kiln_process_start(&worker->process, executable);
    if (start == KILN_NO_CHANNEL)
        return kiln_fail_errno(error, CLKILN_ERROR_SYSTEM, "cannot make a channel to it");
    const kiln_cause cause = kiln_last_cause();
    const bool is_unusable = cause == KILN_CAUSE_MISSING || cause == KILN_CAUSE_DENIED ||
                             cause == KILN_CAUSE_NOT_A_PROGRAM;
    return start == KILN_STARTED ||
           kiln_fail_errno(error, is_unusable ? CLKILN_ERROR_NOT_FOUND : CLKILN_ERROR_SYSTEM,
                           "cannot run %s", executable);
}

void kiln_worker_stop(kiln_worker *worker)
{
    if (worker->device)
        kiln_process_stop(&worker->process);
    worker->device = NULL;
}

bool kiln_worker_may_go_on(const kiln_worker *worker, clkiln_error *error)
{
    /* A worker of a batch must not hold up the exit of its host. */
    const bool is_cancelled =
        worker->is_cancelled && (atomic_load(worker->is_cancelled) || kiln_is_exiting());
    return !is_cancelled || kiln_fail(error, CLKILN_ERROR_CANCELLED, "cancelled");
}

typedef struct waiting {
    const kiln_worker *worker;
    double timeout;
    double start;
    clkiln_error *error;
    bool is_interrupted;
} waiting;

static bool should_stop(void *user)
{
    waiting *state = user;
    const bool goes_on =
        kiln_worker_may_go_on(state->worker, state->error) &&
        (state->timeout <= 0 || kiln_now() - state->start <= state->timeout ||
         kiln_fail(state->error, CLKILN_ERROR_TIMEOUT,
                   "the compiler timed out: it took more than %g s", state->timeout));
    state->is_interrupted = !goes_on;
    return !goes_on;
}

/* Sends `message` and replaces it with the answer, or with an empty one. */
static bool exchange(kiln_worker *worker, kiln_message *message, double timeout, kiln_arena *arena,
                     clkiln_error *error)
{
    const bool is_opening = message->kind == KILN_MESSAGE_OPEN;
    waiting state = {worker, timeout, kiln_now(), error, false};
    const kiln_interrupt interrupt = {should_stop, &state};
    if (kiln_message_send(worker->process.channel, message, interrupt, arena) &&
        kiln_message_receive(worker->process.channel, message, interrupt, arena) &&
        message->kind >= KILN_MESSAGE_RESULT) {
        if (message->error.status == CLKILN_OK)
            return true;
        if (is_opening || message->kind == KILN_MESSAGE_DIED)
            kiln_worker_stop(worker);
        *error = message->error;
        return false;
    }
    kiln_worker_stop(worker);
    message->artifact = (kiln_artifact){0};
    return !state.is_interrupted && kiln_arena_ok(arena, error) &&
           kiln_fail(error, CLKILN_ERROR_CRASH,
                     is_opening ? "it does not answer; it may belong to another release"
                                : "the compiler crashed: its worker went away");
}

/* An unrequested message means that the worker died while idle, not that the next program
 * crashed it. */
static bool can_serve(const kiln_worker *worker, const kiln_device *device)
{
    return worker->device && worker->device->runtime == device->runtime &&
           kiln_strings_equal(&worker->device->identity, &device->identity) &&
           kiln_channel_is_quiet(worker->process.channel);
}

static bool restart(const kiln_pool *pool, kiln_worker *worker, const kiln_device *device,
                    kiln_arena *arena, clkiln_error *error)
{
    const char *executable =
        pool->executable ? pool->executable : kiln_worker_find(arena, pool->own_path);
    kiln_worker_stop(worker);
    if (!kiln_arena_ok(arena, error) || !spawn(worker, executable, error))
        return false;
    worker->device = device;
    kiln_message message = {.kind = KILN_MESSAGE_OPEN,
                            .backend = device->facts.backend,
                            .address = device->address,
                            .identity = device->identity,
                            .is_idle = worker->is_idle};
    return exchange(worker, &message, worker->is_idle ? 0 : longest_start, arena, error);
}

/* A lack of descriptors, processes or memory is temporary, so the next build tries again. */
static bool is_lasting(const clkiln_error *trouble)
{
    return trouble->status == CLKILN_ERROR_NOT_FOUND || trouble->status == CLKILN_ERROR_NO_DEVICE ||
           trouble->status == CLKILN_ERROR_TIMEOUT;
}

bool kiln_pool_start_worker(kiln_pool *pool, kiln_device *device, kiln_worker *worker)
{
    if (!kiln_pool_serves(pool, device))
        return false;
    if (can_serve(worker, device))
        return true;
    kiln_arena arena = {0};
    clkiln_error trouble;
    const bool is_running = restart(pool, worker, device, &arena, &trouble);
    kiln_arena_free(&arena);
    if (is_running || trouble.status == CLKILN_ERROR_CANCELLED)
        return is_running;
    if (is_lasting(&trouble))
        atomic_store(&device->refuses_workers, true);
    kiln_warn_once(pool->logger, trouble.message,
                   "no worker can start: %s; compiling in this process", trouble.message);
    return false;
}

bool kiln_worker_execute(kiln_worker *worker, const kiln_task *task, double timeout,
                         kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    kiln_message message = {.kind = KILN_MESSAGE_TASK, .task = *task};
    const bool ok = exchange(worker, &message, timeout, arena, error);
    *artifact = message.artifact;
    return ok;
}
