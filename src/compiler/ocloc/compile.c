/* Compiles as Intel's GPU driver does, and refuses what that refuses once it has the binary. */
#include "compiler/ocloc/compile.h"

#include "compiler/ocloc/families.h"
#include "compiler/ocloc/locate.h"
#include "compiler/ocloc/zebin.h"
#include "compiler/opencl/opencl.h"
#include "compiler/symbols/link_parts.h"
#include "os/vendor_files.h"

#include <inttypes.h>
#include <string.h>

/* What the driver tells the compiler, and ocloc does not. */
static const char *internal_options(const kiln_ocloc *ocloc, const char *options)
{
    static const char *const repeated[] = {
        "-cl-intel-gtpin-rera", "-cl-intel-128-GRF-per-thread", "-cl-intel-256-GRF-per-thread",
        "-cl-intel-enable-auto-large-GRF-mode", "-cl-intel-greater-than-4GB-buffer-required"};
    kiln_strings internal = {0};
    kiln_strings_add(ocloc->arena, &internal, "-fpreserve-vec3-type");
    if (kiln_intel_has_short_pointers(ocloc->device->arch))
        kiln_strings_add(ocloc->arena, &internal, "-m32");
    for (size_t i = 0; i < KILN_COUNT(repeated); i++)
        if (kiln_has_word(options, repeated[i]))
            kiln_strings_add(ocloc->arena, &internal, repeated[i]);
    /* An early ocloc lacks many of its driver's extensions, and has one too many. */
    if (ocloc->is_early)
        kiln_strings_add(
            ocloc->arena, &internal,
            kiln_intel_early_extensions_option(ocloc->device->arch, options, ocloc->arena));
    return kiln_strings_join(ocloc->arena, &internal, " ");
}

static void add_compilers_lines(kiln_text *log, const char *printed)
{
    static const char *const chatter[] = {"\n",
                                          "Build succeeded.",
                                          "Build failed with error code",
                                          "Command was:",
                                          "Compilation from IR",
                                          "error: backend compiler failed build.",
                                          NULL};
    while (*printed) {
        const kiln_bytes line = kiln_take_line(&printed);
        if (kiln_starts_with_any(line.data, chatter))
            continue;
        /* This belongs to the error above it. */
        if (log->size && kiln_starts_with(line.data, "in kernel: "))
            log->data[log->size - 1] = ' ';
        if (kiln_starts_with(line.data, "Unrecognized build options"))
            kiln_text_add(log, "error: ");
        kiln_text_append(log, line.data, line.size);
        kiln_text_add(log, "\n");
    }
}

static bool fail_build(const kiln_device *device, int code, const char *log, clkiln_error *error)
{
    if (code == KILN_OCLOC_BUILD_FAILURE)
        return kiln_fail(error, CLKILN_ERROR_COMPILE, "ocloc cannot compile it for %s",
                         device->arch);
    if (strstr(log, "Loading of") && strstr(log, "library has failed"))
        return kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                         "%s cannot load Intel's graphics compiler; install %s", device->library,
                         kiln_intel_compiler_packages);
    return kiln_fail(error, CLKILN_ERROR_DRIVER, "ocloc failed with the code %d: %.*s", code,
                     (int)strcspn(log, "\n"), log);
}

/* The compiler passes both of these faults. It is the driver that finds them. */
static bool check_as_driver(const char *arch, const kiln_zebin *zebin,
                            const kiln_artifact *artifact, kiln_text *log, clkiln_error *error)
{
    const size_t size_before = log->size;
    for (size_t i = 0; i < zebin->undefined.count; i++)
        kiln_text_format(log, "error: '%s' is used but never defined\n", zebin->undefined.items[i]);
    const int64_t most = kiln_intel_local_bytes(arch);
    for (size_t i = 0; most && i < artifact->kernels.count / 2; i++) {
        const int64_t used = artifact->resources[i].figures[CLKILN_LOCAL_BYTES];
        if (used > most)
            kiln_text_format(log,
                             "error: kernel '%s' uses %" PRId64
                             " bytes of local memory; %s has %" PRId64 "\n",
                             artifact->kernels.items[2 * i], used, arch, most);
    }
    return log->size == size_before ||
           kiln_fail(error, CLKILN_ERROR_COMPILE, "Intel's driver would refuse it on %s", arch);
}

