/* A plain OpenCL program that prints all that it can see of its builds. It knows nothing of clkiln.
 * What it prints is the same on each run, so it has no address, no file name and no binary. */
#ifndef TRANSCRIPT_H
#define TRANSCRIPT_H

#include "os/attributes.h"

#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { MOST_DEVICES = 4, MOST_KERNELS = 8 };

typedef struct site {
    cl_context context;
    cl_uint device_count;
    cl_device_id devices[MOST_DEVICES];
} site;

/* main.c */

extern cl_platform_id platform;
extern cl_device_id chosen_device;
/* The context that the scene works in. It starts with the chosen device alone. */
extern site here;
/* The words after the scene's name. */
extern char **scene_arguments;

/* Where this thread's lines go, if not to standard output. */
extern _Thread_local FILE *thread_out;
/* Prints a line, which also tells how often the context's callback was called since the last. */
void say(const char *pattern, ...) KILN_PRINTF(1, 2);
void *checked(void *memory);

/* Replaces the context. */
void move_to(cl_uint count, const cl_device_id *devices);
bool platform_is(const char *part_of_name);
bool is_intel_cpu(void);
/* Whether the platform has that version, such as "2.1". */
bool platform_has(const char *version);

/* queries.c */

/* The status, options and log for each device, and the kernels' names. */
void show_state(cl_program program);
void show_log(cl_program program, cl_device_id device);
/* These make every query, both rightly and wrongly. */
void show_program(cl_program program);
void show_kernel(cl_kernel kernel, cl_program its_program);
/* The first, and the second for each of its kernels. */
void show_all(cl_program program);
void show_references(cl_program program, cl_kernel kernel);
cl_build_status status_of(cl_program program, cl_device_id device);

/* steps.c */

/* VALUE comes from the options, and is 1 without them. */
#define SMALL_SOURCE                                                                               \
    "#ifndef VALUE\n#define VALUE 1\n#endif\n"                                                     \
    "kernel void k(global long *out) { out[0] = VALUE; }\n"

typedef struct build_call {
    cl_program program;
    const char *options;
    const cl_device_id *devices;
    cl_uint device_count;
    bool only_compiles;
    bool has_callback; /* which is then waited for */
    void (*in_callback)(cl_program program);
} build_call;

cl_program create(const char *source);
cl_int build_as(build_call call);
#define BUILD(...) build_as((build_call){.program = __VA_ARGS__})
cl_program create_built(const char *source, const char *options);
cl_kernel create_kernel(cl_program program, const char *name);
/* Prints what one work-item writes to its first argument, up to the first 0. */
void run_kernel(cl_kernel kernel, cl_device_id device);
/* Runs the kernel of that name on each device that the program is built for. */
void run(cl_program program, const char *name);
void release(cl_program program);

/* Each list ends with a scene that has no name. */
typedef struct scene {
    const char *name;
    void (*play)(void);
} scene;
extern const scene build_scenes[], device_scenes[], object_scenes[];

#endif
