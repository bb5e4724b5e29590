#include "api/run/runner.h"

#include "pipeline/handle.h"

#include <stdlib.h>

static const clkiln_report *copy_names(kiln_arena *arena, const clkiln_report *report)
{
    clkiln_report *copy = kiln_new(arena, 1, sizeof *copy);
    clkiln_kernel *kernels = kiln_new(arena, report->kernel_count + 1, sizeof *kernels);
    if (!copy || !kernels)
        return NULL;
    for (size_t i = 0; i < report->kernel_count; i++)
        kernels[i] = (clkiln_kernel){.name = kiln_copy(arena, report->kernels[i].name),
                                     .symbol = kiln_copy(arena, report->kernels[i].symbol)};
    copy->name = kiln_copy(arena, report->name);
    copy->kernels = kernels;
    copy->kernel_count = report->kernel_count;
    return copy;
}

static clkiln_program *add_program(clkiln_queue *queue, void *native, clkiln_error *error)
{
    clkiln_program *program = kiln_calloc(1, sizeof *program, error);
    if (!program)
        return NULL;
    *program = (clkiln_program){.queue = queue, .native = native};
    kiln_link_add(&queue->programs, &program->link);
    return program;
}

static void release(const clkiln_queue *queue, void *native)
{
    clkiln_target target = queue->target;
    const kiln_device *device = kiln_handle_device(queue->kiln, &target, NULL);
    if (device)
        device->runtime->release(device, target.context, native);
}

/* Takes ownership of `native`, even if it fails. */
static clkiln_program *add_built(clkiln_queue *queue, void *native, const clkiln_report *report,
                                 clkiln_error *error)
{
    clkiln_program *program = add_program(queue, native, error);
    if (program) {
        program->report = copy_names(&program->arena, report);
        program->owns_native = kiln_arena_ok(&program->arena, error);
        if (program->owns_native)
            return program;
    }
    clkiln_program_free(program);
    release(queue, native);
    return NULL;
}

clkiln_program *clkiln_program_build(clkiln_queue *queue, const clkiln_request *request,
                                     clkiln_report **report)
{
    clkiln_report *made = NULL;
    const clkiln_target target = queue ? queue->target : (clkiln_target){0};
    void *native = kiln_build_program(queue ? queue->kiln : NULL, target, request, &made);
    clkiln_program *program = queue && native ? add_built(queue, native, made, &made->error) : NULL;
    if (!queue && made)
        kiln_given(queue, "queue", &made->error);
    if (report)
        *report = made;
    else
        clkiln_report_free(made);
    return program;
}

clkiln_program *clkiln_program_take(clkiln_queue *queue, clkiln_batch *batch, size_t index,
                                    clkiln_error *error)
{
    if (!kiln_given(queue, "queue", error) || !kiln_given(batch, "batch", error))
        return NULL;
    const clkiln_report *report = clkiln_batch_wait(batch, index);
    if (!report) {
        kiln_fail(error, CLKILN_ERROR_INPUT, "the batch has no program %zu", index);
        return NULL;
    }
    /* The batch may be another handle's, and release() needs this one to know the device. */
    if (report->error.status == CLKILN_OK &&
        !clkiln_device_facts(queue->kiln, queue->target, error))
        return NULL;
    void *native = kiln_batch_take(batch, index, queue->target.backend, queue->target.context);
    if (native)
        return add_built(queue, native, report, error);
    if (report->error.status == CLKILN_OK)
        kiln_fail(error, CLKILN_ERROR_INPUT,
                  "%s was taken before, or was not built for this queue's target", report->name);
    else if (error)
        *error = report->error;
    return NULL;
}

clkiln_program *clkiln_program_wrap(clkiln_queue *queue, void *native, clkiln_error *error)
{
    if (!kiln_given(queue, "queue", error) || !kiln_given(native, "program to wrap", error))
        return NULL;
    return add_program(queue, native, error);
}

static clkiln_function *add_function(clkiln_program *program, const char *name, clkiln_error *error)
{
    kiln_arena *arena = &program->arena;
    const kiln_runner *runner = program->queue->runner;
    clkiln_function found = {.program = program, .name = name};
    if (runner->find_function(&found, error)) {
        found.name = kiln_copy(arena, name);
        clkiln_function *function = kiln_alloc(arena, sizeof *function);
        kiln_map_set(arena, &program->functions_by_name, kiln_bytes_of(found.name), function);
        if (kiln_arena_ok(arena, error)) {
            *function = found;
            function->next = program->functions;
            program->functions = function;
            return function;
        }
    }
    if (found.native && runner->release_function)
        runner->release_function(&found);
    return NULL;
}

clkiln_function *clkiln_program_function(clkiln_program *program, const char *name,
                                         clkiln_error *error)
{
    if (!kiln_given(program, "program", error) || !kiln_given(name, "kernel's name", error) ||
        !kiln_arena_ok(&program->arena, error))
        return NULL;
    clkiln_function *known = kiln_map_get(&program->functions_by_name, kiln_bytes_of(name));
    return known ? known : add_function(program, name, error);
}

void clkiln_program_free(clkiln_program *program)
{
    if (!program)
        return;
    const clkiln_queue *queue = program->queue;
    queue->runner->wait(queue, NULL);
    for (clkiln_function *function = program->functions; function; function = function->next)
        if (queue->runner->release_function)
            queue->runner->release_function(function);
    if (program->owns_native)
        release(queue, program->native);
    kiln_link_remove(&program->link);
    kiln_arena_free(&program->arena);
    free(program);
}

void *clkiln_program_native(const clkiln_program *program)
{
    return program ? program->native : NULL;
}

void *clkiln_function_native(const clkiln_function *function)
{
    return function ? function->native : NULL;
}
