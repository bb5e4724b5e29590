/* The CUDA runtime. A bound target has either a GPU's `device` or an `arch`. */
#include "runtime/runtime.h"

#include "compiler/nvrtc/calls.h"
#include "device/variables.h"
#include "runtime/cuda/driver.h"

#include <stdlib.h>

enum { WARP_SIZE = 32, FIRST_WITH_HALF = 53 };

struct kiln_cuda_state {
    kiln_mutex lock; /* guards the driver; NVRTC has its own, so hits never wait for it */
    kiln_cuda driver;
    bool has_driver;
    kiln_nvrtc_state nvrtc;
};

static void *start(const kiln_environment *environment, clkiln_error *error)
{
    kiln_cuda_state *state = kiln_calloc(1, sizeof *state, error);
    if (!state)
        return NULL;
    kiln_mutex_init(&state->lock);
    kiln_mutex_init(&state->nvrtc.lock);
    kiln_pch_store_init(&state->nvrtc.pch, environment);
    state->nvrtc.cuda_home = environment->cuda_home;
    return state;
}

static void stop(void *driver)
{
    kiln_cuda_state *state = driver;
    kiln_mutex_destroy(&state->lock);
    kiln_mutex_destroy(&state->nvrtc.lock);
    kiln_pch_store_destroy(&state->nvrtc.pch);
    kiln_arena_free(&state->nvrtc.arena);
    free(state);
}

const kiln_cuda *kiln_cuda_state_driver(kiln_cuda_state *state, clkiln_error *error)
{
    kiln_mutex_lock(&state->lock);
    const bool is_open = state->has_driver || kiln_cuda_open(&state->driver, error);
    state->has_driver = is_open;
    kiln_mutex_unlock(&state->lock);
    return is_open ? &state->driver : NULL;
}

/* A CUdevice counts from 0, and NULL must mean none. */
static void *as_native(int gpu)
{
    return (void *)((intptr_t)gpu + 1);
}

static int as_gpu(const void *native)
{
    return (int)((intptr_t)native - 1);
}

static bool bind(void *state, clkiln_target *target, clkiln_error *error)
{
    target->device = NULL;
    if (target->arch) {
        kiln_arch arch;
        return kiln_arch_parse(target->arch, &arch, error);
    }
    const kiln_cuda *cuda = kiln_cuda_state_driver(state, error);
    clkiln_cuda_context context = target->context;
    int gpu = 0;
    if (!cuda || !kiln_cuda_find_gpu(cuda, &context, &gpu, error))
        return false;
    target->context = context;
    target->device = as_native(gpu);
    return true;
}

static bool describe_gpu(kiln_device *device, kiln_arch *arch, clkiln_error *error)
{
    const kiln_cuda *cuda = kiln_cuda_state_driver(device->driver, error);
    const int gpu = as_gpu(device->native);
    char name[256] = "";
    int version = 0;
    if (!cuda || !kiln_cuda_capability(cuda, gpu, &arch->capability, error) ||
        !KILN_CUDA_CALL(cuda, error, cuDeviceGetName, name, sizeof name - 1, gpu) ||
        !KILN_CUDA_CALL(cuda, error, cuDriverGetVersion, &version))
        return false;
    device->facts.name = kiln_copy(&device->arena, name);
    device->facts.driver_version =
        kiln_format(&device->arena, "%d.%d", version / 1000, version % 1000 / 10);
    return true;
}

/* The code depends on NVRTC and the architecture alone, not on the GPU's model or the driver. So a
 * cache that was warmed without a GPU serves every GPU of that architecture. */
