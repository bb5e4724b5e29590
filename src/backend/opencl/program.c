/* Compiling and loading OpenCL programs. */
#include "backend/opencl/opencl.h"

#include "backend/opencl/cubin.h"
#include "device/vendors.h"
#include "source/options.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The driver state is a lock. Most drivers compile under one of their own, and Intel's has crashed
 * when two threads built at once. */
static void *start(const kiln_environment *environment, clkiln_error *error)
{
    (void)environment;
    pthread_mutex_t *lock = malloc(sizeof(pthread_mutex_t));
    if (lock)
        pthread_mutex_init(lock, NULL);
    else
        kiln_fail_memory(error);
    return lock;
}

static void stop(void *driver)
{
    pthread_mutex_destroy(driver);
    free(driver);
}

static bool bind(void *driver, clkiln_target *target, clkiln_error *error)
{
    (void)driver;
    target->arch = NULL;
    return target->device || kiln_fail(error, CLKILN_ERROR_INPUT, "the cl_device_id is NULL");
}

static void release(const kiln_device *device, void *context, void *program)
{
    (void)device;
    (void)context;
    if (program)
        clReleaseProgram(program);
}

static cl_int build(const kiln_device *device, cl_program program, const char *options)
{
    const bool takes_turns = !kiln_implementations[device->facts.implementation].builds_in_parallel;
    cl_device_id id = device->native;
    if (takes_turns)
        pthread_mutex_lock(device->driver);
    const cl_int code = clBuildProgram(program, 1, &id, options, NULL, NULL);
    if (takes_turns)
        pthread_mutex_unlock(device->driver);
    return code;
}

/* The standard has one code for each, but Clover and AMD also pass on those of their own compile
 * and link steps. Intel's GPU driver blames the binary that it made for an undefined function. */
static bool is_about_source(cl_int code)
{
    return code == CL_BUILD_PROGRAM_FAILURE || code == CL_COMPILE_PROGRAM_FAILURE ||
           code == CL_LINK_PROGRAM_FAILURE || code == CL_INVALID_BINARY;
}

static bool is_about_options(cl_int code)
{
    return code == CL_INVALID_BUILD_OPTIONS || code == CL_INVALID_COMPILER_OPTIONS ||
           code == CL_INVALID_LINKER_OPTIONS;
}

static bool fail_build(cl_int code, const char *options, kiln_bytes log, clkiln_error *error)
{
    /* rusticl has no code of its own for bad options, and names none in its log. */
    const bool blames_options =
        is_about_options(code) ||
        (log.size && kiln_starts_with(log.data, "Couldn't create Clang invocation"));
    kiln_cl_check(code, "clBuildProgram", error);
    if (blames_options || is_about_source(code))
        error->status = CLKILN_ERROR_COMPILE;
    const size_t used = strlen(error->message);
    if (blames_options)
        snprintf(error->message + used, sizeof error->message - used, " for \"%s\"", options);
    return false;
}

static bool has_several_devices(cl_context context)
{
    cl_uint count = 0;
    return clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof count, &count, NULL) !=
               CL_SUCCESS ||
           count > 1;
}

static bool load_binary(const kiln_device *device, void *context, const char *options,
                        kiln_bytes binary, void **program, clkiln_error *error)
{
    cl_device_id id = device->native;
    const unsigned char *data = (const unsigned char *)binary.data;
    cl_int code = CL_SUCCESS;
    cl_program made = clCreateProgramWithBinary(context, 1, &id, &binary.size, &data, NULL, &code);
    if (!kiln_cl_check(code, "clCreateProgramWithBinary", error))
        return false;
    if (!kiln_cl_check(build(device, made, options), "clBuildProgram", error)) {
        clReleaseProgram(made);
        return false;
    }
    *program = made;
    return true;
}

/* A program made from the binary has one device, so the driver answers for the right one. */
static bool list_kernels(const kiln_device *device, void *context, cl_program program,
                         const kiln_unit *unit, kiln_arena *arena, kiln_strings *kernels,
                         clkiln_error *error)
{
    if (!kiln_implementations[device->facts.implementation].lists_kernels_of_first_device ||
        !has_several_devices(context))
        return kiln_cl_read_kernel_names(program, arena, kernels, error);
    const char *options = kiln_cl_load_options(device, &unit->options, arena);
    kiln_bytes binary = {0};
    void *alone = NULL;
    const bool ok =
        kiln_cl_read_binary(program, device->native, arena, &binary, error) &&
        (!binary.size || load_binary(device, context, options, binary, &alone, error)) &&
        kiln_cl_read_kernel_names(alone ? alone : program, arena, kernels, error);
    release(device, context, alone);
    return ok;
}

/* Oclgrind then denies that the kernel exists, and names the function on stderr alone. */
static bool check_kernels_link(cl_program program, kiln_arena *arena, kiln_product *product,
                               clkiln_error *error)
{
    for (size_t i = 0; i < product->kernels.count; i += 2) {
        const char *name = product->kernels.items[i];
        cl_int code = CL_SUCCESS;
        cl_kernel kernel = clCreateKernel(program, name, &code);
        if (code == CL_INVALID_KERNEL_NAME) {
            const char *cause = kiln_format(arena,
                                            "kernel %s calls an undefined function, or uses "
                                            "something else that the driver lacks",
                                            name);
            product->log = kiln_bytes_of(kiln_format(
                arena, "%serror: %s\n", product->log.size ? product->log.data : "", cause));
            return kiln_fail(error, CLKILN_ERROR_COMPILE, "%s", cause);
        }
        if (!kiln_cl_check(code, "clCreateKernel", error))
            return false;
        clReleaseKernel(kernel);
    }
    return true;
}

