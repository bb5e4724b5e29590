/* Modules, kernels and launches. */
#include "fake_cuda/module.h"

#include <string.h>

enum { THREAD_LIMIT = 1024, SHARED_SIZE = 48 * 1024, SHARED_SIZE_ON_REQUEST = 227 * 1024 };

static int check_fit(const struct CUmod_st *module)
{
    const int gpu = fake_cuda.capabilities[fake_current()->gpu];
    if (module->is_ptx && module->toolkit > fake_cuda.version)
        return KILN_CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    if (module->is_ptx)
        return module->capability <= gpu ? 0 : KILN_CUDA_ERROR_INVALID_PTX;
    const bool runs = module->capability <= gpu && module->capability / 10 == gpu / 10;
    return runs ? 0 : KILN_CUDA_ERROR_NO_BINARY_FOR_GPU;
}

int cuModuleLoadDataEx(clkiln_cuda_module *module, const void *image, unsigned count, int *options,
                       void **values)
{
    FAKE_BEGIN(true);
    struct CUmod_st read = {0};
    const int result =
        fake_read_image(image, &read) ? check_fit(&read) : KILN_CUDA_ERROR_INVALID_IMAGE;
    for (unsigned i = 0; result == KILN_CUDA_ERROR_INVALID_PTX && i + 1 < count; i++)
        if (options[i] == KILN_CU_JIT_ERROR_LOG_BUFFER)
            snprintf(values[i], (size_t)values[i + 1], "ptxas fatal: the target is too new");
    if (result)
        return result;
    *module = memcpy(fake_new(FAKE_MODULE, sizeof read), &read, sizeof read);
    fake_cuda.load_count++;
    fake_cuda.loaded_capability = read.capability;
    fake_cuda.loaded_ptx = read.is_ptx;
    return 0;
}

/* Whether a module, or a function in one, is alive in the current context. */
static bool is_usable(const void *handle)
{
    const fake_object *object = fake_find(FAKE_MODULE, handle, 1);
    return object && object->context == fake_current();
}

#define BEGIN_WITH(handle)                                                                         \
    FAKE_BEGIN(true);                                                                              \
    if (!is_usable(handle))                                                                        \
    return KILN_CUDA_ERROR_INVALID_HANDLE

int cuModuleUnload(clkiln_cuda_module module)
{
    BEGIN_WITH(module);
    return fake_delete(FAKE_MODULE, module) ? 0 : KILN_CUDA_ERROR_INVALID_HANDLE;
}

int cuModuleGetFunction(clkiln_cuda_function *function, clkiln_cuda_module module,
                        const char *symbol)
{
    BEGIN_WITH(module);
    for (unsigned i = 0; i < module->function_count; i++) {
        if (strcmp(module->functions[i].symbol, symbol) == 0) {
            *function = &module->functions[i];
            return 0;
        }
    }
    return KILN_CUDA_ERROR_NOT_FOUND;
}

int cuModuleGetGlobal_v2(kiln_cuda_address *address, size_t *size, clkiln_cuda_module module,
                         const char *symbol)
{
    BEGIN_WITH(module);
    for (unsigned i = 0; i < module->variable_count; i++) {
        if (strcmp(module->variables[i].symbol, symbol) != 0)
            continue;
        if (address)
            *address = (uintptr_t)module->variables[i].value;
        if (size)
            *size = module->variables[i].size;
        return 0;
    }
    return KILN_CUDA_ERROR_NOT_FOUND;
}

int cuModuleGetFunctionCount(unsigned *count, clkiln_cuda_module module)
{
    BEGIN_WITH(module);
    *count = module->function_count;
    return 0;
}

int cuModuleEnumerateFunctions(clkiln_cuda_function *functions, unsigned count,
                               clkiln_cuda_module module)
{
    BEGIN_WITH(module);
    for (unsigned i = 0; i < count && i < module->function_count; i++)
        functions[i] = &module->functions[i];
    return 0;
}

int cuFuncGetName(const char **symbol, clkiln_cuda_function function)
{
    BEGIN_WITH(function);
    *symbol = function->symbol;
    return 0;
}

int cuFuncGetParamInfo(clkiln_cuda_function function, size_t index, size_t *offset, size_t *size)
{
    BEGIN_WITH(function);
    if (index >= function->parameter_count)
        return KILN_CUDA_ERROR_INVALID_VALUE;
    *offset = function->offsets[index];
    *size = function->sizes[index];
    return 0;
}

static int dynamic_shared_limit(clkiln_cuda_function function)
{
    return function->dynamic_shared_limit ? function->dynamic_shared_limit
                                          : SHARED_SIZE - function->static_shared_size;
}

int cuFuncGetAttribute(int *value, int attribute, clkiln_cuda_function function)
{
    BEGIN_WITH(function);
    if (attribute == KILN_CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)
        *value = THREAD_LIMIT;
    else if (attribute == KILN_CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)
        *value = function->static_shared_size;
    else if (attribute == KILN_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)
        *value = dynamic_shared_limit(function);
    else
        return KILN_CUDA_ERROR_INVALID_VALUE;
    return 0;
}

int cuFuncSetAttribute(clkiln_cuda_function function, int attribute, int value)
{
    BEGIN_WITH(function);
    if (attribute != KILN_CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
        value > SHARED_SIZE_ON_REQUEST - function->static_shared_size)
        return KILN_CUDA_ERROR_INVALID_VALUE;
    function->dynamic_shared_limit = value;
    return 0;
}

int cuLaunchKernel(clkiln_cuda_function function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,
                   kiln_cuda_stream stream, void **arguments, void **extra)
{
    BEGIN_WITH(function);
    const uint64_t threads = (uint64_t)block_x * block_y * block_z;
    if (!fake_is_stream(stream))
        return KILN_CUDA_ERROR_INVALID_HANDLE;
    if (threads == 0 || threads > THREAD_LIMIT || block_z > 64 || grid_x - 1 >= INT32_MAX ||
        grid_y - 1 >= UINT16_MAX || grid_z - 1 >= UINT16_MAX || extra ||
        shared_size > (unsigned)dynamic_shared_limit(function))
        return KILN_CUDA_ERROR_INVALID_VALUE;
    fake_cuda_launch launch = {.grid = {grid_x, grid_y, grid_z},
                               .block = {block_x, block_y, block_z},
                               .shared_size = shared_size,
                               .stream = stream,
                               .context = fake_current(),
                               .argument_count = function->parameter_count};
    memcpy(launch.symbol, function->symbol, sizeof launch.symbol);
    for (size_t i = 0; i < launch.argument_count; i++)
        if (function->sizes[i] <= FAKE_CUDA_ARGUMENT_SIZE)
            memcpy(launch.arguments[i], arguments[i], function->sizes[i]);
    fake_cuda.last_launch = launch;
    fake_cuda.launch_count++;
    if (fake_cuda.on_launch)
        fake_cuda.on_launch(&launch);
    return 0;
}
