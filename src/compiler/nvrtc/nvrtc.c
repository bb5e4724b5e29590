#include "compiler/nvrtc/nvrtc.h"

#include "os/library.h"

#define SYMBOL(type, name, parameters) {#name, offsetof(kiln_nvrtc, name), false},
#define OPTIONAL(type, name, parameters) {#name, offsetof(kiln_nvrtc, name), true},
static const kiln_symbol symbols[] = {KILN_NVRTC_CALLS(SYMBOL) KILN_NVRTC_LTO_CALLS(OPTIONAL)};

bool kiln_nvrtc_check(const kiln_nvrtc *nvrtc, const char *call, int result, clkiln_error *error)
{
    clkiln_status status = CLKILN_ERROR_DRIVER;
    if (result == KILN_NVRTC_SUCCESS)
        return true;
    if (result == KILN_NVRTC_ERROR_OUT_OF_MEMORY)
        status = CLKILN_ERROR_MEMORY;
    else if (result == KILN_NVRTC_ERROR_COMPILATION || result == KILN_NVRTC_ERROR_INVALID_OPTION)
        status = CLKILN_ERROR_COMPILE;
    return kiln_fail_driver(error, status, call, result, nvrtc->nvrtcGetErrorString(result));
}

/* Cache keys were made from this description, so the files must not have changed since. */
static bool is_unchanged(const kiln_toolkit *toolkit, clkiln_error *error)
{
    kiln_arena scratch = {0};
    kiln_toolkit now;
    const bool is_described = kiln_toolkit_describe(&now, &scratch, toolkit->library, error);
    kiln_arena_free(&scratch);
    if (!is_described)
        return false;
    return (kiln_hash_equal(now.compiler, toolkit->compiler) &&
            kiln_hash_equal(now.headers, toolkit->headers)) ||
           kiln_fail(error, CLKILN_ERROR_DRIVER,
                     "the CUDA toolkit of %s changed while this program ran; start it again",
                     toolkit->library);
}

static bool load(kiln_nvrtc *nvrtc, const kiln_toolkit *toolkit, clkiln_error *error)
{
    /* NVRTC has no run path, so it finds the builtins beside it only if they are loaded. */
    const char *complaint = NULL;
    for (size_t i = 0; i < toolkit->builtins.count && !complaint; i++)
        complaint = kiln_load_symbols(toolkit->builtins.items[i], NULL, 0, NULL);
    if (!complaint)
        complaint = kiln_load_symbols(toolkit->library, symbols, KILN_COUNT(symbols), nvrtc);
    return !complaint ||
           kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                     "cannot load NVRTC (%s); set CUDA_HOME to a CUDA toolkit of 11.2 or later",
                     complaint);
}

bool kiln_nvrtc_open(kiln_nvrtc *nvrtc, const kiln_toolkit *toolkit, kiln_arena *arena,
                     clkiln_error *error)
{
    *nvrtc = (kiln_nvrtc){.toolkit = toolkit};
    if (!is_unchanged(toolkit, error) || !load(nvrtc, toolkit, error) ||
        !KILN_NVRTC_CALL(nvrtc, error, nvrtcVersion, &nvrtc->major, &nvrtc->minor) ||
        !KILN_NVRTC_CALL(nvrtc, error, nvrtcGetNumSupportedArchs, &nvrtc->arch_count))
        return false;
    if (nvrtc->arch_count <= 0)
        return kiln_fail(error, CLKILN_ERROR_DRIVER, "%s supports no architecture",
                         toolkit->library);
    nvrtc->archs = kiln_new(arena, (size_t)nvrtc->arch_count, sizeof *nvrtc->archs);
    return nvrtc->archs ? KILN_NVRTC_CALL(nvrtc, error, nvrtcGetSupportedArchs, nvrtc->archs)
                        : kiln_fail_memory(error);
}
