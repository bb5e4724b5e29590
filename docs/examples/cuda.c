/* The example of docs/cuda.md. */
#include <clkiln/cuda.h>
#include <clkiln/run.h>

/* These declarations match <cuda.h>, so that the example builds without the toolkit. */
typedef clkiln_cuda_context CUcontext;
typedef clkiln_cuda_module CUmodule;
typedef clkiln_cuda_function CUfunction;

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

int main(void)
{
    clkiln_error error = {0};
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = stderr), NULL);
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_CUDA, NULL, &error);
    const bool ok = queue && finds_kernels(kiln, clkiln_queue_target(queue).context, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    clkiln_queue_close(queue);
    clkiln_close(kiln);
    return !ok;
}
