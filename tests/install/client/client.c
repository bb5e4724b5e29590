/* Builds scale.cl in a batch, from share/heat/opencl of this program's prefix, and runs it. */
#include <clkiln/run.h>

int main(void)
{
    float value = 21;
    const clkiln_grid grid = {.groups = {1}, .group_size = {1}};
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.app = "heat", .log_file = stderr), NULL);
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_OPENCL, NULL, NULL);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    const size_t index =
        clkiln_batch_add(batch, clkiln_queue_target(queue), CLKILN_REQUEST(.file = "scale.cl"));
    clkiln_program *program = clkiln_program_take(queue, batch, index, NULL);
    clkiln_buffer *x = clkiln_buffer_new(queue, sizeof value, &value, NULL);

    const bool failed = clkiln_launch(clkiln_program_function(program, "scale", NULL), &grid,
                                      CLKILN_ARGS(clkiln_arg_buffer(x)), NULL) ||
                        clkiln_buffer_read(x, 0, sizeof value, &value, NULL);
    printf("%g\n", (double)value);
    clkiln_batch_close(batch);
    clkiln_queue_close(queue);
    clkiln_close(kiln);
    return failed;
}
