#include "compiler/opencl/link.h"

#include "compiler/symbols/faults.h"

#include <string.h>

typedef struct linking {
    const kiln_device *device;
    cl_context context;
    const kiln_task *task;
    kiln_arena *arena;
    kiln_artifact *artifact;
    clkiln_error *error;

    /* These have an item for each part. */
    cl_program *inputs;
    kiln_artifact *objects;

    bool has_loaded_input;
    kiln_symbol_faults faults;
    const char *options;   /* of the last try */
    bool has_lost_options; /* the driver has refused some that the standard allows */
    cl_program linked;     /* even a link that fails may give one */
} linking;

static void release(cl_program *program)
{
    if (*program)
        kiln_cl->clReleaseProgram(*program);
    *program = NULL;
}

/* Returns NULL if there is no binary, or if the driver refuses it. */
static cl_program load_object(const linking *state, kiln_bytes binary)
{
    cl_device_id id = state->device->native;
    const unsigned char *data = (const unsigned char *)binary.data;
    return binary.size ? kiln_cl->clCreateProgramWithBinary(state->context, 1, &id, &binary.size,
                                                            &data, NULL, NULL)
                       : NULL;
}

/* The part has compiled before, so its log is known unless it fails now. */
static bool compile_part(linking *state, size_t index)
{
    const kiln_device *device = state->device;
    const kiln_unit *unit = &state->task->parts.items[index].unit;
    kiln_artifact made = {.options = kiln_unit_options(state->arena, unit)};
    release(&state->inputs[index]);
    if (!kiln_arena_ok(state->arena, state->error))
        return false;
    state->inputs[index] =
        kiln_cl_compile_object(device, state->context, unit, state->arena, &made, state->error);
    if (!state->inputs[index]) {
        state->artifact->log = made.log;
        return false;
    }
    /* The binary is only for its symbols. */
    if (!(device->quirks->binary_needs_lone_device &&
          kiln_cl_has_several_devices(state->context)) &&
        kiln_cl_read_binary(state->inputs[index], device->native, state->arena, &made.binary, NULL))
        state->objects[index].binary = made.binary;
    return true;
}

static bool gather_inputs(linking *state)
{
    for (size_t i = 0; i < state->task->parts.count; i++) {
        state->objects[i] = state->task->parts.items[i].object;
        state->inputs[i] = load_object(state, state->objects[i].binary);
        state->has_loaded_input |= state->inputs[i] != NULL;
        if (!state->inputs[i] && !compile_part(state, i))
            return false;
    }
    return true;
}

static void put_before_log(linking *state, const char *lines)
{
    kiln_bytes *log = &state->artifact->log;
    *log = kiln_bytes_of(kiln_format(state->arena, "%s%s", lines, log->size ? log->data : ""));
}

static bool mixes_spirv_and_text(const kiln_task *task)
{
    size_t modules = 0;
    for (size_t i = 0; i < task->parts.count; i++)
        modules += kiln_unit_is_spirv(&task->parts.items[i].unit);
    return modules && modules < task->parts.count;
}

/* This comes before the link, as Oclgrind ends the process over a symbol with two definitions. */
static bool check_symbols(linking *state)
{
    state->faults = kiln_find_symbol_faults(state->objects, state->task->parts.count, state->arena);
    if (!kiln_arena_ok(state->arena, state->error) || !*state->faults.certain)
        return !state->arena->failed;
    if (state->faults.has_wrong_call && mixes_spirv_and_text(state->task))
        put_before_log(state, "note: a driver may pass pointers, vectors and structs in one way in "
                              "SPIR-V and in another in text; then give both parts in one form\n");
    put_before_log(state, state->faults.certain);
    return kiln_fail(state->error, CLKILN_ERROR_COMPILE, "the parts cannot be linked");
}

static void CL_CALLBACK read_log(cl_program program, void *user)
{
    linking *state = user;
    const kiln_cl_subject build = {.program = program, .device = state->device->native};
    if (program)
        state->artifact->log =
            kiln_bytes_of(kiln_cl_text(state->arena, build, CL_PROGRAM_BUILD_LOG, NULL));
}

