/* The examples of docs/run.md. */
#include <clkiln/run.h>

static bool over_points(clkiln *kiln)
{
    float values[] = {1, 2, 3};
    const uint32_t n = 3;

    clkiln_error error;
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_OPENCL, NULL, &error);
    clkiln_program *program = clkiln_program_build(queue, CLKILN_REQUEST(.file = "image.cl"), NULL);
    clkiln_function *scale = clkiln_program_function(program, "scale", &error);
    clkiln_buffer *x = clkiln_buffer_new(queue, sizeof values, values, &error);

    if (clkiln_launch_points(scale, n, CLKILN_ARGS(clkiln_arg_buffer(x), CLKILN_VALUE(n)),
                             &error) ||
        clkiln_buffer_read(x, 0, sizeof values, values, &error))
        fprintf(stderr, "%s\n", error.message);
    clkiln_queue_close(queue);

    return values[0] == 2 && values[2] == 6;
}

static bool over_a_grid(clkiln *kiln)
{
    enum { rows = 16, columns = 32 };
    float pixels[rows][columns] = {[1][18] = 1};
    clkiln_error error;
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_OPENCL, NULL, &error);
    clkiln_program *program = clkiln_program_build(queue, CLKILN_REQUEST(.file = "image.cl"), NULL);
    clkiln_function *flip = clkiln_program_function(program, "flip", &error);
    clkiln_buffer *image = clkiln_buffer_new(queue, sizeof pixels, pixels, &error);

    const clkiln_grid grid = {.groups = {columns / 16, rows / 16}, .group_size = {16, 16}};
    const clkiln_arg tile = clkiln_arg_local(sizeof(float[16][16]));
    if (clkiln_launch(flip, &grid, CLKILN_ARGS(clkiln_arg_buffer(image), tile), &error))
        fprintf(stderr, "%s\n", error.message);

    clkiln_buffer_read(image, 0, sizeof pixels, pixels, NULL);
    clkiln_queue_close(queue);
    return pixels[1][18] == 0 && pixels[2][17] == 1;
}

int main(void)
{
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = stderr), NULL);
    const bool ok = over_points(kiln) && over_a_grid(kiln);
    clkiln_close(kiln);
    return !ok;
}
