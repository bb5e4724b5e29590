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

static bool read_log(const kiln_device *device, cl_program program, kiln_arena *arena,
                     kiln_bytes *log, clkiln_error *error)
{
    size_t size = 0;
    cl_int code =
        clGetProgramBuildInfo(program, device->native, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *text = code == CL_SUCCESS && size ? kiln_new(arena, size + 1, 1) : NULL;
    if (text)
        code =
            clGetProgramBuildInfo(program, device->native, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    *log = kiln_bytes_of(text);
    return kiln_cl_check(code, "clGetProgramBuildInfo", error);
}

static bool read_kernel_names(cl_program program, kiln_arena *arena, kiln_strings *kernels,
                              clkiln_error *error)
{
    size_t size = 0;
    cl_int code = clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size);
    char *names = code == CL_SUCCESS && size ? kiln_new(arena, size + 1, 1) : NULL;
    if (names)
        code = clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL);
    while (names) {
        const char *name = strsep(&names, ";");
        for (int copy = 0; *name && copy < 2; copy++)
            kiln_strings_add(arena, kernels, name);
    }
    return kiln_cl_check(code, "clGetProgramInfo", error);
}

/* A program from source belongs to every device of its context, and has a slot for each. */
static bool read_binary(const kiln_device *device, cl_program program, kiln_arena *arena,
                        kiln_bytes *binary, clkiln_error *error)
{
    cl_uint count = 0;
    cl_int code = clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL);
    cl_device_id *devices = kiln_new(arena, count, sizeof *devices);
    size_t *sizes = kiln_new(arena, count, sizeof *sizes);
    char **binaries = kiln_new(arena, count, sizeof *binaries);
    if (!devices || !sizes || !binaries)
        return kiln_fail_memory(error);
    if (code == CL_SUCCESS)
        code =
            clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof *devices, devices, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL);
    /* Every slot gets memory: some drivers write through a NULL that the standard lets us pass. */
    for (cl_uint i = 0; code == CL_SUCCESS && i < count; i++) {
        if (!(binaries[i] = kiln_alloc(arena, sizes[i] + 1)))
            return kiln_fail_memory(error);
        binaries[i][sizes[i]] = '\0';
        /* PoCL lists a sub-device's parent. */
        if (devices[i] == device->native || count == 1)
            *binary = (kiln_bytes){binaries[i], sizes[i]};
    }
    if (code == CL_SUCCESS && binary->size)
        code = clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries,
                                NULL);
    return kiln_cl_check(code, "clGetProgramInfo", error);
}

static bool check_build(cl_int code, const char *options, clkiln_error *error)
{
    if (kiln_cl_check(code, "clBuildProgram", error))
        return true;
    if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS)
        error->status = CLKILN_ERROR_COMPILE;
    const size_t used = strlen(error->message);
    if (code == CL_INVALID_BUILD_OPTIONS)
        snprintf(error->message + used, sizeof error->message - used, " for \"%s\"", options);
    return false;
}

static bool read_product(const kiln_device *device, void *context, cl_program program,
                         const kiln_unit *unit, kiln_depth depth, kiln_arena *arena,
                         kiln_product *product, clkiln_error *error)
{
    if (!read_kernel_names(program, arena, &product->kernels, error) ||
        (depth != KILN_DEPTH_PROGRAM &&
         !read_binary(device, program, arena, &product->binary, error)))
        return false;
    const bool can_improve = kiln_implementations[device->facts.implementation].has_fast_binary;
    if (can_improve && depth == KILN_DEPTH_FINAL)
        kiln_add_cubin(device, context, program, &unit->options, arena, product);
    product->is_final = !can_improve || depth == KILN_DEPTH_FINAL;
    return kiln_arena_ok(arena, error);
}

static bool compile(const kiln_device *device, void *context, const kiln_unit *unit,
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
    const bool is_built = check_build(build(device, made, options), options, error);
    const bool ok = read_log(device, made, arena, &product->log, is_built ? error : NULL) &&
                    is_built &&
                    read_product(device, context, made, unit, depth, arena, product, error);
    if (ok && program)
        *program = made;
    else
        clReleaseProgram(made);
    return ok;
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

static bool load(const kiln_device *device, void *context, const kiln_strings *options,
                 const kiln_product *product, void **program, clkiln_error *error)
{
    kiln_arena arena = {0};
    const char *joined = kiln_options_join(&arena, options);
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
        compile(device, context, &unit, KILN_DEPTH_PROGRAM, &arena, &product, &program, error) &&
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
