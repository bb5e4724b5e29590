/* The CUDA back end. A bound target has either a GPU's `device` or an `arch`. */
#include "backend/backend.h"

#include "backend/cuda/arch.h"
#include "backend/cuda/compile.h"
#include "backend/cuda/dialect.h"
#include "backend/cuda/image.h"
#include "backend/cuda/revision.h"
#include "backend/cuda/state.h"

enum { WARP_SIZE = 32, FIRST_WITH_HALF = 53 };

/* A device's `extra`. */
typedef struct compiler_target {
    const char *arch;
    const kiln_toolkit *toolkit;
} compiler_target;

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
    if (!cuda || !kiln_cuda_resolve(cuda, &context, error) ||
        !kiln_cuda_enter(cuda, context, error))
        return false;
    int gpu = 0;
    const bool is_known = KILN_CUDA_CALL(cuda, error, cuCtxGetDevice, &gpu);
    kiln_cuda_leave(cuda);
    target->context = context;
    target->device = as_native(gpu);
    return is_known;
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
static void identify(kiln_device *device, const kiln_toolkit *toolkit, const char *arch,
                     const kiln_strings *variables)
{
    kiln_arena *arena = &device->arena;
    kiln_strings own_variables = {0};
    for (size_t i = 0; i < variables->count; i++)
        if (kiln_starts_with(variables->items[i], "NVRTC_"))
            kiln_strings_add(arena, &own_variables, variables->items[i]);
    const char *const identity[][2] = {
        {"the GPU architecture", arch},
        {"NVRTC", kiln_copy(arena, kiln_hash_hex(toolkit->compiler).text)},
        {"an NVRTC_ variable", kiln_strings_join(arena, &own_variables, "\n")},
        {"the CUDA headers' version", kiln_copy(arena, kiln_hash_hex(toolkit->headers).text)},
        {"clkiln's CUDA back end", kiln_cuda_revision()}};
    for (size_t i = 0; i < KILN_COUNT(identity); i++) {
        kiln_strings_add(arena, &device->identity, identity[i][0]);
        kiln_strings_add(arena, &device->identity, identity[i][1]);
    }
    kiln_text address = {.arena = arena};
    kiln_put_string(&address, arch);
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
    const kiln_toolkit *toolkit = kiln_cuda_state_toolkit(device->driver, NULL, error);
    if (!toolkit)
        return false;
    device->facts.compute_capability = arch.capability;
    device->facts.has_half = arch.capability >= FIRST_WITH_HALF;
    compiler_target *target = device->extra = kiln_alloc(&device->arena, sizeof *target);
    if (!target)
        return kiln_fail_memory(error);
    *target = (compiler_target){kiln_arch_name(&device->arena, arch), toolkit};
    identify(device, toolkit, target->arch, &environment->driver_variables);
    return kiln_arena_ok(&device->arena, error);
}

static void forget(kiln_device *device)
{
    (void)device;
}

/* A worker compiles with the host's NVRTC, and never touches the GPU. */
static bool reopen(void *state, kiln_bytes address, clkiln_target *target, clkiln_error *error)
{
    kiln_reader in = {.rest = address};
    *target = clkiln_cuda_arch_target(kiln_get_string(&in));
    const char *library = kiln_get_string(&in);
    return bind(state, target, error) && kiln_cuda_state_toolkit(state, library, error);
}

static bool translate(const kiln_device *device, const kiln_settings *settings, kiln_arena *arena,
                      kiln_dialect *dialect, clkiln_error *error)
{
    const compiler_target *target = device->extra;
    if (!kiln_cuda_dialect(target->arch, settings, arena, dialect, error))
        return false;
    dialect->supplied.dirs = target->toolkit->include_dirs;
    return true;
}

static bool load(const kiln_device *device, void *context, const kiln_strings *options,
                 const kiln_product *product, void **program, clkiln_error *error)
{
    (void)options;
    const kiln_cuda *cuda = kiln_cuda_state_driver(device->driver, error);
    clkiln_cuda_module module = NULL;
    if (!cuda || !kiln_module_load(cuda, context, product->binary, &module, error))
        return false;
    *program = module;
    return true;
}

static bool compile(const kiln_device *device, void *context, const kiln_unit *unit,
                    kiln_depth depth, kiln_arena *arena, kiln_product *product, void **program,
                    clkiln_error *error)
{
    (void)depth;
    const kiln_nvrtc *nvrtc = kiln_cuda_state_nvrtc(device->driver, error);
    return nvrtc && kiln_nvrtc_compile(nvrtc, unit, arena, product, error) &&
           (!program || !context || load(device, context, &unit->options, product, program, error));
}

static void release(const kiln_device *device, void *context, void *program)
{
    const kiln_cuda *cuda = kiln_cuda_state_driver(device->driver, NULL);
    if (cuda)
        kiln_module_unload(cuda, context, program, NULL);
}

const kiln_backend kiln_cuda_backend = {
    .headers_in_memory = true,
    .is_cpp = true,
    .scales_on_threads = true,
    .start = kiln_cuda_start,
    .stop = kiln_cuda_stop,
    .bind = bind,
    .describe = describe,
    .forget = forget,
    .reopen = reopen,
    .translate = translate,
    .compile = compile,
    .load = load,
    .release = release,
};
