/* What a live driver tells of each kernel. Most answer every query, but some only with a constant,
 * so a query is made only where the driver is known to mean its answer. */
#include "compiler/opencl/opencl.h"

#include "compiler/opencl/assembler.h"
#include "compiler/ptxas.h"

#include <stdlib.h>
#include <string.h>

/* Of extensions. Early releases of Intel's GPU driver lack the last. */
enum {
    MAX_SUB_GROUP_SIZE_FOR_NDRANGE = 0x2033,
    SPILL_MEM_SIZE_INTEL = 0x4109,
    REGISTER_COUNT_INTEL = 0x425B
};

typedef cl_int(CL_API_CALL *sub_group_query)(cl_kernel kernel, cl_device_id device, cl_uint name,
                                             size_t input_size, const void *input, size_t size,
                                             void *value, size_t *needed);

typedef struct measurement {
    const kiln_device *device;
    const kiln_strings *options;
    sub_group_query ask_sub_group; /* or NULL */
    cl_kernel kernel;
    cl_int trouble; /* passing trouble must not be stored as a figure that is not told */
} measurement;

static bool is_told(measurement *job, cl_int code)
{
    if (code != CL_SUCCESS && code != CL_INVALID_VALUE)
        job->trouble = code;
    return code == CL_SUCCESS;
}

static bool ask(measurement *job, cl_uint name, size_t size, void *value)
{
    const kiln_cl_subject about = {.kernel = job->kernel, .device = job->device->native};
    return is_told(job, kiln_cl_ask(about, name, size, value, NULL));
}

static int64_t ask_bytes(measurement *job, cl_uint name)
{
    cl_ulong bytes = 0;
    return ask(job, name, sizeof bytes, &bytes) ? (int64_t)bytes : CLKILN_NOT_TOLD;
}

static int64_t ask_size(measurement *job, cl_uint name)
{
    size_t size = 0;
    return ask(job, name, sizeof size, &size) && size ? (int64_t)size : CLKILN_NOT_TOLD;
}

/* Most drivers leave a required size out of their limit, and NVIDIA's says 256 for any kernel. */
static int64_t max_group_size(measurement *job)
{
    size_t required[3] = {0};
    if (ask(job, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required) && required[0])
        return (int64_t)(required[0] * required[1] * required[2]);
    return job->device->quirks->binary_is_ptx ? CLKILN_NOT_TOLD
                                              : ask_size(job, CL_KERNEL_WORK_GROUP_SIZE);
}

static int64_t local_bytes(measurement *job)
{
    const int64_t bytes = ask_bytes(job, CL_KERNEL_LOCAL_MEM_SIZE);
    const int blind_since = job->device->quirks->misses_local_memory_since;
    if (!bytes && blind_since && strtol(job->device->facts.driver_version, NULL, 10) >= blind_since)
        return CLKILN_NOT_TOLD;
    /* NVIDIA's driver says 1 for none. */
    return bytes == 1 && job->device->quirks->binary_is_ptx ? 0 : bytes;
}

