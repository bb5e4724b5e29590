/* A device's facts, and its identity in cache keys. */
#include "runtime/opencl/calls.h"

#include "base/driver_variables.h"
#include "base/files.h"
#include "device/variables.h"
#include "device/vendors.h"
#include "os/library.h"
#include "os/machine.h"
#include "os/system_opencl.h"
#include "os/vendor_files.h"

#include <stdlib.h>
#include <string.h>

/* Queries of extensions, which Apple's cl.h lacks. */
enum {
    DOUBLE_FP_CONFIG = 0x1032,
    IL_VERSION_KHR = 0x105B,
    COMPUTE_CAPABILITY_MAJOR_NV = 0x4000,
    COMPUTE_CAPABILITY_MINOR_NV = 0x4001,
    WARP_SIZE_NV = 0x4003
};

/* 120 from "OpenCL C 1.2 ..." or "OpenCL 1.2 ...". */
static int version_in(const char *text)
{
    char *rest = NULL;
    const long major = strtol(text + strcspn(text, "0123456789"), &rest, 10);
    const long minor = *rest == '.' ? strtol(rest + 1, NULL, 10) : 0;
    return major > 0 && major < 10 && minor >= 0 && minor < 10 ? (int)(major * 100 + minor * 10)
                                                               : 100;
}

/* A driver may not know the query, and `value` then stays as it is. Any other failure counts. */
static void ask_if_known(const kiln_device *device, cl_device_info name, size_t size, void *value,
                         cl_int *code)
{
    const cl_int result = kiln_cl->clGetDeviceInfo(device->native, name, size, value, NULL);
    *code = *code == CL_SUCCESS && result != CL_INVALID_VALUE ? result : *code;
}

/* An OpenCL 3.0 device gives only its highest version before 3.0 as text. */
static int highest_c_version(kiln_device *device, const char *device_version, cl_int *code)
{
    enum { ALL_C_VERSIONS = 0x1066, MAJOR_SHIFT = 22, MINOR_SHIFT = 12, MINOR_MASK = 0x3ff };
    int highest = version_in(
        kiln_cl_device_text(&device->arena, device->native, CL_DEVICE_OPENCL_C_VERSION, code));
    struct {
        cl_uint version;
        char name[64];
    } all[16] = {0};
    if (version_in(device_version) < 300 || *code != CL_SUCCESS)
        return highest;
    ask_if_known(device, ALL_C_VERSIONS, sizeof all, all, code);
    for (size_t i = 0; i < KILN_COUNT(all); i++) {
        const int version = (int)((all[i].version >> MAJOR_SHIFT) * 100 +
                                  (all[i].version >> MINOR_SHIFT & MINOR_MASK) * 10);
        highest = KILN_MAX(highest, version);
    }
    return highest;
}

static int number_of(const kiln_device *device, cl_device_info name, cl_int *code)
{
    cl_uint value = 0;
    kiln_cl_device_value(device->native, name, sizeof value, &value, code);
    return (int)value;
}

/* Intel's CPU runtime gives itself as the vendor of any processor, but the device name is right. */
static clkiln_vendor find_vendor(kiln_device *device, cl_int *code)
{
    const clkiln_vendor named = kiln_vendor_of(device->facts.name, 0);
    if (device->facts.type == CLKILN_DEVICE_CPU && named != CLKILN_VENDOR_UNKNOWN)
        return named;
    const char *text = kiln_cl_device_text(&device->arena, device->native, CL_DEVICE_VENDOR, code);
    return kiln_vendor_of(text, (unsigned)number_of(device, CL_DEVICE_VENDOR_ID, code));
}

/* Intel lists no extension for the doubles that it emulates. */
static bool has_double_config(const kiln_device *device, cl_int *code)
{
    cl_device_fp_config config = 0;
    /* Before OpenCL 1.2 the query came with the extension. */
    ask_if_known(device, DOUBLE_FP_CONFIG, sizeof config, &config, code);
    return config != 0;
}

static int widest_subgroup(const kiln_device *device, cl_int *code)
{
    enum { SUB_GROUP_SIZES_INTEL = 0x4108 };
    size_t sizes[16] = {0};
    kiln_cl_device_value(device->native, SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, code);
    size_t widest = 0;
    for (size_t i = 0; i < KILN_COUNT(sizes); i++)
        widest = KILN_MAX(widest, sizes[i]);
    return (int)widest;
}

/* Returns 0 if a probe is needed. AMD has a query too, but there the width depends on the options.
 */
