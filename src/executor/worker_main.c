/* clkiln-worker compiles for the process that started it. */
#include "device/variables.h"
#include "executor/executor.h"
#include "executor/protocol.h"
#include "os/environment.h"
#include "os/path.h"
#include "os/supervisor.h"
#include "runtime/runtime.h"
#include "source/stage.h"

typedef struct server {
    kiln_arena arena;
    kiln_environment environment;
    kiln_device device;
    clkiln_target target;
    bool is_open;
} server;

/* The host may have changed its environment since it loaded the driver. */
static bool is_hosts_device(server *state, const kiln_strings *hosts_identity, clkiln_error *error)
{
    const clkiln_facts *facts = &state->device.facts;
    const kiln_strings ours = kiln_compiler_identity(facts, &state->device.identity, &state->arena);
    const kiln_strings theirs = kiln_compiler_identity(facts, hosts_identity, &state->arena);
    return kiln_arena_ok(&state->arena, error) &&
           (kiln_strings_equal(&ours, &theirs) ||
            kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                      "it finds another device or driver than this process has"));
}

static bool open_device(server *state, const kiln_message *order, clkiln_error *error)
{
    if (order->is_idle)
        kiln_run_only_when_idle();
    /* A bad CLKILN_ variable that the host's own prefix hides is not the worker's to report. */
    kiln_environment_read(&state->environment, &state->arena, NULL, 0, NULL);
    const kiln_runtime *runtime = kiln_runtime_for(order->backend, error);
    void *driver = runtime ? runtime->start(&state->environment, error) : NULL;
    return driver && runtime->reopen(driver, order->address, &state->target, error) &&
           kiln_device_open(&state->device, runtime, driver, state->target, &state->environment,
                            error) &&
           is_hosts_device(state, &order->identity, error);
}

static void set_variables(const kiln_compiler *compiler, const kiln_unit *unit)
{
    for (const char *const *name = compiler->switched_off; name && *name; name++)
        kiln_set_variable(*name, "0");
    if (unit->flags & KILN_UNIT_WRITES_FILES)
        kiln_set_variable(kiln_temporary_variable, unit->stage);
}

static void carry_out(const server *state, const kiln_task *task, kiln_arena *arena,
                      kiln_message *answer)
{
    const kiln_device *device = &state->device;
    /* What the compiler prints before a crash should be about this program alone. */
    kiln_forget_output();
    set_variables(device->compiler, task->parts.count ? &task->parts.items->unit : &task->unit);
    /* Drivers search the working directory, so it must be the one that the snapshot examined. */
    if (*task->unit.directory && !kiln_enter_directory(task->unit.directory) &&
        (task->unit.verbatim_options || !kiln_enter_directory("/")))
        kiln_fail_errno(&answer->error, CLKILN_ERROR_SYSTEM, "cannot enter a directory");
    else
        kiln_execute(device, state->target.context, task, arena, &answer->artifact, &answer->error);
    if (answer->artifact.program)
        device->runtime->release(device, state->target.context, answer->artifact.program);
    kiln_release_directory();
}

/* Returns whether the host sent a message of that kind, and got its answer. */
static bool serve_one(server *state, kiln_descriptor channel, kiln_message_kind kind,
                      kiln_arena *arena)
{
    kiln_message order;
    kiln_message answer = {.kind = KILN_MESSAGE_RESULT};
    if (!kiln_message_receive(channel, &order, (kiln_interrupt){0}, arena) || order.kind != kind)
        return false;
    if (kind == KILN_MESSAGE_OPEN)
        state->is_open = open_device(state, &order, &answer.error);
    else
        carry_out(state, &order.task, arena, &answer);
    return kiln_message_send(channel, &answer, (kiln_interrupt){0}, arena);
}

/* Answers the host until it goes. */
static int serve(kiln_descriptor channel)
{
    static server state;
    if (!serve_one(&state, channel, KILN_MESSAGE_OPEN, &state.arena))
        return 1;
    for (bool goes_on = state.is_open; goes_on;) {
        kiln_arena arena = {0};
        goes_on = serve_one(&state, channel, KILN_MESSAGE_TASK, &arena);
        kiln_arena_free(&arena);
    }
    return 0;
}

static void report_death(kiln_descriptor channel, const char *how, const char *output)
{
    kiln_message message = {.kind = KILN_MESSAGE_DIED, .artifact.log = kiln_bytes_of(output)};
    kiln_fail(&message.error, CLKILN_ERROR_CRASH, "the compiler crashed: %s", how);
    kiln_message_send(channel, &message, (kiln_interrupt){0}, &(kiln_arena){0});
}

/* A compiler that was killed could not clear up after itself. */
static int supervise(void)
{
    const bool has_run = kiln_supervise(serve, report_death);
    kiln_arena arena = {0};
    kiln_environment environment;
    kiln_environment_read(&environment, &arena, NULL, 0, NULL);
    kiln_workshop_sweep(&environment);
    kiln_arena_free(&arena);
    return has_run ? 0 : 1;
}

int main(void)
{
    if (kiln_has_host())
        return supervise();
    fputs("clkiln-worker is started by the clkiln library; run clkiln instead\n", stderr);
    return 2;
}