static cl_int link_with(linking *state, const char *options)
{
    const kiln_device *device = state->device;
    const bool needs_callback = device->quirks->link_log_needs_callback;
    cl_device_id id = device->native;
    cl_int code = CL_SUCCESS;
    release(&state->linked);
    state->options = options;
    state->artifact->log = kiln_bytes_of("");
    kiln_cl_lock(device, KILN_SERIAL_BUILDS);
    /* PoCL keeps argument info for NULL options, but not for empty ones. */
    state->linked = kiln_cl->clLinkProgram(
        state->context, 1, &id, *options ? options : NULL, (cl_uint)state->task->parts.count,
        state->inputs, needs_callback ? read_log : NULL, needs_callback ? state : NULL, &code);
    kiln_cl_unlock(device, KILN_SERIAL_BUILDS);
    read_log(state->linked, state);
    return code;
}

static const char *standard_link_options(const kiln_strings *options, kiln_arena *arena)
{
    static const char standard[] =
        "-cl-denorms-are-zero -cl-no-signed-zeros -cl-unsafe-math-optimizations "
        "-cl-finite-math-only -cl-fast-relaxed-math -cl-no-subgroup-ifp";
    kiln_strings kept = {0};
    for (size_t i = 0; i < options->count; i++)
        if (kiln_has_word(standard, options->items[i]))
            kiln_strings_add(arena, &kept, options->items[i]);
    return kiln_strings_join(arena, &kept, " ");
}

/* With as many of the options as the driver takes. */
static cl_int link_inputs(linking *state)
{
    const char *standard = standard_link_options(&state->task->unit.options, state->arena);
    cl_int code = CL_INVALID_LINKER_OPTIONS;
    if (state->device->quirks->link_takes_all_options)
        code = link_with(state, state->artifact->options);
    if (kiln_cl_is_about_options(code))
        code = link_with(state, standard);
    state->has_lost_options = kiln_cl_is_about_options(code) && *standard;
    return state->has_lost_options ? link_with(state, "") : code;
}

static bool link_or_compile_again(linking *state)
{
    cl_int code = link_inputs(state);
    /* A driver may load objects which its linker then refuses. */
    if (code != CL_SUCCESS && state->has_loaded_input && !*state->faults.likely) {
        for (size_t i = 0; i < state->task->parts.count; i++)
            if (!compile_part(state, i))
                return false;
        code = link_inputs(state);
    }
    return code == CL_SUCCESS || kiln_cl_fail_build("clLinkProgram", code, state->options,
                                                    state->artifact->log, state->error);
}

/* Some linked programs are right only when they are made from their binary, as on a hit. PoCL's
 * linker refuses math options, so its program would not flush denormals. */
static bool remake_if_spoilt(linking *state)
{
    const kiln_device *device = state->device;
    if (!state->has_lost_options && !device->quirks->link_spoils_printf)
        return true;
    kiln_artifact *artifact = state->artifact;
    kiln_bytes *binary = &artifact->binary;
    if (!kiln_cl_read_binary(state->linked, device->native, state->arena, binary, state->error))
        return false;
    if (!binary->size || (!state->has_lost_options &&
                          !kiln_find_text(binary->data, binary->data + binary->size, "printf")))
        return true;
    void *loaded = NULL;
    release(&state->linked);
    const bool ok =
        kiln_cl_load(device, state->context, artifact->options, artifact, &loaded, state->error);
    state->linked = loaded;
    return ok;
}

/* NVIDIA's linker says nothing of them. */
static void name_undefined_symbols(linking *state)
{
    put_before_log(state, state->faults.likely);
    const char *log = state->artifact->log.data;
    if (!log[strspn(log, " \n")])
        put_before_log(state, state->faults.possible);
}

static bool link_in(const kiln_device *device, void *context, const kiln_task *task,
                    kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    linking state = {device, context, task, arena, artifact, error, .faults = {"", "", false, ""}};
    state.inputs = kiln_new(arena, task->parts.count, sizeof *state.inputs);
    state.objects = kiln_new(arena, task->parts.count, sizeof *state.objects);
    if (!kiln_arena_ok(arena, error))
        return false;
    const bool ok =
        gather_inputs(&state) && check_symbols(&state) && link_or_compile_again(&state) &&
        remake_if_spoilt(&state) &&
        kiln_cl_read_artifact(device, context, state.linked, task, arena, artifact, error);
    if (!ok && error->status == CLKILN_ERROR_COMPILE)
        name_undefined_symbols(&state);
    if (!ok)
        release(&state.linked);
    for (size_t i = 0; i < task->parts.count; i++)
        release(&state.inputs[i]);
    artifact->program = state.linked;
    return ok;
}

bool kiln_cl_link(const kiln_device *device, void *context, const kiln_task *task,
                  kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    return kiln_cl_run(link_in, device, context, task, arena, artifact, error);
}