static int64_t subgroup_size(measurement *job, int64_t group_size)
{
    const kiln_device *device = job->device;
    if (device->facts.implementation == CLKILN_IMPLEMENTATION_AMD &&
        kiln_asks_for_wavefront64(job->options))
        return KILN_WIDE_WAVEFRONT;
    if (device->quirks->multiple_is_subgroup_size)
        return ask_size(job, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
    if (!job->ask_sub_group || group_size <= 0)
        return CLKILN_NOT_TOLD;
    const size_t group = (size_t)group_size;
    size_t size = 0;
    const cl_int code =
        job->ask_sub_group(job->kernel, device->native, MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
                           sizeof group, &group, sizeof size, &size, NULL);
    return is_told(job, code) && size ? (int64_t)size : CLKILN_NOT_TOLD;
}

/* Intel's GPU driver counts for a hardware thread, which runs one sub-group. */
static void measure_on_neo(measurement *job, int64_t *figures)
{
    const int64_t lanes = figures[CLKILN_SUBGROUP_SIZE];
    const int64_t spills = ask_bytes(job, SPILL_MEM_SIZE_INTEL);
    const int64_t private_bytes = ask_bytes(job, CL_KERNEL_PRIVATE_MEM_SIZE);
    if (lanes > 0 && spills >= 0)
        figures[CLKILN_SPILL_BYTES] = (spills + lanes - 1) / lanes;
    if (lanes > 0 && private_bytes >= 0)
        figures[CLKILN_PRIVATE_BYTES] = (private_bytes + lanes - 1) / lanes;
    cl_uint registers = 0;
    if (ask(job, REGISTER_COUNT_INTEL, sizeof registers, &registers) && registers)
        figures[CLKILN_REGISTERS] = registers;
}

static bool measure_kernel(measurement *job, cl_program program, const char *name, int64_t *figures,
                           clkiln_error *error)
{
    cl_int code = CL_SUCCESS;
    job->kernel = kiln_cl->clCreateKernel(program, name, &code);
    if (!kiln_cl_check(code, "clCreateKernel", error))
        return false;
    figures[CLKILN_LOCAL_BYTES] = local_bytes(job);
    figures[CLKILN_MAX_GROUP_SIZE] = max_group_size(job);
    figures[CLKILN_SUBGROUP_SIZE] = subgroup_size(job, figures[CLKILN_MAX_GROUP_SIZE]);
    if (kiln_is_neo(&job->device->facts))
        measure_on_neo(job, figures);
    else if (job->device->quirks->tells_private_memory)
        figures[CLKILN_PRIVATE_BYTES] = ask_bytes(job, CL_KERNEL_PRIVATE_MEM_SIZE);
    kiln_cl->clReleaseKernel(job->kernel);
    return kiln_cl_check(job->trouble, "clGetKernelWorkGroupInfo", error);
}

/* The extension's function needs no loader for OpenCL 2.1. */
static sub_group_query find_sub_group_query(const kiln_device *device, cl_int *code)
{
    const char *extensions = device->facts.extensions;
    if (device->quirks->subgroup_is_first_dimension ||
        !(kiln_has_word(extensions, "cl_khr_subgroups") ||
          kiln_has_word(extensions, "cl_intel_subgroups")))
        return NULL;
    cl_platform_id platform = NULL;
    kiln_cl_device_value(device->native, CL_DEVICE_PLATFORM, sizeof platform, &platform, code);
    const union {
        void *address;
        sub_group_query function;
    } found = {
        kiln_cl->clGetExtensionFunctionAddressForPlatform(platform, "clGetKernelSubGroupInfoKHR")};
    return found.function;
}

/* Returns false if an option may reach the assembler in a way that is not known here. */
static bool add_assembler_option(const char *word, kiln_arena *arena, kiln_strings *options)
{
    const char *registers = kiln_after(word, "-cl-nv-maxrregcount=");
    const char *level = kiln_after(word, "-cl-nv-opt-level=");
    if (registers)
        kiln_strings_format(arena, options, "--maxrregcount=%s", registers);
    else if (level || strcmp(word, "-cl-opt-disable") == 0)
        kiln_strings_format(arena, options, "--opt-level=%s", level ? level : "0");
    else if (kiln_starts_with(word, "-cl-nv-"))
        return strcmp(word, "-cl-nv-verbose") == 0;
    return true;
}

/* Only the assembler tells registers and spills. -cl-nv-verbose would put its words in the build
 * log, but the driver cuts them off after 4 KiB, a dozen kernels, and its own cache keeps none. */
static bool measure_ptx(const measurement *job, cl_program program, const kiln_artifact *artifact,
                        clkiln_resources *rows, kiln_arena *scratch, clkiln_error *error)
{
    kiln_strings options = {0};
    kiln_strings_add(scratch, &options, "--verbose");
    for (size_t i = 0; i < job->options->count; i++)
        if (!add_assembler_option(job->options->items[i], scratch, &options))
            return true;
    kiln_bytes ptx = artifact->binary;
    if (!ptx.size && !kiln_cl_read_binary(program, job->device->native, scratch, &ptx, error))
        return false;
    if (ptx.size)
        kiln_ptxas_read_resources(
            kiln_assemble(ptx, job->device->facts.compute_capability, &options, scratch).log,
            ptx.data, &artifact->kernels, rows, scratch);
    return kiln_arena_ok(scratch, error);
}

bool kiln_cl_measure(const kiln_device *device, cl_program program, const kiln_strings *options,
                     kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    clkiln_resources *rows = kiln_artifact_start_resources(artifact, arena);
    if (!rows)
        return kiln_fail_memory(error);
    measurement job = {.device = device, .options = options};
    job.ask_sub_group = find_sub_group_query(device, &job.trouble);
    bool ok = kiln_cl_check(job.trouble, "clGetDeviceInfo", error);
    const size_t count = artifact->kernels.count / 2;
    for (size_t i = 0; ok && i < count; i++)
        ok = measure_kernel(&job, program, artifact->kernels.items[2 * i], rows[i].figures, error);
    kiln_arena scratch = {0};
    if (ok && count && device->quirks->binary_is_ptx)
        ok = measure_ptx(&job, program, artifact, rows, &scratch, error);
    kiln_arena_free(&scratch);
    artifact->resources = ok ? rows : NULL;
    artifact->is_measured = ok;
    return ok;
}
