/* One executable with no kernel files: the build embeds kernels/ as the table heat_kernels. */
#include "heat_kernels.h"

#include <clkiln/run.h>

int main(void)
{
    clkiln *kiln = clkiln_open(
        CLKILN_OPTIONS(.files = heat_kernels, .file_count = heat_kernels_count, .log_file = stderr),
        NULL);
    float temperature = 21;
    clkiln_error error;
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_OPENCL, NULL, &error);
    clkiln_program *program = clkiln_program_build(queue, CLKILN_REQUEST(.file = "heat.cl"), NULL);
    clkiln_function *heat = clkiln_program_function(program, "heat", &error);
    clkiln_buffer *x = clkiln_buffer_new(queue, sizeof temperature, &temperature, &error);

    const bool failed = clkiln_launch_points(heat, 1, CLKILN_ARGS(clkiln_arg_buffer(x)), &error) ||
                        clkiln_buffer_read(x, 0, sizeof temperature, &temperature, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    else
        printf("%g\n", (double)temperature);
    clkiln_queue_close(queue);
    clkiln_close(kiln);
    return failed;
}
