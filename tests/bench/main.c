/* Usage: contender opencl|cuda WAY LIST [repeat COUNT | result | steps]
 *
 * Each line of LIST is a file, its options and a place for its binary, with tabs between. Prints,
 * as JSON, the time from the open context to the last kernel created. `result` then launches one
 * small kernel, and `steps` times a large one. "done_at_ms" is the monotonic clock at the first
 * result, or with no launch at the last kernel. CLKILN_PLATFORM is a platform's whole name. */
#include "contender.h"

#include <clkiln/cuda.h>
#include <clkiln/run.h>

#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct race {
    const bare_driver *driver;
    const char *way;
    clkiln_target target;
    program *programs;
    size_t count;
    clkiln *kiln;
    clkiln_batch *batch;
    size_t kernels;
    size_t hits;
    double built_at;
} race;

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static long peak_kib(void)
{
    /* getrusage() would count the process that started this one too. */
    FILE *status = fopen("/proc/self/status", "r");
    char line[256] = "";
    while (status && fgets(line, sizeof line, status) && strncmp(line, "VmHWM:", 6) != 0)
        continue;
    if (status)
        fclose(status);
    return strtol(line + 6, NULL, 10);
}

static bool is_way(const race *run, const char *way)
{
    return strcmp(run->way, way) == 0;
}

static void read_list(race *run, const char *path)
{
    size_t size = 0;
    char *rest = read_whole(path, &size);
    size_t lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += rest[i] == '\n';
    run->programs = allocate(lines * sizeof *run->programs);
    for (; run->count < lines; run->count++) {
        run->programs[run->count].file = strsep(&rest, "\t");
        run->programs[run->count].options = strsep(&rest, "\t");
        run->programs[run->count].binary_file = strsep(&rest, "\n");
    }
}

static clkiln *handle(race *run)
{
    if (!run->kiln)
        run->kiln = clkiln_open(CLKILN_OPTIONS(.log_file = stderr), NULL);
    return run->kiln;
}

static void count_result(race *run, const clkiln_report *report)
{
    if (!report || report->error.status != CLKILN_OK)
        die("clkiln", "a build failed");
    run->hits += report->origin == CLKILN_ORIGIN_CACHE;
}

static clkiln_request request_for(const race *run, const program *item)
{
    const unsigned flags = is_way(run, "isolated") ? CLKILN_ISOLATE
                           : is_way(run, "warm")   ? CLKILN_WARM
                                                   : 0;
    return *CLKILN_REQUEST(.file = item->file, .options = item->options, .flags = flags);
}

static void build_with_clkiln(race *run, program *item)
{
    const clkiln_request request = request_for(run, item);
    clkiln_report *report = NULL;
    if (is_way(run, "inspect"))
        clkiln_inspect(handle(run), &run->target, &request, &report);
    else if (run->driver == &bare_cuda)
        item->native = clkiln_cuda_build(handle(run), run->target.context, &request, &report);
    else
        item->native =
            clkiln_build(handle(run), run->target.context, run->target.device, &request, &report);
    count_result(run, report);
    clkiln_report_free(report);
}

static void build_one(race *run, size_t index)
{
    program *item = &run->programs[index];
    if (is_way(run, "probe"))
        run->driver->probe_warp(run->target);
    if (run->batch) {
        count_result(run, clkiln_batch_wait(run->batch, index));
        item->native = run->driver == &bare_cuda
                           ? (void *)clkiln_batch_take_module(run->batch, index)
                           : (void *)clkiln_batch_take_program(run->batch, index);
    } else if (is_way(run, "bare") || is_way(run, "probe") || is_way(run, "save")) {
        run->driver->compile(run->target, item, is_way(run, "save"));
    } else if (is_way(run, "read")) {
        size_t size = 0;
        item->text = read_whole(item->file, &size);
    } else if (is_way(run, "floor")) {
        run->driver->load(run->target, item);
    } else {
        build_with_clkiln(run, item);
    }
}

static double build_all(race *run)
{
    const double start = now_ms();
    run->kernels = run->hits = 0;
    if (is_way(run, "batch") || is_way(run, "warm"))
        run->batch = clkiln_batch_open(handle(run), NULL, NULL, NULL);
    for (size_t i = 0; run->batch && i < run->count; i++) {
        const clkiln_request request = request_for(run, &run->programs[i]);
        clkiln_batch_add(run->batch, run->target, &request);
    }
    for (size_t i = 0; i < run->count; i++) {
        build_one(run, i);
        run->kernels +=
            run->programs[i].native ? run->driver->create_kernels(run->programs[i].native) : 0;
    }
    run->built_at = now_ms();
    clkiln_batch_close(run->batch);
    run->batch = NULL;
    return run->built_at - start;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare_times);
    return times[count / 2];
}

static double repeat(race *run, size_t count)
{
    double *times = allocate(count * sizeof *times);
    for (size_t round = 0; round < count; round++) {
        times[round] = build_all(run);
        for (size_t i = 0; i < run->count && run->programs[i].native; i++)
            run->driver->release(run->programs[i].native);
    }
    const double result = median(times, count);
    free(times);
    return result;
}

/* Runs k0 of the first program, which adds up what it computes into each element. Returns the time
 * of the first result. */
static double launch(race *run, double build_ms, bool times_steps)
{
    enum { STEPS = 21 };
    const size_t steps = times_steps ? STEPS : 1;
    const size_t points = times_steps ? 1 << 18 : 1 << 10;
    clkiln_error error;
    clkiln_queue *queue = clkiln_queue_adopt(handle(run), run->target, NULL, &error);
    clkiln_buffer *values = clkiln_buffer_new(queue, points * sizeof(float), NULL, &error);
    clkiln_queue_wait(queue, &error);
    double times[STEPS];
    float last = 0;
    clkiln_program *wrapped = clkiln_program_wrap(queue, run->programs[0].native, &error);
    const double first_start = now_ms();
    for (size_t step = 0; step < steps; step++) {
        const double start = now_ms();
        if (clkiln_launch_points(clkiln_program_function(wrapped, "k0", &error), points,
                                 CLKILN_ARGS(clkiln_arg_buffer(values)), &error) != CLKILN_OK ||
            clkiln_buffer_read(values, sizeof last, sizeof last, &last, &error) != CLKILN_OK)
            die("launch", error.message);
        times[step] = now_ms() - start;
    }
    printf("\"first_ms\": %f, \"result\": %.9g, ", build_ms + times[0], (double)last);
    if (times_steps)
        printf("\"step_ms\": %f, ", median(times + 1, STEPS - 1));
    clkiln_queue_close(queue);
    return first_start + times[0];
}

int main(int argc, char **argv)
{
    if (argc < 4)
        die("usage", "contender opencl|cuda WAY LIST [repeat COUNT | result | steps]");
    static race run;
    run.driver = strcmp(argv[1], "cuda") == 0 ? &bare_cuda : &bare_opencl;
    run.way = argv[2];
    read_list(&run, argv[3]);
    run.target = run.driver->open();
    const long kib_before = peak_kib();
    const double elapsed = argc == 6 ? repeat(&run, strtoul(argv[5], NULL, 10)) : build_all(&run);
    double done_at = run.built_at;
    printf("{\"kib\": %ld, ", peak_kib() - kib_before);
    if (argc == 5)
        done_at = launch(&run, elapsed, strcmp(argv[4], "steps") == 0);
    printf("\"done_at_ms\": %f, ", done_at);
    printf("\"ms\": %f, \"kernels\": %zu, \"hits\": %zu}\n", elapsed, run.kernels, run.hits);
    clkiln_close(run.kiln);
    return 0;
}
