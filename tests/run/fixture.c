#include "run/fixture.h"

run_fixture run;

enum { EXIT_SKIPPED = 77 };

int run_suite(const char *backend, const char *root, int (*tests)(void))
{
    const bool is_cuda = backend && strcmp(backend, "cuda") == 0;
    run.backend = is_cuda ? CLKILN_BACKEND_CUDA : CLKILN_BACKEND_OPENCL;
    run.kiln = clkiln_open(
        CLKILN_OPTIONS(.root = root, .cache_dir = format("%s/cache", process_directory())),
        &run.error);
    run.queue = clkiln_queue_open(run.kiln, run.backend, NULL, &run.error);

    int status = EXIT_FAILURE;
    if (run.queue) {
        status = tests() > 0;
    } else if (is_cuda && run.error.status == CLKILN_ERROR_NO_DEVICE) {
        printf("CUDA skipped: %s\n", run.error.message);
        status = EXIT_SKIPPED;
    } else {
        fprintf(stderr, "%s\n", run.error.message);
    }
    clkiln_queue_close(run.queue);
    clkiln_close(run.kiln);
    return status;
}

void check_status(clkiln_status got, clkiln_status wanted, const char *part, const char *file,
                  int line)
{
    if (got != wanted) {
        print_error("%s instead of %s: %s\n", clkiln_status_name(got), clkiln_status_name(wanted),
                    got == CLKILN_OK ? "" : run.error.message);
        _fail(file, line);
    }
    check_contains(run.error.message, part, true, file, line);
}

clkiln_status status_of(const void *made)
{
    return made ? CLKILN_OK : run.error.status;
}

clkiln_program *build(const clkiln_request *request)
{
    clkiln_report *report = NULL;
    clkiln_program *program = clkiln_program_build(run.queue, request, &report);
    if (!program)
        fail_msg("%s\n%s", report->error.message, report->log);
    clkiln_report_free(report);
    return program;
}

clkiln_function *function_of(clkiln_program *program, const char *name)
{
    clkiln_function *function = clkiln_program_function(program, name, &run.error);
    assert_done(status_of(function));
    return function;
}

clkiln_buffer *buffer_of(const void *data, size_t size)
{
    clkiln_buffer *buffer = clkiln_buffer_new(run.queue, size, data, &run.error);
    assert_done(status_of(buffer));
    return buffer;
}

void *contents_of(const clkiln_buffer *buffer)
{
    const size_t size = clkiln_buffer_size(buffer);
    void *contents = keep(calloc(size + 1, 1));
    assert_done(clkiln_buffer_read(buffer, 0, size, contents, &run.error));
    return contents;
}

static bool copy_and_launch(clkiln_queue *queue, clkiln_program *program, size_t local_size)
{
    clkiln_error *error = &run.error;
    int count = 1;
    clkiln_function *idle = clkiln_program_function(program, "idle", error);
    clkiln_buffer *pinned = idle ? clkiln_buffer_new_pinned(queue, sizeof count, error) : NULL;
    clkiln_buffer *values = pinned ? clkiln_buffer_new(queue, sizeof count, NULL, error) : NULL;
    return values && !clkiln_buffer_copy(values, 0, pinned, 0, sizeof count, error) &&
           !clkiln_launch_points(idle, 1, CLKILN_ARGS(clkiln_arg_local(local_size)), error) &&
           !clkiln_buffer_read(values, 0, sizeof count, &count, error);
}

bool use_everything(size_t local_size)
{
    clkiln_queue *queue = clkiln_queue_open(run.kiln, run.backend, NULL, &run.error);
    if (!queue)
        return false;
    clkiln_report *report = NULL;
    clkiln_program *program =
        clkiln_program_build(queue, CLKILN_REQUEST(.file = "launches.cl"), &report);
    run.error = report->error;
    clkiln_report_free(report);
    const bool succeeded = program && copy_and_launch(queue, program, local_size);
    clkiln_queue_close(queue);
    return succeeded;
}
