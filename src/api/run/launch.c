/* Checks a launch before a driver sees it: several drivers answer a bad one with a crash. */
#include "api/run/runner.h"

#include <string.h>

clkiln_arg clkiln_arg_value(const void *data, size_t size)
{
    return (clkiln_arg){.kind = CLKILN_ARG_VALUE, .data = data, .size = size};
}

clkiln_arg clkiln_arg_buffer(const clkiln_buffer *buffer)
{
    return (clkiln_arg){.kind = CLKILN_ARG_BUFFER, .data = buffer, .size = sizeof(void *)};
}

clkiln_arg clkiln_arg_local(size_t size)
{
    return (clkiln_arg){.kind = CLKILN_ARG_LOCAL, .size = size};
}

static bool refuse_argument(const clkiln_function *function, size_t index, const char *reason,
                            clkiln_error *error)
{
    return kiln_fail(error, CLKILN_ERROR_INPUT, "argument %zu of %s (counted from 0) %s", index,
                     function->name, reason);
}

bool kiln_fail_argument(const clkiln_function *function, size_t index, clkiln_arg_kind wanted,
                        clkiln_error *error)
{
    static const char *const remedies[] = {
        [CLKILN_ARG_VALUE] = "is a value; pass it with CLKILN_VALUE()",
        [CLKILN_ARG_BUFFER] = "is a pointer; pass it with clkiln_arg_buffer()",
        [CLKILN_ARG_LOCAL] = "is a local pointer; pass its size with clkiln_arg_local()",
    };
    return refuse_argument(function, index, remedies[wanted], error);
}

/* Returns what is wrong with an argument, or NULL. */
static const char *flaw_in(const clkiln_arg *arg, const clkiln_queue *queue)
{
    const clkiln_buffer *buffer = arg->data;
    switch (arg->kind) {
    case CLKILN_ARG_VALUE:
        return arg->data && arg->size ? NULL : "is a value with no bytes";
    case CLKILN_ARG_LOCAL:
        return arg->size ? NULL : "is local memory of 0 bytes";
    case CLKILN_ARG_BUFFER:
        if (!buffer)
            return "is a NULL buffer";
        if (buffer->host)
            return "is pinned host memory; copy it to a device buffer first";
        return buffer->queue->target.context == queue->target.context
                   ? NULL
                   : "is a buffer of another context";
    }
    return "has an unknown kind";
}

static bool check_argument(const clkiln_function *function, size_t index, const clkiln_arg *arg,
                           clkiln_error *error)
{
    const char *flaw = flaw_in(arg, function->program->queue);
    if (flaw)
        return refuse_argument(function, index, flaw, error);
    if (!function->has_parameters)
        return true;
    const kiln_parameter *parameter = &function->parameters.items[index];
    if (parameter->has_kind && parameter->kind != arg->kind)
        return kiln_fail_argument(function, index, parameter->kind, error);
    const size_t size = arg->kind == CLKILN_ARG_VALUE ? arg->size : sizeof(void *);
    return parameter->size == 0 || parameter->size == size ||
           kiln_fail(error, CLKILN_ERROR_INPUT,
                     "argument %zu of %s (counted from 0) has %zu bytes, but %zu were given", index,
                     function->name, parameter->size, size);
}

static bool check_arguments(const clkiln_function *function, const kiln_launch *launch,
                            clkiln_error *error)
{
    if (function->has_parameters && launch->arg_count != function->parameters.count)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "%s takes %zu arguments, but %zu were given",
                         function->name, function->parameters.count, launch->arg_count);
    if (launch->arg_count > 0 && !kiln_given(launch->args, "array of arguments", error))
        return false;
    for (size_t i = 0; i < launch->arg_count; i++)
        if (!check_argument(function, i, &launch->args[i], error))
            return false;
    return true;
}