static int known_warp_size(const kiln_device *device, cl_int *code)
{
    const clkiln_facts *facts = &device->facts;
    if (kiln_has_word(facts->extensions, "cl_nv_device_attribute_query"))
        return number_of(device, WARP_SIZE_NV, code);
    /* On Intel's GPU driver the probe can give twice the widest sub-group. */
    if (kiln_is_neo(facts) && kiln_has_word(facts->extensions, "cl_intel_required_subgroup_size"))
        return widest_subgroup(device, code);
    /* On ROCm the probe does not see the effect of these variables. */
    const bool is_rocm =
        facts->implementation == CLKILN_IMPLEMENTATION_AMD && facts->type == CLKILN_DEVICE_GPU;
    return is_rocm && kiln_rocm_forces_wavefront64(&device->variables) ? KILN_WIDE_WAVEFRONT : 0;
}

static void read_extensions(kiln_device *device, cl_int *code)
{
    clkiln_facts *facts = &device->facts;
    facts->extensions =
        kiln_cl_device_text(&device->arena, device->native, CL_DEVICE_EXTENSIONS, code);
    facts->has_half = kiln_has_word(facts->extensions, "cl_khr_fp16");
    facts->has_double =
        kiln_has_word(facts->extensions, "cl_khr_fp64") || has_double_config(device, code);
    facts->has_intel_subgroups = kiln_has_word(facts->extensions, "cl_intel_subgroups");
    if (!kiln_has_word(facts->extensions, "cl_nv_device_attribute_query"))
        return;
    facts->compute_capability = 10 * number_of(device, COMPUTE_CAPABILITY_MAJOR_NV, code) +
                                number_of(device, COMPUTE_CAPABILITY_MINOR_NV, code);
}

/* The answer is a list, as in "SPIR-V_1.0 SPIR-V_1.2". Intel's names only the highest. A driver
 * that gives none can still build text. */
static void read_spirv_facts(kiln_device *device, cl_int *code)
{
    static const char prefix[] = "SPIR-V_";
    if (!kiln_has_word(device->facts.extensions, "cl_khr_il_program"))
        return;
    const char *at = kiln_cl_device_text(&device->arena, device->native, IL_VERSION_KHR, NULL);
    for (; (at = strstr(at, prefix)); at++)
        device->spirv_version = KILN_MAX(device->spirv_version, version_in(at));
    device->address_bits = number_of(device, CL_DEVICE_ADDRESS_BITS, code);
}

void kiln_cl_identify_by_variables(kiln_device *device, const kiln_strings *variables)
{
    for (size_t i = 0; i < variables->count; i++)
        kiln_device_identify(device, kiln_variable_name(&device->arena, variables->items[i]),
                             variables->items[i]);
}

/* A name is not enough: Intel gives one to GPUs of several generations, and a 32-bit process gets
 * other code than a 64-bit one. */
static const char *model_of(kiln_device *device, cl_int *code)
{
    enum { INTEL_DEVICE_ID = 0x4251 };
    const clkiln_facts *facts = &device->facts;
    const bool has_id = facts->type == CLKILN_DEVICE_GPU &&
                        kiln_has_word(facts->extensions, "cl_intel_device_attribute_query");
    const int model = has_id ? number_of(device, INTEL_DEVICE_ID, code) : facts->compute_capability;
    return kiln_format(&device->arena, "%s\n%d\n%d", facts->name, model,
                       number_of(device, CL_DEVICE_ADDRESS_BITS, code));
}

static void identify(kiln_device *device, const char *device_version, const char *platform_version,
                     const kiln_environment *environment, cl_int *code)
{
    kiln_arena *arena = &device->arena;
    const clkiln_facts *facts = &device->facts;
    kiln_device_identify(device, "the device", model_of(device, code));
    kiln_device_identify(device, "the platform", facts->platform);
    kiln_device_identify(
        device, "the driver version",
        kiln_format(arena, "%s\n%s\n%s", facts->driver_version, device_version, platform_version));
    const kiln_system_build system = kiln_opencl_system_build();
    if (*system.text)
        kiln_device_identify(device, "the system's version", kiln_copy(arena, system.text));
    kiln_device_identify(device, "the device's extensions", facts->extensions);
    /* Intel's device name says nothing of the instructions that it compiles for. Its FPGA emulator
     * runs on the CPU too. */
    if (facts->type == CLKILN_DEVICE_CPU ||
        (facts->implementation == CLKILN_IMPLEMENTATION_INTEL && facts->type != CLKILN_DEVICE_GPU))
        kiln_device_identify(device, "the CPU's features",
                             kiln_copy(arena, kiln_cpu_features().text));
    kiln_cl_identify_by_variables(device, &environment->driver_variables);
    if (kiln_is_neo(facts))
        kiln_cl_identify_by_variables(device, &environment->neo_variables);
    /* Without this part, an entry of these drivers may lack its log or its kernels, or hold a
     * program that does not link. */
    if (kiln_is_neo(facts) || facts->implementation == CLKILN_IMPLEMENTATION_RUSTICL ||
        facts->implementation == CLKILN_IMPLEMENTATION_OCLGRIND)
        kiln_device_identify(device, "clkiln's handling of this driver", "2");
}

