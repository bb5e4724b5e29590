/* The functions of <clkiln/cuda.h>. */
#include "api/build.h"
#include "base/files.h"
#include "compiler/nvrtc/names.h"
#include "pipeline/handle.h"
#include "runtime/cuda/driver.h"

clkiln_target clkiln_cuda_target(clkiln_cuda_context context)
{
    return (clkiln_target){.backend = CLKILN_BACKEND_CUDA, .context = context};
}

clkiln_target clkiln_cuda_arch_target(const char *arch)
{
    return (clkiln_target){.backend = CLKILN_BACKEND_CUDA, .arch = arch ? arch : ""};
}

clkiln_cuda_module clkiln_cuda_build(clkiln *kiln, clkiln_cuda_context context,
                                     const clkiln_request *request, clkiln_report **report)
{
    return kiln_build_program(kiln, clkiln_cuda_target(context), request, report);
}

clkiln_cuda_module clkiln_batch_take_module(clkiln_batch *batch, size_t index)
{
    return kiln_batch_take(batch, index, CLKILN_BACKEND_CUDA, NULL);
}

const kiln_cuda *kiln_cuda_of(clkiln *kiln, clkiln_error *error)
{
    kiln_cuda_state *state = kiln_handle_driver(kiln, CLKILN_BACKEND_CUDA, error);
    return state ? kiln_cuda_state_driver(state, error) : NULL;
}

static bool read_image(const char *path, kiln_arena *arena, kiln_bytes *image, clkiln_error *error)
{
    const size_t limit = (size_t)1 << 31;
    if (!path)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "the module's path is NULL");
    if (!kiln_read_file(arena, path, limit, image))
        return kiln_fail_errno(error,
                               kiln_last_cause() == KILN_CAUSE_MISSING ? CLKILN_ERROR_NOT_FOUND
                                                                       : CLKILN_ERROR_INPUT,
                               "cannot read %s", path);
    return kiln_image_check(image, path, error);
}

clkiln_cuda_module clkiln_cuda_load(clkiln *kiln, clkiln_cuda_context context, const char *path,
                                    clkiln_error *error)
{
    const kiln_cuda *cuda = kiln_cuda_of(kiln, error);
    kiln_arena arena = {0};
    kiln_bytes image = {0};
    clkiln_cuda_module module = NULL;
    if (cuda && read_image(path, &arena, &image, error))
        module = kiln_module_load(cuda, context, image, error);
    kiln_arena_free(&arena);
    return module;
}

clkiln_status clkiln_cuda_unload(clkiln *kiln, clkiln_cuda_context context,
                                 clkiln_cuda_module module, clkiln_error *error)
{
    error = KILN_ERROR_OR_SCRATCH(error);
    if (!module)
        return CLKILN_OK;
    const kiln_cuda *cuda = kiln_cuda_of(kiln, error);
    return kiln_status_of(cuda && KILN_CUDA_CALL_IN(cuda, context, error, cuModuleUnload, module),
                          error);
}

/* Without a report, it has to ask the driver which symbols the module has. */
static const char *ask_driver(const kiln_cuda *cuda, clkiln_cuda_module module, const char *name,
                              kiln_arena *arena, clkiln_error *error)
{
    unsigned count = 0;
    if (!KILN_CUDA_CALL(cuda, error, cuModuleGetFunctionCount, &count, module))
        return NULL;
    clkiln_cuda_function *functions = kiln_new(arena, (size_t)count + 1, sizeof *functions);
    clkiln_kernel *kernels = kiln_new(arena, (size_t)count + 1, sizeof *kernels);
    if (!kiln_arena_ok(arena, error) ||
        (count > 0 &&
         !KILN_CUDA_CALL(cuda, error, cuModuleEnumerateFunctions, functions, count, module)))
        return NULL;
    for (unsigned i = 0; i < count; i++) {
        if (!KILN_CUDA_CALL(cuda, error, cuFuncGetName, &kernels[i].symbol, functions[i]))
            return NULL;
        kernels[i].name = kiln_kernel_name(arena, kernels[i].symbol);
    }
    return kiln_kernel_symbol(kernels, count, name, arena, error);
}

static clkiln_cuda_function find_kernel(const kiln_cuda *cuda, clkiln_cuda_module module,
                                        const clkiln_report *report, const char *name,
                                        kiln_arena *arena, clkiln_error *error)
{
    const char *symbol = name;
    if (report)
        symbol = kiln_kernel_symbol(report->kernels, report->kernel_count, name, arena, error);
    else if (cuda->cuModuleGetFunctionCount && cuda->cuModuleEnumerateFunctions &&
             cuda->cuFuncGetName)
        symbol = ask_driver(cuda, module, name, arena, error);
    if (!symbol)
        return NULL;
    clkiln_cuda_function function = NULL;
    const int result = cuda->cuModuleGetFunction(&function, module, symbol);
    if (result == KILN_CUDA_ERROR_NOT_FOUND) {
        kiln_fail(error, CLKILN_ERROR_NOT_FOUND,
                  "the module has no symbol \"%s\"; pass the report of the module's own build",
                  symbol);
        return NULL;
    }
    return kiln_cuda_check(cuda, "cuModuleGetFunction", result, error) ? function : NULL;
}

clkiln_cuda_function clkiln_cuda_kernel(clkiln *kiln, clkiln_cuda_context context,
                                        clkiln_cuda_module module, const clkiln_report *report,
                                        const char *name, clkiln_error *error)
{
    if (!kiln_given(name, "kernel's name", error) || !kiln_given(module, "module", error))
        return NULL;
    const kiln_cuda *cuda = kiln_cuda_of(kiln, error);
    if (!cuda || !kiln_cuda_enter(cuda, context, error))
        return NULL;
    kiln_arena arena = {0};
    clkiln_cuda_function function = find_kernel(cuda, module, report, name, &arena, error);
    kiln_arena_free(&arena);
    kiln_cuda_leave(cuda, true);
    return function;
}

static bool find_variable(const kiln_cuda *cuda, clkiln_cuda_module module, const char *symbol,
                          clkiln_cuda_address *address, size_t *size, clkiln_error *error)
{
    const int result = cuda->cuModuleGetGlobal(address, size, module, symbol);
    if (result != KILN_CUDA_ERROR_NOT_FOUND)
        return kiln_cuda_check(cuda, "cuModuleGetGlobal", result, error);
    return kiln_fail(error, CLKILN_ERROR_NOT_FOUND,
                     "the module has no variable \"%s\"; list it in the request's instances as "
                     "\"&%s\", and pass the report of the module's own build",
                     symbol, symbol);
}

clkiln_cuda_address clkiln_cuda_variable(clkiln *kiln, clkiln_cuda_context context,
                                         clkiln_cuda_module module, const clkiln_report *report,
                                         const char *name, size_t *size, clkiln_error *error)
{
    if (!kiln_given(name, "variable's name", error) || !kiln_given(module, "module", error))
        return 0;
    const char *symbol = kiln_variable_symbol(report, name);
    const kiln_cuda *cuda = kiln_cuda_of(kiln, error);
    clkiln_cuda_address address = 0;
    const bool is_found = cuda && kiln_cuda_enter(cuda, context, error) &&
                          kiln_cuda_leave(cuda, find_variable(cuda, module, symbol, &address,
                                                              size ? size : &(size_t){0}, error));
    return is_found ? address : 0;
}
