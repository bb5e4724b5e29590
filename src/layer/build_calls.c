/* Building, compiling and linking, with the error codes and callbacks of the driver. */
#include "layer/build.h"
#include "layer/calls.h"

#include <stdlib.h>

typedef void(CL_CALLBACK *notify_fn)(cl_program program, void *user);

/* The arguments of clBuildProgram() or clCompileProgram(). */
typedef struct arguments {
    cl_program program;
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    notify_fn notify;
    void *user;
    bool only_compiles;
    cl_uint header_count;
    const cl_program *headers;
    const char **header_names;
} arguments;

/* Given a callback, a driver may go on building after it has returned. Then the call belongs to the
 * caller and to the callback, and the first that sees the build's end concludes it. */
typedef struct call {
    arguments given;
    kiln_hold hold;
    kiln_layer_build build;
    atomic_int owners;
    atomic_bool is_concluded;
    bool owes_notice;
} call;

static _Thread_local call *call_in_driver;

static cl_int ask_driver(arguments given)
{
    if (given.only_compiles)
        return kiln_cl->clCompileProgram(given.program, given.device_count, given.devices,
                                         given.options, given.header_count, given.headers,
                                         given.header_names, given.notify, given.user);
    return kiln_cl->clBuildProgram(given.program, given.device_count, given.devices, given.options,
                                   given.notify, given.user);
}

