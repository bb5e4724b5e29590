/* Each rank squares its own number on its device. Only rank 0 reads squares.cl. */
#include <clkiln/mpi.h>

#include <stdlib.h>

static void require(bool ok, const char *what)
{
    if (ok)
        return;
    fprintf(stderr, "cannot %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static int square(cl_context context, cl_device_id device, cl_program program, int value)
{
    const size_t one = 1;
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_kernel kernel = clCreateKernel(program, "square", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
    require(
        !clSetKernelArg(kernel, 0, sizeof buffer, &buffer) &&
            !clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL) &&
            !clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL),
        "run the kernel");
    clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    return value;
}

int main(int argc, char **argv)
{
    int rank = 0;
    int ranks = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    /* Ranks with identical devices get the same failure, so only one prints it. */
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = rank == 0 ? stderr : NULL), NULL);
    cl_device_id device = clkiln_select_device(kiln, NULL, NULL);
    require(device, "find a device");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    clkiln_report *report;
    cl_program program = clkiln_mpi_build(kiln, MPI_COMM_WORLD, context, device,
                                          CLKILN_REQUEST(.file = "squares.cl"), &report);
    require(program, "build the program");

    const int own = square(context, device, program, rank);
    int sum = 0;
    MPI_Reduce(&own, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks, %s: sum %d\n", ranks,
               report->origin == CLKILN_ORIGIN_CACHE ? "from the cache" : "compiled", sum);

    clkiln_report_free(report);
    clReleaseProgram(program);
    clReleaseContext(context);
    clkiln_close(kiln);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