static bool read_result(const kiln_device *device, const kiln_ocloc_result *result, kiln_text *log,
                        kiln_artifact *artifact, clkiln_error *error)
{
    kiln_zebin zebin;
    if (result->code != 0)
        return fail_build(device, result->code, kiln_text_bytes(log).data, error);
    if (!kiln_zebin_read(result->output, log->arena, &zebin))
        return kiln_fail(error, CLKILN_ERROR_DRIVER, "ocloc gave no zebin for %s", device->arch);
    kiln_ze_info_read(zebin.ze_info, log->arena, artifact);
    if (log->arena->failed || !check_as_driver(device->arch, &zebin, artifact, log, error))
        return false;
    artifact->binary = result->output;
    artifact->is_final = true;
    return true;
}

static bool read_object(const kiln_device *device, const kiln_ocloc_result *result, kiln_text *log,
                        kiln_artifact *artifact, clkiln_error *error)
{
    if (result->code != 0)
        return fail_build(device, result->code, kiln_text_bytes(log).data, error);
    artifact->binary = result->output;
    artifact->is_final = true;
    return result->output.size || kiln_fail(error, CLKILN_ERROR_DRIVER, "ocloc gave no SPIR-V");
}

bool kiln_ocloc_compile(const kiln_device *device, void *context, const kiln_task *task,
                        kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    (void)context;
    kiln_ocloc ocloc;
    if (!kiln_ocloc_open(&ocloc, device, arena, error) ||
        !kiln_ocloc_load_neighbours(&ocloc, error))
        return false;
    const kiln_bytes source = task->unit.source;
    const char *internal = internal_options(&ocloc, artifact->options);
    const bool is_object = task->unit.flags & KILN_UNIT_OBJECT;
    const kiln_ocloc_result result = (is_object ? kiln_ocloc_build_object : kiln_ocloc_build)(
        &ocloc, source, artifact->options, internal);
    kiln_text log = {.arena = arena};
    add_compilers_lines(&log, result.log);
    const bool ok = (is_object ? read_object : read_result)(device, &result, &log, artifact, error);
    artifact->log = kiln_ocloc_locate_errors(&ocloc, kiln_text_bytes(&log), source,
                                             artifact->options, internal);
    return kiln_arena_ok(arena, error) && ok;
}

static bool link_objects(const kiln_device *device, const kiln_artifact *objects, size_t count,
                         kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    kiln_ocloc ocloc;
    if (!kiln_ocloc_open(&ocloc, device, arena, error) ||
        !kiln_ocloc_load_neighbours(&ocloc, error))
        return false;
    const kiln_ocloc_result result = kiln_ocloc_build_linked(
        &ocloc, objects, count, artifact->options, internal_options(&ocloc, artifact->options));
    kiln_text log = {.arena = arena};
    add_compilers_lines(&log, result.log);
    const bool ok = read_result(device, &result, &log, artifact, error);
    artifact->log = kiln_text_bytes(&log);
    return kiln_arena_ok(arena, error) && ok;
}

bool kiln_ocloc_link(const kiln_device *device, void *context, const kiln_task *task,
                     kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    (void)context;
    return kiln_link_parts(link_objects, device, task, arena, artifact, error);
}

/* Gives what the driver would as the preferred work-group multiple of a trivial kernel. */
bool kiln_ocloc_probe(const kiln_device *device, void *context, const kiln_task *task,
                      kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    kiln_task trivial = *task;
    trivial.unit.source = kiln_bytes_of(kiln_warp_probe_source);
    kiln_artifact built = {.options = artifact->options};
    const bool ok = kiln_ocloc_compile(device, context, &trivial, arena, &built, error);
    artifact->kind = KILN_ARTIFACT_WARP_SIZE;
    artifact->log = built.log;
    if (!ok)
        return false;
    const int simd_size =
        built.kernels.count ? (int)built.resources->figures[CLKILN_SUBGROUP_SIZE] : 0;
    artifact->warp_size = kiln_intel_has_fused_units(device->arch) ? 2 * simd_size : simd_size;
    return simd_size > 0 || kiln_fail(error, CLKILN_ERROR_DRIVER, "ocloc gave no SIMD size");
}