static bool has_status(const call *state, cl_build_status wanted)
{
    for (size_t i = 0; i < state->build.devices.count; i++) {
        cl_build_status status = CL_BUILD_NONE;
        kiln_cl->clGetProgramBuildInfo(state->given.program, state->build.devices.items[i],
                                       CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
        if (status == wanted)
            return true;
    }
    return false;
}

static void conclude(call *state, cl_int code)
{
    if (atomic_exchange(&state->is_concluded, true))
        return;
    if (code == CL_SUCCESS && state->given.notify && has_status(state, CL_BUILD_ERROR))
        code = CL_BUILD_PROGRAM_FAILURE;
    kiln_layer_build_store(&state->build, code);
}

/* The owners may still be reading the build until the last is done. */
static void disown(call *state, int count)
{
    if (atomic_fetch_sub(&state->owners, count) != count)
        return;
    kiln_layer_build_finish(&state->build);
    kiln_let_go(state->hold);
    free(state);
}

/* The application's callback may build again or exit, so it has to wait until no lock is held. */
static void CL_CALLBACK on_built(cl_program program, void *user)
{
    call *state = user;
    if (state == call_in_driver) {
        state->owes_notice = true;
        return;
    }
    const arguments given = state->given;
    conclude(state, CL_SUCCESS);
    disown(state, 1);
    given.notify(program, given.user);
}

static _Thread_local bool was_notified;

static void CL_CALLBACK note_notice(cl_program program, void *user)
{
    (void)program, (void)user;
    was_notified = true;
}

/* Most drivers refuse to build a program that has kernels, and some call back even so. The loaded
 * one has them, so the driver is asked about that, with the options that it has anyway. */
static bool kernels_forbid(kiln_hold hold, arguments given, bool *owes_notice)
{
    if (!kiln_may_have_kernels(hold) ||
        (given.only_compiles && hold.loaded->driver->compiles_despite_kernels))
        return false;
    was_notified = false;
    const cl_int code =
        ask_driver((arguments){hold.loaded->entry.handle, .options = hold.loaded->options,
                               .notify = given.notify ? note_notice : NULL});
    *owes_notice = code == CL_INVALID_OPERATION && was_notified;
    return code == CL_INVALID_OPERATION;
}

/* Hands the program back to the driver. A build that fails, or leaves out a device, keeps parts of
 * the one before. So if that was a hit, the driver has to make it first. */
static void hand_back(kiln_hold hold)
{
    atomic_fetch_add(&hold.tracked->driver_builds, hold.loaded ? 2 : 1);
    if (hold.loaded)
        ask_driver((arguments){hold.tracked->entry.handle, .options = hold.loaded->options});
    kiln_set_loaded(hold.tracked, NULL);
}

static cl_int build_in_driver(call *state, bool *owes_notice)
{
    const arguments given = state->given;
    arguments passed = given;
    passed.options = state->build.options;
    passed.notify = given.notify ? on_built : NULL;
    passed.user = given.notify ? state : NULL;
    hand_back(state->hold);
    call *outer = call_in_driver;
    call_in_driver = state;
    const cl_int code = ask_driver(passed);
    call_in_driver = outer;
    *owes_notice = state->owes_notice;
    const bool awaits_notice = given.notify && !*owes_notice && code == CL_SUCCESS;
    if (!awaits_notice || !has_status(state, CL_BUILD_IN_PROGRESS))
        conclude(state, code);
    disown(state, awaits_notice ? 1 : 2);
    return code;
}

static const char *why_not_served(const call *state)
{
    if (state->given.only_compiles)
        return "it is compiled and linked in two steps";
    return state->hold.loaded && state->hold.loaded->driver->rebuild_adds_kernels
               ? "on this driver a program's second build depends on its first"
               : NULL;
}

static cl_int serve(call *state, bool *owes_notice)
{
    const arguments *given = &state->given;
    const kiln_cl_devices devices = {(cl_device_id *)given->devices, given->device_count, 0};
    kiln_layer_build_plan(&state->build, &devices, given->options, why_not_served(state));
    if (!kiln_layer_build_load(&state->build))
        return build_in_driver(state, owes_notice);
    *owes_notice = given->notify != NULL;
    disown(state, 2);
    return CL_SUCCESS;
}

static bool is_malformed(arguments given)
{
    return !given.device_count != !given.devices || (given.user && !given.notify);
}

/* The driver gets the call untouched. */
static cl_int pass_on(arguments given, kiln_hold hold)
{
    if (hold.tracked && !is_malformed(given))
        hand_back(hold);
    kiln_let_go(hold);
    return ask_driver(given);
}

static cl_int build_or_compile(arguments given)
{
    const kiln_hold hold = kiln_hold_program(given.program);
    if (!hold.tracked || is_malformed(given))
        return pass_on(given, hold);
    bool owes_notice = false;
    if (kernels_forbid(hold, given, &owes_notice)) {
        kiln_let_go(hold);
        if (owes_notice)
            given.notify(given.program, given.user);
        return CL_INVALID_OPERATION;
    }
    call *state = calloc(1, sizeof *state);
    if (!state)
        return pass_on(given, hold);
    *state = (call){.given = given, .hold = hold, .build.tracked = hold.tracked, .owners = 2};
    const cl_int code = serve(state, &owes_notice);
    if (owes_notice)
        given.notify(given.program, given.user);
    return code;
}

static cl_int CL_API_CALL build(cl_program program, cl_uint device_count,
                                const cl_device_id *devices, const char *options, notify_fn notify,
                                void *user)
{
    return build_or_compile(
        (arguments){program, device_count, devices, options, notify, .user = user});
}

static cl_int CL_API_CALL compile(cl_program program, cl_uint device_count,
                                  const cl_device_id *devices, const char *options,
                                  cl_uint header_count, const cl_program *headers,
                                  const char **header_names, notify_fn notify, void *user)
{
    return build_or_compile((arguments){program, device_count, devices, options, notify, user, true,
                                        header_count, headers, header_names});
}

/* An input that is built already must look so to the driver. */
static cl_program CL_API_CALL link_programs(cl_context context, cl_uint device_count,
                                            const cl_device_id *devices, const char *options,
                                            cl_uint count, const cl_program *inputs,
                                            notify_fn notify, void *user, cl_int *code)
{
    kiln_arena arena = {0};
    cl_program *built = inputs ? kiln_new(&arena, count, sizeof *built) : NULL;
    kiln_hold *holds = built ? kiln_new(&arena, count, sizeof *holds) : NULL;
    for (cl_uint i = 0; holds && i < count; i++) {
        holds[i] = kiln_hold_program(inputs[i]);
        built[i] = kiln_built_handle(holds[i], inputs[i]);
    }
    cl_program linked = kiln_cl->clLinkProgram(context, device_count, devices, options, count,
                                               holds ? built : inputs, notify, user, code);
    for (cl_uint i = 0; holds && i < count; i++)
        kiln_let_go(holds[i]);
    kiln_arena_free(&arena);
    return linked;
}

void kiln_fill_build_calls(cl_icd_dispatch *table)
{
    table->clBuildProgram = build;
    table->clCompileProgram = compile;
    table->clLinkProgram = link_programs;
}
