/* The examples of docs/cuda.md and docs/compilers.md. */
#include <clkiln/cuda.h>
#include <clkiln/run.h>

/* These declarations match <cuda.h>, so that the example builds without the toolkit. */
typedef clkiln_cuda_context CUcontext;
typedef clkiln_cuda_module CUmodule;
typedef clkiln_cuda_function CUfunction;
typedef unsigned long long CUdeviceptr;

static bool finds_kernels(clkiln *kiln, CUcontext context, clkiln_error *error)
{
    const char *instances[] = {"heat::sum<float, 256>"};
    clkiln_report *report;
    CUmodule module = clkiln_cuda_build(
        kiln, context,
        CLKILN_REQUEST(.file = "heat.cu", .instances = instances, .instance_count = 1), &report);
    CUfunction step = clkiln_cuda_kernel(kiln, context, module, report, "heat::step", error);
    CUfunction sum = clkiln_cuda_kernel(kiln, context, module, report, instances[0], error);
    clkiln_report_free(report);

    const bool found = step && sum && step != sum;
    return clkiln_cuda_unload(kiln, context, module, error) == CLKILN_OK && found;
}

static bool finds_variable(clkiln *kiln, CUcontext context, clkiln_error *error)
{
    const char *instances[] = {"&heat::weights"};
    clkiln_report *report;
    CUmodule module = clkiln_cuda_build(
        kiln, context,
        CLKILN_REQUEST(.file = "heat.cu", .instances = instances, .instance_count = 1), &report);
    size_t size = 0;
    CUdeviceptr weights =
        clkiln_cuda_variable(kiln, context, module, report, "heat::weights", &size, error);
    clkiln_report_free(report);
    return clkiln_cuda_unload(kiln, context, module, error) == CLKILN_OK && weights && size;
}

static void print_registers(clkiln *kiln)
{
    const clkiln_limit no_spills = {CLKILN_SPILL_BYTES, 0};
    clkiln_report *report = NULL;
    clkiln_warm(kiln, clkiln_arch_target("sm_90"),
                CLKILN_REQUEST(.file = "heat.cu", .limits = &no_spills, .limit_count = 1), &report);
    for (size_t i = 0; report && report->resources && i < report->kernel_count; i++)
        printf("%s: %lld registers\n", report->resources[i].kernel,
               (long long)report->resources[i].figures[CLKILN_REGISTERS]);
    clkiln_report_free(report);
}

int main(void)
{
    clkiln_error error = {0};
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = stderr), NULL);
    print_registers(kiln);
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_CUDA, NULL, &error);
    CUcontext context = queue ? clkiln_queue_target(queue).context : NULL;
    const bool ok =
        queue && finds_kernels(kiln, context, &error) && finds_variable(kiln, context, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    clkiln_queue_close(queue);
    clkiln_close(kiln);
    return !ok;
}