static size_t saturated_sum(size_t a, size_t b)
{
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static bool check_local_size(const clkiln_function *function, const kiln_launch *launch,
                             clkiln_error *error)
{
    const size_t limit = function->program->queue->limits.local_size;
    size_t size = saturated_sum(function->static_local_size, launch->grid.shared_size);
    for (size_t i = 0; i < launch->arg_count; i++)
        if (launch->args[i].kind == CLKILN_ARG_LOCAL)
            size = saturated_sum(size, launch->args[i].size);
    return size <= limit ||
           kiln_fail(error, CLKILN_ERROR_LIMIT,
                     "%s needs %zu bytes of local or shared memory, but the device has %zu",
                     function->name, size, limit);
}

/* Counts the dimensions, and fills those that are left with 1. */
static bool complete_grid(const clkiln_function *function, kiln_launch *launch, clkiln_error *error)
{
    clkiln_grid *grid = &launch->grid;
    while (launch->dimensions < KILN_DIMENSIONS && grid->group_size[launch->dimensions] > 0)
        launch->dimensions++;
    if (launch->dimensions == 0)
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "%s: group_size[0] is 0; set it, or use clkiln_launch_points()",
                         function->name);
    for (unsigned d = 1; d < KILN_DIMENSIONS; d++) {
        const bool is_used = d < launch->dimensions;
        if (is_used ? grid->groups[d] == 0 && grid->groups[0] > 0
                    : grid->groups[d] > 0 || grid->group_size[d] > 0)
            return kiln_fail(error, CLKILN_ERROR_INPUT,
                             "%s: groups and group_size must both be set in the first one, two or "
                             "three dimensions, and both be 0 in the rest",
                             function->name);
        if (!is_used)
            grid->groups[d] = grid->group_size[d] = 1;
    }
    return true;
}

static bool check_dimension(const clkiln_function *function, const clkiln_grid *grid, unsigned d,
                            clkiln_error *error)
{
    const kiln_limits *limits = &function->program->queue->limits;
    if (grid->group_size[d] > limits->group_size[d])
        return kiln_fail(error, CLKILN_ERROR_LIMIT,
                         "%s: group_size[%u] is %zu, but the device allows %zu", function->name, d,
                         grid->group_size[d], limits->group_size[d]);
    const size_t most = KILN_MIN(limits->groups[d], limits->items / grid->group_size[d]);
    return grid->groups[d] <= most ||
           kiln_fail(error, CLKILN_ERROR_LIMIT,
                     "%s: %zu groups in dimension %u, but the device allows %zu; split the launch",
                     function->name, grid->groups[d], d, most);
}

static bool check_grid(const clkiln_function *function, const clkiln_grid *grid,
                       clkiln_error *error)
{
    const size_t *size = grid->group_size;
    const size_t *required = function->required_size;
    if (required[0] > 0 && memcmp(size, required, sizeof grid->group_size) != 0)
        return kiln_fail(
            error, CLKILN_ERROR_INPUT, "%s requires groups of %zu x %zu x %zu, not %zu x %zu x %zu",
            function->name, required[0], required[1], required[2], size[0], size[1], size[2]);
    for (unsigned d = 0; d < KILN_DIMENSIONS; d++)
        if (!check_dimension(function, grid, d, error))
            return false;
    const size_t items = size[0] * size[1] * size[2];
    return items <= function->largest_group ||
           kiln_fail(error, CLKILN_ERROR_LIMIT,
                     "%s allows %zu work-items in a group on this device, not %zu", function->name,
                     function->largest_group, items);
}

clkiln_status clkiln_launch(clkiln_function *function, const clkiln_grid *grid,
                            const clkiln_arg *args, size_t arg_count, clkiln_error *error)
{
    error = KILN_ERROR_OR_SCRATCH(error);
    if (!kiln_given(function, "function", error) || !kiln_given(grid, "grid", error))
        return error->status;
    kiln_launch launch = {.grid = *grid, .args = args, .arg_count = arg_count};
    if (!complete_grid(function, &launch, error) || !check_grid(function, &launch.grid, error) ||
        !check_arguments(function, &launch, error) || !check_local_size(function, &launch, error))
        return error->status;
    const kiln_runner *runner = function->program->queue->runner;
    return kiln_status_of(grid->groups[0] == 0 || runner->launch(function, &launch, error), error);
}

size_t clkiln_function_group_size(const clkiln_function *function)
{
    /* This fills a compute unit of any GPU, yet spreads a small problem over several. */
    const size_t usual_size = 256;
    if (!function)
        return 0;
    if (function->required_size[0] > 0)
        return function->required_size[0];
    const size_t allowed =
        KILN_MIN(function->assured_group, function->program->queue->limits.group_size[0]);
    const size_t size = KILN_MAX(KILN_MIN(allowed, usual_size), 1);
    const size_t multiple = KILN_MAX(function->group_multiple, 1);
    return size < multiple ? size : size - size % multiple;
}

clkiln_status clkiln_launch_points(clkiln_function *function, size_t points, const clkiln_arg *args,
                                   size_t arg_count, clkiln_error *error)
{
    const size_t size = KILN_MAX(clkiln_function_group_size(function), 1);
    const clkiln_grid grid = {.groups = {points / size + (points % size != 0)},
                              .group_size = {size}};
    return clkiln_launch(function, &grid, args, arg_count, error);
}
