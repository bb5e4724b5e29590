#include "compiler/opencl/compile.h"

#include "base/driver_variables.h"
#include "compiler/opencl/answers.h"
#include "os/icd_loader.h"
#include "os/loaded.h"

#include <string.h>

/* The standard has one code for bad source and one for bad options, but Clover and AMD also return
 * those of their own compile and link steps. Intel's GPU driver reports an undefined function as an
 * invalid binary. */
static bool is_about_source(cl_int code)
{
    return code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE ||
           code == CL_LINK_PROGRAM_FAILURE || code == CL_INVALID_BINARY;
}

bool kiln_cl_is_about_options(cl_int code)
{
    return code == CL_INVALID_BUILD_OPTIONS || code == CL_INVALID_COMPILER_OPTIONS ||
           code == CL_INVALID_LINKER_OPTIONS;
}

bool kiln_cl_fail_build(const char *call, cl_int code, const char *options, kiln_bytes log,
                        clkiln_error *error)
{
    /* rusticl has no code of its own for bad options, and names none in its log. */
    const bool blames_options = kiln_cl_is_about_options(code) ||
                                kiln_starts_with(log.data, "Couldn't create Clang invocation");
    kiln_cl_check(code, call, error);
    if (blames_options || is_about_source(code))
        error->status = CLKILN_ERROR_COMPILE;
    if (blames_options)
        kiln_error_append(error, " for \"%s\"", options);
    return false;
}

bool kiln_cl_has_several_devices(cl_context context)
{
    cl_uint count = 0;
    return kiln_cl->clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof count, &count, NULL) !=
               CL_SUCCESS ||
           count > 1;
}

/* A program made from the binary has one device, so the driver answers for the right one. */
static bool list_kernels(const kiln_device *device, void *context, cl_program program,
                         const kiln_unit *unit, kiln_arena *arena, kiln_strings *kernels,
                         clkiln_error *error)
{
    if (!device->quirks->lists_kernels_of_first_device || !context ||
        !kiln_cl_has_several_devices(context))
        return kiln_cl_read_kernel_names(program, arena, kernels, error);
    kiln_artifact built = {0};
    void *alone = NULL;
    const bool ok =
        kiln_cl_read_binary(program, device->native, arena, &built.binary, error) &&
        (!built.binary.size ||
         kiln_cl_load(device, context, kiln_unit_options(arena, unit), &built, &alone, error)) &&
        kiln_cl_read_kernel_names(alone ? alone : program, arena, kernels, error);
    if (alone)
        kiln_cl->clReleaseProgram(alone);
    return ok;
}

/* Oclgrind builds a kernel that calls an undefined function, but then says that there is no such
 * kernel. It names the function only on stderr. */
static bool check_kernels_link(cl_program program, kiln_arena *arena, kiln_artifact *artifact,
                               clkiln_error *error)
{
    for (size_t i = 0; i < artifact->kernels.count; i += 2) {
        const char *name = artifact->kernels.items[i];
        cl_int code = CL_SUCCESS;
        cl_kernel kernel = kiln_cl->clCreateKernel(program, name, &code);
        if (code == CL_INVALID_KERNEL_NAME) {
            const char *cause = kiln_format(arena,
                                            "kernel %s calls an undefined function, or uses "
                                            "something else that the driver lacks",
                                            name);
            artifact->log =
                kiln_bytes_of(kiln_format(arena, "%serror: %s\n", artifact->log.data, cause));
            return kiln_fail(error, CLKILN_ERROR_COMPILE, "%s", cause);
        }
        if (!kiln_cl_check(code, "clCreateKernel", error))
            return false;
        kiln_cl->clReleaseKernel(kernel);
    }
    return true;
}

/* To make a kernel, most drivers load or link code. A verbatim program may be an application's own,
 * whose context callback would hear of a query that fails. */
static bool measure(const kiln_device *device, cl_program program, const kiln_task *task,
                    kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    if (task->needs_resources)
        return kiln_cl_measure(device, program, &task->unit.options, arena, artifact, error);
    if (device->quirks->cpu_kernels_are_free && device->facts.type == CLKILN_DEVICE_CPU &&
        !task->unit.verbatim_options)
        kiln_cl_measure(device, program, &task->unit.options, arena, artifact, NULL);
    return true;
}

