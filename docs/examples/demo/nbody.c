/* An N-body simulation: one kernel source, run through OpenCL or CUDA.
 * Usage: nbody opencl|cuda run|warm|device */
#include "reference.h"

#include <clkiln/run.h>

#include <string.h>
#include <time.h>

enum { STEPS = 20 };

static double milliseconds(void)
{
#ifdef TIME_UTC
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
#else /* Windows's old C runtime, whose clock() counts real time */
    return (double)clock() * 1e3 / CLOCKS_PER_SEC;
#endif
}

/* Each call returns CLKILN_OK, which is 0, or fills `error`. The queue frees the buffers. */
static bool simulate(clkiln_queue *queue, clkiln_program *program, float result[COORDINATES],
                     double *first_step_done, clkiln_error *error)
{
    const size_t size = COORDINATES * sizeof(float);
    const int count = BODIES;
    place_bodies(result);
    clkiln_function *accelerate = clkiln_program_function(program, "accelerate", error);
    clkiln_function *move = clkiln_program_function(program, "move", error);
    clkiln_buffer *position = clkiln_buffer_new(queue, size, result, error);
    clkiln_buffer *velocity = clkiln_buffer_new(queue, size, NULL, error);
    if (!accelerate || !move || !position || !velocity)
        return false;

    const clkiln_arg args[] = {clkiln_arg_buffer(position), clkiln_arg_buffer(velocity),
                               CLKILN_VALUE(count)};
    for (int step = 0; step < STEPS; step++) {
        if (clkiln_launch_points(accelerate, BODIES, args, 3, error) ||
            clkiln_launch_points(move, BODIES, args, 3, error) || clkiln_queue_wait(queue, error))
            return false;
        if (step == 0)
            *first_step_done = milliseconds();
    }
    return clkiln_buffer_read(position, 0, size, result, error) == CLKILN_OK;
}

/* Some drivers finish compiling at the first launch, so the start-up time includes it. */
static bool run(clkiln_queue *queue, const clkiln_request *request)
{
    const double start = milliseconds();
    double first_step_done = 0;
    float position[COORDINATES];
    clkiln_error error;
    clkiln_report *report = NULL;
    clkiln_program *program = clkiln_program_build(queue, request, &report);
    const bool is_cached = program && report->origin == CLKILN_ORIGIN_CACHE;
    clkiln_report_free(report);
    if (!program)
        return false; /* the handle has logged why */
    if (!simulate(queue, program, position, &first_step_done, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return false;
    }

    const double difference = largest_error(position, STEPS);
    const bool is_right = difference < TOLERANCE;
    printf("%7.1f ms  %-10s  %s plain C (off by %.0e)\n", first_step_done - start,
           is_cached ? "from cache" : "compiled", is_right ? "matches" : "DIFFERS FROM",
           difference);
    return is_right;
}

static bool perform(const char *action, clkiln *kiln, clkiln_queue *queue)
{
    const clkiln_define defines[] = {clkiln_define_float("TIME_STEP", TIME_STEP),
                                     clkiln_define_float("SOFTENING", SOFTENING)};
    const clkiln_request *request =
        CLKILN_REQUEST(.file = "nbody.cl", .precision = CLKILN_PRECISION_SINGLE, .defines = defines,
                       .define_count = 2);
    if (strcmp(action, "run") == 0)
        return run(queue, request);
    if (strcmp(action, "warm") == 0)
        return clkiln_warm(kiln, clkiln_queue_target(queue), request, NULL) == CLKILN_OK;
    const clkiln_facts *facts = clkiln_device_facts(kiln, clkiln_queue_target(queue), NULL);
    return facts &&
           printf("%s (%s)\n", facts->name, clkiln_implementation_name(facts->implementation)) > 0;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: nbody opencl|cuda run|warm|device\n", stderr);
        return 2;
    }
    const clkiln_backend backend =
        strcmp(argv[1], "cuda") == 0 ? CLKILN_BACKEND_CUDA : CLKILN_BACKEND_OPENCL;
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.root = KERNEL_DIR, .log_file = stderr), NULL);
    if (!kiln)
        return 1;

    clkiln_error error;
    clkiln_queue *queue = clkiln_queue_open(kiln, backend, NULL, &error);
    if (!queue)
        fprintf(stderr, "%s\n", error.message);
    const bool succeeded = queue && perform(argv[2], kiln, queue);
    clkiln_queue_close(queue);
    clkiln_close(kiln);
    return succeeded ? 0 : 1;
}
