#include "executor/worker.h"

#include "base/files.h"
#include "base/system.h"
#include "executor/protocol.h"
#include "os/exit.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A driver that takes longer than this to open is stuck. */
static const double longest_start = 60;

/* It gets the socket and nothing else of the host's: no descriptor, signal setting or terminal. */
static int plan_spawn(posix_spawn_file_actions_t *files, posix_spawnattr_t *attributes, int socket)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                             POSIX_SPAWN_SETPGROUP);
    int failure = posix_spawn_file_actions_adddup2(files, socket, KILN_WORKER_SOCKET);
    for (int standard = 0; standard < KILN_WORKER_SOCKET && !failure; standard++)
        failure = posix_spawn_file_actions_addopen(files, standard, "/dev/null", O_RDWR, 0);
    return failure ? failure
                   : posix_spawn_file_actions_addclosefrom_np(files, KILN_WORKER_SOCKET + 1);
}

static bool spawn(kiln_worker *worker, const char *executable, clkiln_error *error)
{
    int ends[2];
    if (!kiln_socket_pair(ends))
        return kiln_fail_errno(error, CLKILN_ERROR_SYSTEM, "cannot make a socket");
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    char *const arguments[] = {(char *)executable, NULL};
    int failure = plan_spawn(&files, &attributes, ends[1]);
    if (!failure)
        failure =
            posix_spawn(&worker->process, executable, &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    kiln_close(ends[1]);
    worker->socket = ends[0];
    if (failure)
        kiln_close(ends[0]);
    const bool is_unusable = failure == ENOENT || failure == EACCES || failure == ENOEXEC;
    errno = failure;
    return !failure ||
           kiln_fail_errno(error, is_unusable ? CLKILN_ERROR_NOT_FOUND : CLKILN_ERROR_SYSTEM,
                           "cannot run %s", executable);
}

/* No signal is sent: the host may have reaped the process already, and its number may be another's.
 * The supervisor sees the socket close, and ends the compiler. */
void kiln_worker_stop(kiln_worker *worker)
{
    if (!worker->device)
        return;
    shutdown(worker->socket, SHUT_RDWR);
    kiln_close(worker->socket);
    while (waitpid(worker->process, NULL, 0) < 0 && errno == EINTR)
        continue;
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
    if (kiln_message_send(worker->socket, message, interrupt, arena) &&
        kiln_message_receive(worker->socket, message, interrupt, arena) &&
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

/* A worker that speaks unasked has died while it was idle, which is no fault of the next program.
 */
bool kiln_worker_can_serve(const kiln_worker *worker, const kiln_device *device)
{
    return worker->device && worker->device->runtime == device->runtime &&
           kiln_strings_equal(&worker->device->identity, &device->identity) &&
           poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, 0) == 0;
}

bool kiln_worker_start(kiln_worker *worker, const char *executable, const kiln_device *device,
                       kiln_arena *arena, clkiln_error *error)
{
    kiln_worker_stop(worker);
    if (!spawn(worker, executable, error))
        return false;
    worker->device = device;
    kiln_message message = {.kind = KILN_MESSAGE_OPEN,
                            .backend = device->facts.backend,
                            .address = device->address,
                            .identity = device->identity,
                            .is_idle = worker->is_idle};
    return exchange(worker, &message, worker->is_idle ? 0 : longest_start, arena, error);
}

bool kiln_worker_execute(kiln_worker *worker, const kiln_task *task, double timeout,
                         kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    kiln_message message = {.kind = KILN_MESSAGE_TASK, .task = *task};
    const bool ok = exchange(worker, &message, timeout, arena, error);
    *artifact = message.artifact;
    return ok;
}
