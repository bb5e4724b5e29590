/* Start-up, GPUs, contexts and the list of live objects. */
#include "fake_cuda/objects.h"

#include "os/attributes.h"
#include "os/thread.h"

#include <stdlib.h>
#include <string.h>

enum { STACK_DEPTH = 16 };

fake_cuda_state fake_cuda;
static fake_object *objects;
static struct CUctx_st primaries[FAKE_CUDA_GPUS];
static _Thread_local clkiln_cuda_context stack[STACK_DEPTH];
static _Thread_local int depth;

KILN_ON_LOADING void fake_cuda_reset(void)
{
    fake_cuda = (fake_cuda_state){
        .gpu_count = 1, .capabilities = {90, 90, 90, 90}, .version = 13000, .best_block_size = 256};
}

int fake_lock(void)
{
    kiln_mutex_lock(kiln_process_mutex());
    return 0;
}

void fake_unlock(const int *held)
{
    (void)held;
    kiln_mutex_unlock(kiln_process_mutex());
}

clkiln_cuda_context fake_current(void)
{
    return depth > 0 ? stack[depth - 1] : NULL;
}

int fake_refusal(const char *call, bool needs_context)
{
    const char *failing = fake_cuda.failing_call;
    if (failing && strlen(failing) == strcspn(call, "_") &&
        !strncmp(call, failing, strlen(failing)))
        return fake_cuda.failure;
    const bool has_context = fake_current() && fake_current()->users > 0;
    return needs_context && !has_context ? KILN_CUDA_ERROR_INVALID_CONTEXT : 0;
}

void *fake_new(fake_kind kind, size_t size)
{
    fake_object *object = malloc(sizeof *object);
    char *memory = calloc(1, size);
    if (!object || !memory)
        abort();
    *object = (fake_object){objects, kind, fake_current(), memory, size};
    objects = object;
    fake_cuda.live_objects++;
    return memory;
}

const fake_object *fake_find(fake_kind kind, const void *address, size_t size)
{
    for (const fake_object *object = objects; object; object = object->next) {
        const uintptr_t offset = (uintptr_t)address - (uintptr_t)object->memory;
        if (object->kind == kind && offset < object->size && size <= object->size - offset)
            return object;
    }
    return NULL;
}

bool fake_delete(fake_kind kind, const void *memory)
{
    for (fake_object **link = &objects; *link; link = &(*link)->next) {
        fake_object *object = *link;
        if (object->kind != kind || object->memory != memory)
            continue;
        *link = object->next;
        free(object->memory);
        free(object);
        fake_cuda.live_objects--;
        return true;
    }
    return false;
}

int cuInit(unsigned flags)
{
    FAKE_BEGIN(false);
    fake_cuda.init_count++;
    if (flags != 0)
        return KILN_CUDA_ERROR_INVALID_VALUE;
    return fake_cuda.gpu_count > 0 ? 0 : KILN_CUDA_ERROR_NO_DEVICE;
}

int cuDriverGetVersion(int *version)
{
    FAKE_BEGIN(false);
    *version = fake_cuda.version;
    return 0;
}

int cuGetErrorName(int result, const char **name)
{
#define CONSTANT(constant, value) {#constant, value},
    static const struct {
        const char *name;
        int value;
    } constants[] = {KILN_CUDA_CONSTANTS(CONSTANT) FAKE_CUDA_CONSTANTS(CONSTANT)};
    *name = NULL;
    for (size_t i = 0; i < KILN_COUNT(constants); i++)
        if (constants[i].value == result && strncmp(constants[i].name, "CUDA_", 5) == 0)
            *name = constants[i].name;
    return *name ? 0 : KILN_CUDA_ERROR_INVALID_VALUE;
}

static int check_gpu(int gpu)
{
    return gpu >= 0 && gpu < fake_cuda.gpu_count ? 0 : KILN_CUDA_ERROR_INVALID_DEVICE;
}

int cuDeviceGetCount(int *count)
{
    FAKE_BEGIN(false);
    *count = fake_cuda.gpu_count;
    return 0;
}

int cuDeviceGet(int *device, int ordinal)
{
    FAKE_BEGIN(false);
    *device = ordinal;
    return check_gpu(ordinal);
}

int cuDeviceGetName(char *name, int size, int device)
{
    FAKE_BEGIN(false);
    snprintf(name, (size_t)size, "NVIDIA Fake GPU %d", device);
    return check_gpu(device);
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    FAKE_BEGIN(false);
    if (check_gpu(device))
        return check_gpu(device);
    const int answers[][2] = {
        {KILN_CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
        {KILN_CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
        {KILN_CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
        {KILN_CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
        {KILN_CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, INT32_MAX},
        {KILN_CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65535},
        {KILN_CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65535},
        {KILN_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 48 * 1024},
        {KILN_CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 227 * 1024},
        {KILN_CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
        {KILN_CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 132},
        {KILN_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, fake_cuda.capabilities[device] / 10},
        {KILN_CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, fake_cuda.capabilities[device] % 10}};
    for (size_t i = 0; i < KILN_COUNT(answers); i++) {
        if (answers[i][0] == attribute) {
            *value = answers[i][1];
            return 0;
        }
    }
    return KILN_CUDA_ERROR_INVALID_VALUE;
}

int cuDevicePrimaryCtxRetain(clkiln_cuda_context *context, int device)
{
    FAKE_BEGIN(false);
    if (check_gpu(device))
        return check_gpu(device);
    *context = &primaries[device];
    (*context)->gpu = device;
    (*context)->users++;
    fake_cuda.live_objects++;
    return 0;
}

int cuDevicePrimaryCtxRelease_v2(int device)
{
    FAKE_BEGIN(false);
    if (check_gpu(device) || primaries[device].users == 0)
        return KILN_CUDA_ERROR_INVALID_CONTEXT;
    primaries[device].users--;
    fake_cuda.live_objects--;
    return 0;
}

int cuCtxGetCurrent(clkiln_cuda_context *context)
{
    FAKE_BEGIN(false);
    *context = fake_current();
    return 0;
}

int cuCtxPushCurrent_v2(clkiln_cuda_context context)
{
    FAKE_BEGIN(false);
    if (!context || context->users == 0 || depth == STACK_DEPTH)
        return KILN_CUDA_ERROR_INVALID_CONTEXT;
    stack[depth++] = context;
    return 0;
}

int cuCtxPopCurrent_v2(clkiln_cuda_context *context)
{
    FAKE_BEGIN(false);
    if (depth == 0)
        return KILN_CUDA_ERROR_INVALID_CONTEXT;
    depth--;
    if (context)
        *context = stack[depth];
    return 0;
}

int cuCtxGetDevice(int *device)
{
    FAKE_BEGIN(true);
    *device = fake_current()->gpu;
    return 0;
}