bool kiln_cl_read_artifact(const kiln_device *device, void *context, cl_program program,
                           const kiln_task *task, kiln_arena *arena, kiln_artifact *artifact,
                           clkiln_error *error)
{
    const kiln_implementation *driver = device->quirks;
    const bool is_verbatim = task->unit.verbatim_options != NULL;
    if (!list_kernels(device, context, program, &task->unit, arena, &artifact->kernels, error) ||
        (driver->links_at_kernel_creation && !is_verbatim &&
         !check_kernels_link(program, arena, artifact, error)) ||
        (task->outputs != KILN_OUTPUTS_LOG && !artifact->binary.size &&
         !kiln_cl_read_binary(program, device->native, arena, &artifact->binary, error)) ||
        !measure(device, program, task, arena, artifact, error))
        return false;
    /* A kernel that fails to link would reach the application's context callback. Oclgrind's
     * binaries lose nothing, so there no kernel is made. */
    if (is_verbatim && !driver->links_at_kernel_creation && artifact->binary.size &&
        !kiln_cl_record_answers(device, program, artifact->kernels.count / 2, arena,
                                &artifact->answers, error))
        return false;
    /* The layer gives a verbatim binary to the application, so that one stays whole. */
    if (device->facts.type == CLKILN_DEVICE_CPU && !task->unit.verbatim_options &&
        !kiln_variable_value(&device->variables, "POCL_WORK_GROUP_SPECIALIZATION"))
        artifact->binary = kiln_pocl_drop_generic_code(arena, artifact->binary);
    if (driver->has_fast_binary && task->outputs == KILN_OUTPUTS_FAST_BINARY)
        kiln_add_cubin(device, context, program, &task->unit.options, arena, artifact);
    artifact->is_final = !driver->has_fast_binary || task->outputs == KILN_OUTPUTS_FAST_BINARY;
    return kiln_arena_ok(arena, error);
}

static bool read_log(const kiln_device *device, cl_program program, const char *call, cl_int code,
                     kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    cl_int log_code = CL_SUCCESS;
    const kiln_cl_subject build = {.program = program, .device = device->native};
    artifact->log = kiln_bytes_of(kiln_cl_text(arena, build, CL_PROGRAM_BUILD_LOG, &log_code));
    return (code == CL_SUCCESS ||
            kiln_cl_fail_build(call, code, artifact->options, artifact->log, error)) &&
           kiln_cl_check(log_code, "clGetProgramBuildInfo", error);
}

bool kiln_cl_read_log(const kiln_device *device, cl_program program, cl_int code, kiln_arena *arena,
                      kiln_artifact *artifact, clkiln_error *error)
{
    return read_log(device, program, "clBuildProgram", code, arena, artifact, error);
}

/* Under `clkiln run`, the layer would cache this program a second time. */
static void hide_from_layer(cl_program program)
{
    const kiln_function leave_alone =
        kiln_loaded_function(kiln_layer_file_name, "clkiln_private_leave_alone");
    if (leave_alone)
        ((void (*)(cl_program))leave_alone)(program);
}

/* Returns NULL on failure. */
static cl_program create_program(const kiln_device *device, void *context, const kiln_unit *unit,
                                 clkiln_error *error)
{
    cl_program made = kiln_cl_create_program(device, context, unit, error);
    if (made)
        hide_from_layer(made);
    return made;
}

cl_program kiln_cl_compile_object(const kiln_device *device, void *context, const kiln_unit *unit,
                                  kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    cl_device_id id = device->native;
    cl_program made = create_program(device, context, unit, error);
    if (!made)
        return NULL;
    kiln_cl_lock(device, KILN_SERIAL_BUILDS);
    const cl_int code =
        kiln_cl->clCompileProgram(made, 1, &id, artifact->options, 0, NULL, NULL, NULL, NULL);
    kiln_cl_unlock(device, KILN_SERIAL_BUILDS);
    if (read_log(device, made, "clCompileProgram", code, arena, artifact, error))
        return made;
    kiln_cl->clReleaseProgram(made);
    return NULL;
}

/* If the driver gives no binary of an object, the link compiles the unit again. */
static bool make_object(const kiln_device *device, void *context, const kiln_task *task,
                        kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    cl_program made = kiln_cl_compile_object(device, context, &task->unit, arena, artifact, error);
    if (!made)
        return false;
    if (!kiln_cl_read_binary(made, device->native, arena, &artifact->binary, NULL))
        artifact->binary = (kiln_bytes){0};
    kiln_cl->clReleaseProgram(made);
    artifact->is_final = true;
    return kiln_arena_ok(arena, error);
}