static bool read_product(const kiln_device *device, void *context, cl_program program,
                         const kiln_unit *unit, kiln_depth depth, kiln_arena *arena,
                         kiln_product *product, clkiln_error *error)
{
    const kiln_implementation *driver = &kiln_implementations[device->facts.implementation];
    if (!list_kernels(device, context, program, unit, arena, &product->kernels, error) ||
        (driver->links_at_kernel_creation && !check_kernels_link(program, arena, product, error)) ||
        (depth != KILN_DEPTH_PROGRAM &&
         !kiln_cl_read_binary(program, device->native, arena, &product->binary, error)))
        return false;
    const bool can_improve = driver->has_fast_binary;
    if (can_improve && depth == KILN_DEPTH_FINAL)
        kiln_add_cubin(device, context, program, &unit->options, arena, product);
    product->is_final = !can_improve || depth == KILN_DEPTH_FINAL;
    return kiln_arena_ok(arena, error);
}

static bool compile_in(const kiln_device *device, void *context, const kiln_unit *unit,
                       kiln_depth depth, kiln_arena *arena, kiln_product *product, void **program,
                       clkiln_error *error)
{
    const char *options = kiln_options_join(arena, &unit->options);
    const char *source = unit->source.data;
    cl_int code = CL_SUCCESS;
    if (!kiln_arena_ok(arena, error))
        return false;
    cl_program made = clCreateProgramWithSource(context, 1, &source, &unit->source.size, &code);
    if (!kiln_cl_check(code, "clCreateProgramWithSource", error))
        return false;
    code = build(device, made, options);
    const bool has_log = kiln_cl_read_log(made, device->native, arena, &product->log,
                                          code == CL_SUCCESS ? error : NULL);
    /* Only a built program is asked for more: rusticl aborts when asked for a missing binary. */
    const bool ok = (code == CL_SUCCESS || fail_build(code, options, product->log, error)) &&
                    has_log &&
                    read_product(device, context, made, unit, depth, arena, product, error);
    if (ok && program)
        *program = made;
    else
        clReleaseProgram(made);
    return ok;
}

static bool compile(const kiln_device *device, void *context, const kiln_unit *unit,
                    kiln_depth depth, kiln_arena *arena, kiln_product *product, void **program,
                    clkiln_error *error)
{
    if (depth == KILN_DEPTH_PROGRAM ||
        !kiln_implementations[device->facts.implementation].binary_needs_lone_device ||
        !has_several_devices(context))
        return compile_in(device, context, unit, depth, arena, product, program, error);
    cl_context own = kiln_cl_make_context(device->native, error);
    if (!own)
        return false;
    const bool ok = compile_in(device, own, unit, depth, arena, product, NULL, error);
    clReleaseContext(own);
    kiln_product again = {0};
    return ok && (!program || compile_in(device, context, unit, KILN_DEPTH_PROGRAM, arena, &again,
                                         program, error));
}

static bool load(const kiln_device *device, void *context, const kiln_strings *options,
                 const kiln_product *product, void **program, clkiln_error *error)
{
    kiln_arena arena = {0};
    const char *joined = kiln_cl_load_options(device, options, &arena);
    const bool ok = kiln_arena_ok(&arena, error) &&
                    ((product->fast_binary.size &&
                      load_binary(device, context, joined, product->fast_binary, program, NULL)) ||
                     load_binary(device, context, joined, product->binary, program, error));
    kiln_arena_free(&arena);
    return ok;
}

static bool read_preferred_multiple(const kiln_device *device, cl_program program, int *multiple,
                                    clkiln_error *error)
{
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, "clkiln_warp_probe", &code);
    if (!kiln_cl_check(code, "clCreateKernel", error))
        return false;
    size_t value = 0;
    code = clGetKernelWorkGroupInfo(kernel, device->native,
                                    CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof value,
                                    &value, NULL);
    clReleaseKernel(kernel);
    *multiple = value ? (int)value : 1;
    return kiln_cl_check(code, "clGetKernelWorkGroupInfo", error);
}

static bool probe_warp(const kiln_device *device, void *context, const kiln_strings *options,
                       int *warp_size, clkiln_error *error)
{
    const kiln_unit unit = {
        .source = kiln_bytes_of("__kernel void clkiln_warp_probe(__global int *out)\n"
                                "{ out[get_global_id(0)] = (int)get_local_id(0); }\n"),
        .options = *options};
    kiln_arena arena = {0};
    kiln_product product = {0};
    void *program = NULL;
    const bool ok =
        compile_in(device, context, &unit, KILN_DEPTH_PROGRAM, &arena, &product, &program, error) &&
        read_preferred_multiple(device, program, warp_size, error);
    release(device, context, program);
    kiln_arena_free(&arena);
    return ok;
}

const kiln_backend kiln_opencl_backend = {
    .start = start,
    .stop = stop,
    .bind = bind,
    .describe = kiln_cl_describe,
    .forget = kiln_cl_forget,
    .reopen = kiln_cl_reopen,
    .translate = kiln_cl_translate,
    .probe_warp = probe_warp,
    .compile = compile,
    .load = load,
    .release = release,
};
