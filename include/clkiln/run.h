/* Buffers, copies and kernel launches, with the same calls for OpenCL and CUDA.
 *
 *     clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_OPENCL, NULL, &error);
 *     clkiln_program *program = clkiln_program_build(queue, CLKILN_REQUEST(.file = "a.cl"), NULL);
 *     clkiln_function *scale = clkiln_program_function(program, "scale", &error);
 *     clkiln_buffer *x = clkiln_buffer_new(queue, sizeof values, values, &error);
 *     clkiln_launch_points(scale, n, CLKILN_ARGS(clkiln_arg_buffer(x), CLKILN_VALUE(n)), &error);
 *     clkiln_buffer_read(x, 0, sizeof values, values, &error);
 *     clkiln_queue_close(queue);
 *
 * A queue owns its programs and buffers, and frees those that are left when it closes. Only one
 * thread at a time may use a queue or anything that it owns. Work runs in the order of the calls.
 * No call changes the thread's current CUDA context. A function that returns a pointer returns NULL
 * on failure, and passing that NULL to another function gives an error, not a crash. */
#ifndef CLKILN_RUN_H
#define CLKILN_RUN_H

#include <clkiln/batch.h>

/* A device with its context, and its command queue or stream. */
typedef struct clkiln_queue clkiln_queue;
typedef struct clkiln_program clkiln_program;
/* A kernel that can be launched. */
typedef struct clkiln_function clkiln_function;
typedef struct clkiln_buffer clkiln_buffer;

/* Returns how many devices the back end has, whatever the environment selects, or 0 on failure. */
CLKILN_API size_t clkiln_device_count(clkiln *kiln, clkiln_backend backend, clkiln_error *error);

/* Opens a device. `choice` is as for clkiln_select_device(), and the variable DEVICE replaces it.
 * `kiln` must outlive the queue. CUDA uses the device's primary context, as the CUDA runtime
 * does. */
CLKILN_API clkiln_queue *clkiln_queue_open(clkiln *kiln, clkiln_backend backend, const char *choice,
                                           clkiln_error *error);

/* Opens the device `index`, whatever the environment selects. The index must be less than
 * clkiln_device_count(). */
CLKILN_API clkiln_queue *clkiln_queue_open_at(clkiln *kiln, clkiln_backend backend, size_t index,
                                              clkiln_error *error);

/* Makes a queue that uses the caller's context and in-order cl_command_queue or CUstream. Both must
 * outlive the queue. If `native` is NULL, the queue creates its own. For CUDA's default stream,
 * pass CU_STREAM_LEGACY. */
CLKILN_API clkiln_queue *clkiln_queue_adopt(clkiln *kiln, clkiln_target target, void *native,
                                            clkiln_error *error);

/* Returns the queue's context and device, for batches, clkiln_warm() and clkiln_device_facts(). */
CLKILN_API clkiln_target clkiln_queue_target(const clkiln_queue *queue);

/* Returns once all work is done. A fault inside a kernel is reported here, or by a later copy. */
CLKILN_API clkiln_status clkiln_queue_wait(clkiln_queue *queue, clkiln_error *error);

/* Waits for all work, then frees the queue and all that it owns. `queue` may be NULL. */
CLKILN_API void clkiln_queue_close(clkiln_queue *queue);

/* Builds a program for the queue's device, as clkiln_build() does. */
CLKILN_API clkiln_program *clkiln_program_build(clkiln_queue *queue, const clkiln_request *request,
                                                clkiln_report **report);

/* Waits for a program that was added to `batch` with this queue's target, and moves it to the
 * queue. */
CLKILN_API clkiln_program *clkiln_program_take(clkiln_queue *queue, clkiln_batch *batch,
                                               size_t index, clkiln_error *error);

/* Wraps a cl_program or CUmodule. The caller still owns it, and it must outlive the wrapper. */
CLKILN_API clkiln_program *clkiln_program_wrap(clkiln_queue *queue, void *native,
                                               clkiln_error *error);

/* Finds a kernel by its name in clkiln_report.kernels. The function belongs to the program; asking
 * again gives the same one. */
CLKILN_API clkiln_function *clkiln_program_function(clkiln_program *program, const char *name,
                                                    clkiln_error *error);

/* Waits for the queue, then frees the program and its functions. `program` may be NULL. */
CLKILN_API void clkiln_program_free(clkiln_program *program);

/* Allocates device memory that holds a copy of `data`, or zeros if that is NULL. Sizes and offsets
 * are in bytes, and may be 0. */
CLKILN_API clkiln_buffer *clkiln_buffer_new(clkiln_queue *queue, size_t size, const void *data,
                                            clkiln_error *error);

/* Allocates zeroed, pinned host memory, for fast asynchronous copies. It cannot be a kernel
 * argument. */