static bool compile_in(const kiln_device *device, void *context, const kiln_task *task,
                       kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    cl_device_id id = device->native;
    cl_program made = create_program(device, context, &task->unit, error);
    if (!made)
        return false;
    const cl_int code =
        kiln_cl_build(device, made, &(kiln_cl_devices){&id, 1, 1}, artifact->options);
    /* Only a built program is asked for more: rusticl aborts when asked for a missing binary. */
    const bool ok = kiln_cl_read_log(device, made, code, arena, artifact, error) &&
                    kiln_cl_read_artifact(device, context, made, task, arena, artifact, error);
    if (ok)
        artifact->program = made;
    else
        kiln_cl->clReleaseProgram(made);
    return ok;
}

static void drop_program(kiln_artifact *artifact)
{
    if (artifact->program)
        kiln_cl->clReleaseProgram(artifact->program);
    artifact->program = NULL;
}

bool kiln_cl_run(kiln_cl_step *step, const kiln_device *device, void *context,
                 const kiln_task *task, kiln_arena *arena, kiln_artifact *artifact,
                 clkiln_error *error)
{
    const bool needs_lone_device =
        task->outputs != KILN_OUTPUTS_LOG && device->quirks->binary_needs_lone_device;
    if (context && !(needs_lone_device && kiln_cl_has_several_devices(context))) {
        kiln_cl_lock(device, KILN_SERIAL_PROGRAMS);
        const bool ok = step(device, context, task, arena, artifact, error);
        /* The caller then makes a program from the binary. */
        if (artifact->program && artifact->binary.size &&
            kiln_cl_binary_spoils(device, artifact->program))
            drop_program(artifact);
        kiln_cl_unlock(device, KILN_SERIAL_PROGRAMS);
        return ok;
    }
    cl_context own = kiln_cl_make_context(device->native, error);
    if (!own)
        return false;
    const bool ok = step(device, own, task, arena, artifact, error);
    drop_program(artifact);
    kiln_cl->clReleaseContext(own);
    return ok;
}

/* Only a directory with a blank follows -I as a word of its own. PoCL would pass over it in
 * silence, and might find another header. */
static bool check_include_dirs(const kiln_device *device, const kiln_unit *unit,
                               clkiln_error *error)
{
    if (device->facts.implementation != CLKILN_IMPLEMENTATION_POCL ||
        !(unit->flags & KILN_UNIT_UNCACHEABLE))
        return true;
    for (size_t i = 1; i < unit->options.count; i++)
        if (strcmp(unit->options.items[i - 1], "-I") == 0)
            return kiln_fail(
                error, CLKILN_ERROR_UNSUPPORTED,
                "this build is uncacheable, so PoCL must search %s itself, but it takes "
                "no directory with a blank; rename that",
                unit->options.items[i]);
    return true;
}

bool kiln_cl_compile(const kiln_device *device, void *context, const kiln_task *task,
                     kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    return check_include_dirs(device, &task->unit, error) &&
           kiln_cl_run(task->unit.flags & KILN_UNIT_OBJECT ? make_object : compile_in, device,
                       context, task, arena, artifact, error);
}

const char kiln_warp_probe_source[] = "__kernel void clkiln_warp_probe(__global int *out)\n"
                                      "{ out[get_global_id(0)] = (int)get_local_id(0); }\n";

static bool read_preferred_multiple(const kiln_device *device, cl_program program, int *multiple,
                                    clkiln_error *error)
{
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = kiln_cl->clCreateKernel(program, "clkiln_warp_probe", &code);
    if (!kiln_cl_check(code, "clCreateKernel", error))
        return false;
    size_t value = 0;
    code = kiln_cl->clGetKernelWorkGroupInfo(kernel, device->native,
                                             CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                             sizeof value, &value, NULL);
    kiln_cl->clReleaseKernel(kernel);
    *multiple = value ? (int)value : 1;
    return kiln_cl_check(code, "clGetKernelWorkGroupInfo", error);
}

bool kiln_cl_probe(const kiln_device *device, void *context, const kiln_task *task,
                   kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    kiln_task trivial = *task;
    trivial.unit.source = kiln_bytes_of(kiln_warp_probe_source);
    artifact->kind = KILN_ARTIFACT_WARP_SIZE;
    kiln_cl_lock(device, KILN_SERIAL_PROGRAMS);
    const bool ok = compile_in(device, context, &trivial, arena, artifact, error) &&
                    read_preferred_multiple(device, artifact->program, &artifact->warp_size, error);
    drop_program(artifact);
    kiln_cl_unlock(device, KILN_SERIAL_PROGRAMS);
    return ok;
}