static void identify(kiln_device *device, const kiln_toolkit *toolkit,
                     const kiln_environment *environment)
{
    kiln_arena *arena = &device->arena;
    const kiln_strings variables = kiln_device_variables(&device->facts, environment, arena);
    kiln_device_identify(device, "the GPU architecture", device->nvrtc_arch);
    kiln_device_identify(device, "NVRTC", kiln_copy(arena, kiln_hash_hex(toolkit->compiler).text));
    kiln_device_identify(device, "an NVRTC_ variable", kiln_strings_join(arena, &variables, "\n"));
    kiln_device_identify(device, "the CUDA headers' version",
                         kiln_copy(arena, kiln_hash_hex(toolkit->headers).text));
    /* Stored keys hold this. A change that affects only some programs adds an ingredient to those.
     */
    kiln_device_identify(device, "clkiln's CUDA back end", "1");
    kiln_text address = {.arena = arena};
    kiln_put_string(&address, device->nvrtc_arch);
    kiln_put_string(&address, toolkit->library);
    device->address = kiln_text_bytes(&address);
}

static bool describe(kiln_device *device, const kiln_environment *environment, clkiln_error *error)
{
    device->facts = (clkiln_facts){.backend = CLKILN_BACKEND_CUDA,
                                   .vendor = CLKILN_VENDOR_NVIDIA,
                                   .implementation = CLKILN_IMPLEMENTATION_NVRTC,
                                   .type = CLKILN_DEVICE_GPU,
                                   .name = device->arch,
                                   .platform = "CUDA",
                                   .driver_version = "",
                                   .extensions = "",
                                   .warp_size = WARP_SIZE,
                                   .has_double = true};
    kiln_arch arch = {.suffix = ""};
    if (device->native ? !describe_gpu(device, &arch, error)
                       : !kiln_arch_parse(device->arch, &arch, error))
        return false;
    kiln_cuda_state *state = device->driver;
    const kiln_toolkit *toolkit = kiln_nvrtc_state_toolkit(&state->nvrtc, NULL, error);
    if (!toolkit)
        return false;
    device->facts.compute_capability = arch.capability;
    device->facts.has_half = arch.capability >= FIRST_WITH_HALF;
    device->compiler = &kiln_nvrtc_compiler;
    device->library = toolkit->library;
    device->extra = &state->nvrtc;
    device->nvrtc_arch = kiln_arch_name(&device->arena, arch);
    identify(device, toolkit, environment);
    return true;
}

/* A worker compiles with the host's NVRTC, and never touches the GPU. */
static bool reopen(void *driver, kiln_bytes address, clkiln_target *target, clkiln_error *error)
{
    kiln_reader in = {.rest = address};
    kiln_cuda_state *state = driver;
    *target = (clkiln_target){.backend = CLKILN_BACKEND_CUDA, .arch = kiln_get_string(&in)};
    const char *library = kiln_get_string(&in);
    return bind(state, target, error) && kiln_nvrtc_state_toolkit(&state->nvrtc, library, error);
}

static bool load(const kiln_device *device, void *context, const char *options,
                 const kiln_artifact *artifact, void **program, clkiln_error *error)
{
    (void)options;
    const kiln_cuda *cuda = kiln_cuda_state_driver(device->driver, error);
    *program = cuda ? kiln_module_load(cuda, context, artifact->binary, error) : NULL;
    return *program != NULL;
}

static bool is_rejection(int driver_code)
{
    return driver_code == KILN_CUDA_ERROR_INVALID_IMAGE ||
           driver_code == KILN_CUDA_ERROR_NO_BINARY_FOR_GPU ||
           driver_code == KILN_CUDA_ERROR_INVALID_PTX ||
           driver_code == KILN_CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
}

static void release(const kiln_device *device, void *context, void *program)
{
    const kiln_cuda *cuda = kiln_cuda_state_driver(device->driver, NULL);
    if (cuda)
        (void)KILN_CUDA_CALL_IN(cuda, context, NULL, cuModuleUnload, program);
}

const kiln_runtime kiln_cuda_runtime = {
    .start = start,
    .stop = stop,
    .bind = bind,
    .describe = describe,
    .reopen = reopen,
    .load = load,
    .is_rejection = is_rejection,
    .release = release,
};
