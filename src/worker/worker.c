#include "worker/worker.h"

#include "base/files.h"
#include "base/system.h"
#include "worker/protocol.h"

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
    errno = failure;
    return !failure || kiln_fail_errno(error, CLKILN_ERROR_SYSTEM, "cannot run %s", executable);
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

bool kiln_worker_is_cancelled(const kiln_worker *worker)
{
    return worker->is_cancelled && atomic_load(worker->is_cancelled);
}

typedef struct waiting {
    const kiln_worker *worker;
    double deadline; /* or 0 */
    clkiln_status verdict;
} waiting;

static bool is_over(void *user)
{
    waiting *state = user;
    if (kiln_worker_is_cancelled(state->worker))
        state->verdict = CLKILN_ERROR_CANCELLED;
    else if (state->deadline > 0 && kiln_now() > state->deadline)
        state->verdict = CLKILN_ERROR_TIMEOUT;
    return state->verdict != CLKILN_OK;
}

/* Replaces `message` with the answer. When there is none, its error says why. */
static void exchange(kiln_worker *worker, kiln_message *message, kiln_message_kind expected,
                     double timeout, kiln_arena *arena)
{
    waiting state = {worker, timeout > 0 ? kiln_now() + timeout : 0, CLKILN_OK};
    const kiln_patience patience = {is_over, &state};
    const bool is_answered = kiln_message_send(worker->socket, message, patience, arena) &&
                             kiln_message_receive(worker->socket, message, patience, arena);
    if (is_answered && message->kind == expected)
        return;
    kiln_worker_stop(worker);
    if (is_answered && message->error.status != CLKILN_OK)
        return;
    *message = (kiln_message){0};
    if (state.verdict == CLKILN_ERROR_TIMEOUT)
        kiln_fail(&message->error, state.verdict, "the compiler timed out: it took more than %g s",
                  timeout);
    else if (state.verdict == CLKILN_ERROR_CANCELLED)
        kiln_fail(&message->error, state.verdict, "cancelled");
    else if (kiln_arena_ok(arena, &message->error))
        kiln_fail(&message->error, CLKILN_ERROR_CRASH,
                  expected == KILN_MESSAGE_READY
                      ? "it does not answer; it may belong to another release"
                      : "the compiler crashed: its worker went away");
}

static bool pass_on(const kiln_message *answer, clkiln_error *error)
{
    if (answer->error.status != CLKILN_OK)
        *error = answer->error;
    return answer->error.status == CLKILN_OK;
}

/* A worker that speaks unasked has died while it was idle, which is no fault of the next program.
 */
static bool can_serve(const kiln_worker *worker, const kiln_device *device)
{
    return worker->device && worker->device->backend == device->backend &&
           kiln_identities_equal(&worker->device->identity, &device->identity) &&
           poll(&(struct pollfd){.fd = worker->socket, .events = POLLIN}, 1, 0) == 0;
}

bool kiln_worker_start(kiln_worker *worker, const char *executable, const kiln_device *device,
                       kiln_arena *arena, clkiln_error *error)
{
    if (can_serve(worker, device))
        return true;
    kiln_worker_stop(worker);
    if (!spawn(worker, executable, error))
        return false;
    worker->device = device;
    kiln_message message = {.kind = KILN_MESSAGE_OPEN,
                            .backend = device->facts.backend,
                            .address = device->address,
                            .identity = device->identity,
                            .is_idle = worker->is_idle};
    exchange(worker, &message, KILN_MESSAGE_READY, worker->is_idle ? 0 : longest_start, arena);
    return pass_on(&message, error);
}

bool kiln_worker_compile(kiln_worker *worker, const kiln_unit *unit, kiln_depth depth,
                         double timeout, kiln_arena *arena, kiln_product *product,
                         clkiln_error *error)
{
    kiln_message message = {.kind = KILN_MESSAGE_COMPILE, .unit = *unit, .depth = depth};
    exchange(worker, &message, KILN_MESSAGE_RESULT, timeout, arena);
    *product = message.product;
    return pass_on(&message, error);
}

bool kiln_worker_probe(kiln_worker *worker, const kiln_strings *options, double timeout,
                       kiln_arena *arena, int *warp_size, clkiln_error *error)
{
    kiln_message message = {.kind = KILN_MESSAGE_PROBE, .unit.options = *options};
    exchange(worker, &message, KILN_MESSAGE_RESULT, timeout, arena);
    *warp_size = message.warp_size;
    return pass_on(&message, error);
}

void kiln_worker_preload(kiln_worker *worker, const kiln_strings *options,
                         const kiln_product *product, double timeout, kiln_arena *arena)
{
    kiln_message message = {
        .kind = KILN_MESSAGE_LOAD, .unit.options = *options, .product = *product};
    exchange(worker, &message, KILN_MESSAGE_RESULT, timeout, arena);
}
