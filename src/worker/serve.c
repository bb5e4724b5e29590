#include "worker/serve.h"

#include "worker/protocol.h"

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

typedef struct server {
    kiln_arena arena;
    kiln_environment environment;
    kiln_device device;
    clkiln_target target;
} server;

/* The host may have changed its environment since it loaded the driver. */
static bool is_same_device(const kiln_strings *ours, const kiln_strings *hosts, clkiln_error *error)
{
    return kiln_identities_equal(ours, hosts) ||
           kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                     "it finds another device or driver than this process has");
}

static bool open_device(server *state, const kiln_message *order, clkiln_error *error)
{
    if (order->is_idle)
        sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
    /* A bad CLKILN_ variable that the host's own prefix hides is none of our business. */
    kiln_environment_read(&state->environment, &state->arena, NULL, NULL);
    const kiln_backend *backend = kiln_backend_for(order->backend, error);
    void *driver = backend ? backend->start(&state->environment, error) : NULL;
    return driver && backend->reopen(driver, order->address, &state->target, error) &&
           kiln_device_open(&state->device, backend, driver, state->target, &state->environment,
                            error) &&
           is_same_device(&state->device.identity, &order->identity, error);
}

static void carry_out(const server *state, const kiln_message *order, kiln_arena *arena,
                      kiln_message *answer)
{
    const kiln_device *device = &state->device;
    void *context = state->target.context;
    void *program = NULL;
    /* What the compiler says before a crash should be about this program alone. */
    if (ftruncate(STDERR_FILENO, 0) == 0)
        lseek(STDERR_FILENO, 0, SEEK_SET);
    /* Drivers search the working directory, so it must be the one that the snapshot examined. */
    if (order->kind == KILN_MESSAGE_COMPILE && chdir(order->unit.directory) != 0 && chdir("/") != 0)
        kiln_fail_errno(&answer->error, CLKILN_ERROR_SYSTEM, "cannot enter a directory");
    else if (order->kind == KILN_MESSAGE_COMPILE)
        device->backend->compile(device, context, &order->unit, order->depth, arena,
                                 &answer->product, NULL, &answer->error);
    else if (order->kind == KILN_MESSAGE_PROBE)
        device->backend->probe_warp(device, context, &order->unit.options, &answer->warp_size,
                                    &answer->error);
    else if (device->backend->load(device, context, &order->unit.options, &order->product, &program,
                                   &answer->error))
        device->backend->release(device, context, program);
}

static bool serve_one(const server *state, int socket)
{
    kiln_arena arena = {0};
    kiln_message order;
    kiln_message answer = {.kind = KILN_MESSAGE_RESULT};
    bool ok = kiln_message_receive(socket, &order, (kiln_patience){0}, &arena) &&
              (order.kind == KILN_MESSAGE_COMPILE || order.kind == KILN_MESSAGE_LOAD ||
               order.kind == KILN_MESSAGE_PROBE);
    if (ok) {
        carry_out(state, &order, &arena, &answer);
        ok = kiln_message_send(socket, &answer, (kiln_patience){0}, &arena);
    }
    kiln_arena_free(&arena);
    return ok;
}

int kiln_serve(int socket)
{
    static server state;
    kiln_message order;
    fcntl(socket, F_SETFD, FD_CLOEXEC);
    if (!kiln_message_receive(socket, &order, (kiln_patience){0}, &state.arena) ||
        order.kind != KILN_MESSAGE_OPEN)
        return 1;
    kiln_message answer = {0};
    answer.kind =
        open_device(&state, &order, &answer.error) ? KILN_MESSAGE_READY : KILN_MESSAGE_REFUSED;
    bool goes_on = kiln_message_send(socket, &answer, (kiln_patience){0}, &state.arena) &&
                   answer.kind == KILN_MESSAGE_READY;
    while (goes_on)
        goes_on = serve_one(&state, socket);
    return 0;
}