static kiln_hash fingerprint(kiln_arena *arena, const char *driver, const char *const *libraries)
{
    kiln_collector files = {.arena = arena};
    if (!kiln_list_library_candidates(driver, libraries, kiln_collect_once, &files))
        arena->failed = true;
    kiln_text prints = {.arena = arena};
    kiln_put_fingerprint(&prints, driver);
    for (size_t i = 0; i < files.list.count; i++)
        kiln_put_fingerprint(&prints, files.list.items[i]);
    return kiln_hash_of(kiln_text_bytes(&prints));
}

/* Adds the compiler's libraries to the identity, unless the version strings say enough. */
static void identify_compiler(kiln_device *device, cl_platform_id platform)
{
    kiln_arena scratch = {0};
    const char *driver = kiln_cl_driver_library(&scratch, platform);
    const char *const *libraries =
        *driver ? kiln_compiler_libraries_of(kiln_path_base(driver)) : NULL;
    if (libraries) {
        const kiln_hex hex = kiln_hash_hex(fingerprint(&scratch, driver, libraries));
        kiln_device_identify(device, "the compiler's library", kiln_copy(&device->arena, hex.text));
    }
    device->arena.failed |= scratch.failed;
    kiln_arena_free(&scratch);
}

/* Each worker holds a context, of hundreds of megabytes on a large GPU, while the caller is setting
 * up its own data there. One for each gigabyte leaves the caller most of it. */
static size_t room_for_workers(const kiln_device *device, cl_int *code)
{
    if (device->facts.type != CLKILN_DEVICE_GPU)
        return 0;
    cl_ulong memory = 0;
    kiln_cl_device_value(device->native, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, code);
    return KILN_MAX((size_t)(memory >> 30), 1);
}

bool kiln_cl_describe(kiln_device *device, const kiln_environment *environment, clkiln_error *error)
{
    kiln_arena *arena = &device->arena;
    clkiln_facts *facts = &device->facts;
    cl_int code = CL_SUCCESS;
    cl_platform_id platform = NULL;
    kiln_cl_device_value(device->native, CL_DEVICE_PLATFORM, sizeof platform, &platform, &code);
    if (!kiln_cl_check(code, "clGetDeviceInfo", error))
        return false;
    const char *device_version =
        kiln_cl_device_text(arena, device->native, CL_DEVICE_VERSION, &code);
    const char *platform_version =
        kiln_cl_platform_text(arena, platform, CL_PLATFORM_VERSION, &code);
    device->compiler = &kiln_opencl_compiler;
    facts->backend = CLKILN_BACKEND_OPENCL;
    facts->name = kiln_cl_device_text(arena, device->native, CL_DEVICE_NAME, &code);
    facts->driver_version = kiln_cl_device_text(arena, device->native, CL_DRIVER_VERSION, &code);
    facts->platform = kiln_cl_platform_text(arena, platform, CL_PLATFORM_NAME, &code);
    facts->implementation = kiln_implementation_of(facts->platform, platform_version);
    device->quirks = &kiln_implementations[facts->implementation];
    facts->type = kiln_cl_device_type(device->native, &code);
    facts->vendor = find_vendor(device, &code);
    facts->c_version = highest_c_version(device, device_version, &code);
    read_extensions(device, &code);
    read_spirv_facts(device, &code);
    device->variables = kiln_device_variables(facts, environment, arena);
    facts->warp_size = known_warp_size(device, &code);
    identify(device, device_version, platform_version, environment, &code);
    identify_compiler(device, platform);
    kiln_cl_find_address(device, platform);
    device->most_workers = room_for_workers(device, &code);
    /* A sub-device is retained, so that a later one cannot get the same handle. */
    if (!device->address.size && version_in(device_version) >= 120 && code == CL_SUCCESS) {
        code = kiln_cl->clRetainDevice(device->native);
        device->extra = code == CL_SUCCESS ? device->native : NULL;
    }
    return kiln_arena_ok(arena, error) && kiln_cl_check(code, "clGetDeviceInfo", error);
}