CLKILN_API clkiln_buffer *clkiln_buffer_new_pinned(clkiln_queue *queue, size_t size,
                                                   clkiln_error *error);

/* Wraps a cl_mem or a CUDA device pointer. The caller still owns it, and it must outlive the
 * wrapper. */
CLKILN_API clkiln_buffer *clkiln_buffer_wrap(clkiln_queue *queue, void *native, size_t size,
                                             clkiln_error *error);

CLKILN_API size_t clkiln_buffer_size(const clkiln_buffer *buffer);

/* Returns the memory of a pinned buffer, or NULL for any other buffer. */
CLKILN_API void *clkiln_buffer_host(const clkiln_buffer *buffer);

/* These two return when the copy is done. */
CLKILN_API clkiln_status clkiln_buffer_write(clkiln_buffer *buffer, size_t offset, size_t size,
                                             const void *data, clkiln_error *error);
CLKILN_API clkiln_status clkiln_buffer_read(const clkiln_buffer *buffer, size_t offset, size_t size,
                                            void *data, clkiln_error *error);

/* Queues a copy, on the queue of `to`, between ranges that do not overlap. If either buffer is
 * pinned, do not use its memory until you have waited for that queue. */
CLKILN_API clkiln_status clkiln_buffer_copy(clkiln_buffer *to, size_t to_offset,
                                            const clkiln_buffer *from, size_t from_offset,
                                            size_t size, clkiln_error *error);

/* Queues filling the whole buffer with zeros. */
CLKILN_API clkiln_status clkiln_buffer_zero(clkiln_buffer *buffer, clkiln_error *error);

/* Waits for the buffer's queue, then frees the buffer. `buffer` may be NULL. */
CLKILN_API void clkiln_buffer_free(clkiln_buffer *buffer);

typedef enum clkiln_arg_kind {
    CLKILN_ARG_VALUE,  /* `size` bytes at `data`, copied by the launch */
    CLKILN_ARG_BUFFER, /* `data` is a clkiln_buffer of any queue in the same context */
    CLKILN_ARG_LOCAL   /* `size` bytes for each group, for a `local` pointer of OpenCL C */
} clkiln_arg_kind;

typedef struct clkiln_arg {
    clkiln_arg_kind kind;
    const void *data;
    size_t size;
} clkiln_arg;

CLKILN_API clkiln_arg clkiln_arg_value(const void *data, size_t size);
CLKILN_API clkiln_arg clkiln_arg_buffer(const clkiln_buffer *buffer);
CLKILN_API clkiln_arg clkiln_arg_local(size_t size);

#define CLKILN_VALUE(variable) clkiln_arg_value(&(variable), sizeof(variable))

/* In C, this expands to both the `args` and the `arg_count` of a launch. */
#define CLKILN_ARGS(...)                                                                           \
    (const clkiln_arg[]){__VA_ARGS__},                                                             \
        sizeof((const clkiln_arg[]){__VA_ARGS__}) / sizeof(clkiln_arg)

/* Leave the dimensions that you do not use at 0, in both arrays. With groups[0] at 0, nothing
 * runs. */
typedef struct clkiln_grid {
    size_t groups[3];     /* work-groups, or blocks */
    size_t group_size[3]; /* work-items, or threads, in each */
    size_t shared_size;   /* CUDA C++: the bytes of `extern __shared__` */
} clkiln_grid;

/* Queues a launch. `args` are all of the kernel's arguments. */
CLKILN_API clkiln_status clkiln_launch(clkiln_function *function, const clkiln_grid *grid,
                                       const clkiln_arg *args, size_t arg_count,
                                       clkiln_error *error);

/* Queues at least `points` work-items in one dimension, in whole work-groups of
 * clkiln_function_group_size(). The kernel must skip the work-items past the end. With 0 points,
 * nothing runs. */
CLKILN_API clkiln_status clkiln_launch_points(clkiln_function *function, size_t points,
                                              const clkiln_arg *args, size_t arg_count,
                                              clkiln_error *error);

/* Returns the work-group size that the kernel requires, or else one that suits it and the device.
 * Returns 0 if `function` is NULL. */
CLKILN_API size_t clkiln_function_group_size(const clkiln_function *function);

/* These return the driver's own handles, without changing who owns them. They return NULL if their
 * argument is NULL. */

/* cl_command_queue or CUstream */
CLKILN_API void *clkiln_queue_native(const clkiln_queue *queue);
/* cl_program or CUmodule */
CLKILN_API void *clkiln_program_native(const clkiln_program *program);
/* cl_kernel or CUfunction */
CLKILN_API void *clkiln_function_native(const clkiln_function *function);
/* cl_mem or CUDA device pointer; NULL for a pinned buffer */
CLKILN_API void *clkiln_buffer_native(const clkiln_buffer *buffer);

#endif
