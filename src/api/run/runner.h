/* The objects of clkiln/run.h, and the table of what OpenCL and CUDA do differently. */
#ifndef KILN_RUNNER_H
#define KILN_RUNNER_H

#include "api/build.h"
#include "base/map.h"

#include <clkiln/run.h>

typedef struct kiln_runner kiln_runner;

enum { KILN_DIMENSIONS = 3 };

/* A queue lists its programs and buffers through this, their first member, so that it can free
 * those that are left. */
typedef struct kiln_link {
    struct kiln_link *next;
    struct kiln_link **back; /* the pointer that points to this link */
} kiln_link;

static inline void kiln_link_add(kiln_link **list, kiln_link *link)
{
    *link = (kiln_link){*list, list};
    if (*list)
        (*list)->back = &link->next;
    *list = link;
}

static inline void kiln_link_remove(const kiln_link *link)
{
    *link->back = link->next;
    if (link->next)
        link->next->back = link->back;
}

typedef struct kiln_limits {
    size_t group_size[KILN_DIMENSIONS];
    size_t groups[KILN_DIMENSIONS];
    size_t items;      /* work-items in one dimension */
    size_t local_size; /* bytes of local memory for a work-group */
} kiln_limits;

struct clkiln_queue {
    const kiln_runner *runner;
    clkiln *kiln;
    clkiln_target target;
    void *native;
    bool owns_context;
    bool owns_native;
    kiln_limits limits;
    const struct kiln_cuda *cuda;
    int cuda_device;
    size_t cuda_warp_size;
    kiln_link *programs;
    kiln_link *buffers;
};

struct clkiln_program {
    kiln_link link;
    clkiln_queue *queue;
    void *native;
    bool owns_native;
    kiln_arena arena;
    const clkiln_report *report; /* has only the name and the kernels; NULL if wrapped */
    kiln_map functions_by_name;
    clkiln_function *functions;
};

/* A parameter of a kernel, as far as the driver describes it. */
typedef struct kiln_parameter {
    bool has_kind;
    clkiln_arg_kind kind;
    size_t size; /* 0 if unknown */
} kiln_parameter;

struct clkiln_function {
    clkiln_program *program;
    const char *name;
    void *native;
    bool has_parameters; /* false if not even their number is known */
    KILN_LIST(kiln_parameter) parameters;
    size_t required_size[KILN_DIMENSIONS]; /* zeros if any size will do */
    size_t largest_group;                  /* a larger one is refused */
    size_t assured_group;                  /* one up to this size is sure to run */
    size_t group_multiple;
    size_t static_local_size;
    clkiln_function *next;
};

struct clkiln_buffer {
    kiln_link link;
    clkiln_queue *queue;
    void *native;
    void *host; /* set if pinned */
    size_t size;
    bool owns_native;
};

/* One end of a copy: `host`, or else `offset` bytes into `device`. */
typedef struct kiln_place {
    void *host;
    void *device;
    size_t offset;
} kiln_place;

/* A launch that has been checked against the device and the kernel. Unused dimensions hold 1. */
typedef struct kiln_launch {
    unsigned dimensions;
    clkiln_grid grid;
    const clkiln_arg *args;
    size_t arg_count;
} kiln_launch;

/* A function that fails may leave its object half made. The matching release function then cleans
 * up. */
struct kiln_runner {
    size_t (*count_devices)(clkiln *kiln, clkiln_error *error);
    /* These two set the queue's target, with a context of its own. */
    bool (*open_choice)(clkiln_queue *queue, const char *choice, clkiln_error *error);
    bool (*open_index)(clkiln_queue *queue, size_t index, clkiln_error *error);
    /* Reads the limits, and makes the native queue unless there is one. */
    bool (*start)(clkiln_queue *queue, clkiln_error *error);
    bool (*wait)(const clkiln_queue *queue, clkiln_error *error);
    void (*close)(clkiln_queue *queue);

    /* Fills the members from `native` on. A missing kernel is CLKILN_ERROR_NOT_FOUND. */
    bool (*find_function)(clkiln_function *function, clkiln_error *error);
    void (*release_function)(clkiln_function *function); /* NULL if it goes with its program */
    bool (*launch)(clkiln_function *function, const kiln_launch *launch, clkiln_error *error);

    /* A `size` is never 0. */
    bool (*allocate)(clkiln_buffer *buffer, size_t size, bool is_pinned, clkiln_error *error);
    /* Finds the size of memory that the caller has allocated. */
    bool (*measure)(const clkiln_buffer *buffer, size_t *size, clkiln_error *error);
    void (*release_buffer)(clkiln_buffer *buffer);
    bool (*zero)(const clkiln_buffer *buffer, clkiln_error *error);
    /* Enqueues the copy, and does not wait. At most one end is on the host. */
    bool (*copy)(const clkiln_queue *queue, kiln_place to, kiln_place from, size_t size,
                 clkiln_error *error);
};

extern const kiln_runner kiln_opencl_runner;
extern const kiln_runner kiln_cuda_runner;

/* Fails with a message that says how to pass the argument `index`. */
bool kiln_fail_argument(const clkiln_function *function, size_t index, clkiln_arg_kind wanted,
                        clkiln_error *error);

#endif
