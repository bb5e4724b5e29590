#include "api/run/runner.h"

#include "pipeline/handle.h"
#include "runtime/runtime.h"

#include <stdlib.h>

static const kiln_runner *runner_of(const clkiln *kiln, clkiln_backend backend, clkiln_error *error)
{
    if (!kiln_check_handle(kiln, error) || !kiln_runtime_for(backend, error))
        return NULL;
    return backend == CLKILN_BACKEND_CUDA ? &kiln_cuda_runner : &kiln_opencl_runner;
}

size_t clkiln_device_count(clkiln *kiln, clkiln_backend backend, clkiln_error *error)
{
    const kiln_runner *runner = runner_of(kiln, backend, error);
    return runner ? runner->count_devices(kiln, error) : 0;
}

static clkiln_queue *new_queue(clkiln *kiln, clkiln_backend backend, clkiln_error *error)
{
    const kiln_runner *runner = runner_of(kiln, backend, error);
    clkiln_queue *queue = runner ? kiln_calloc(1, sizeof *queue, error) : NULL;
    if (queue)
        *queue = (clkiln_queue){.runner = runner, .kiln = kiln, .target.backend = backend};
    return queue;
}

static clkiln_queue *start_or_discard(clkiln_queue *queue, bool has_target, clkiln_error *error)
{
    if (has_target && queue->runner->start(queue, error))
        return queue;
    queue->runner->close(queue);
    free(queue);
    return NULL;
}

clkiln_queue *clkiln_queue_open(clkiln *kiln, clkiln_backend backend, const char *choice,
                                clkiln_error *error)
{
    clkiln_queue *queue = new_queue(kiln, backend, error);
    if (!queue)
        return NULL;
    return start_or_discard(queue, queue->runner->open_choice(queue, choice, error), error);
}

clkiln_queue *clkiln_queue_open_at(clkiln *kiln, clkiln_backend backend, size_t index,
                                   clkiln_error *error)
{
    const size_t count = clkiln_device_count(kiln, backend, error);
    if (count == 0)
        return NULL;
    if (index >= count) {
        kiln_fail(error, CLKILN_ERROR_NO_DEVICE, "there is no device %zu; the last is %zu", index,
                  count - 1);
        return NULL;
    }
    clkiln_queue *queue = new_queue(kiln, backend, error);
    if (!queue)
        return NULL;
    return start_or_discard(queue, queue->runner->open_index(queue, index, error), error);
}

clkiln_queue *clkiln_queue_adopt(clkiln *kiln, clkiln_target target, void *native,
                                 clkiln_error *error)
{
    clkiln_queue *queue = new_queue(kiln, target.backend, error);
    if (!queue)
        return NULL;
    queue->target = target;
    queue->target.arch = NULL; /* a queue builds for its real device, and must not keep that text */
    queue->native = native;
    return start_or_discard(queue, true, error);
}

clkiln_target clkiln_queue_target(const clkiln_queue *queue)
{
    return queue ? queue->target : (clkiln_target){0};
}

void *clkiln_queue_native(const clkiln_queue *queue)
{
    return queue ? queue->native : NULL;
}

clkiln_status clkiln_queue_wait(clkiln_queue *queue, clkiln_error *error)
{
    error = KILN_ERROR_OR_SCRATCH(error);
    return kiln_status_of(kiln_given(queue, "queue", error) && queue->runner->wait(queue, error),
                          error);
}

void clkiln_queue_close(clkiln_queue *queue)
{
    if (!queue)
        return;
    while (queue->programs)
        clkiln_program_free((clkiln_program *)queue->programs);
    while (queue->buffers)
        clkiln_buffer_free((clkiln_buffer *)queue->buffers);
    queue->runner->wait(queue, NULL);
    queue->runner->close(queue);
    free(queue);
}
