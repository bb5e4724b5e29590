/* The programs that the application has made from source, and those that the layer has loaded from
 * the cache in their place. Thread-safe. */
#ifndef KILN_LAYER_PROGRAMS_H
#define KILN_LAYER_PROGRAMS_H

#include "compiler/opencl/answers.h"
#include "pipeline/fetch.h"

/* One of the driver's programs, of which the layer holds a reference. */
typedef struct kiln_program_entry {
    cl_program handle;
    struct kiln_tracked *tracked;
    size_t references;
    struct kiln_program_entry *next;
} kiln_program_entry;

/* What a hit made. The application never sees its handle, but gets its kernels. It is read-only,
 * and lasts while it has kernels or is its program's latest build. */
typedef struct kiln_loaded {
    kiln_program_entry entry;
    kiln_arena arena;
    const kiln_implementation *driver;
    const char *options;
    kiln_cl_devices devices;
    kiln_artifact *artifacts; /* for each device: the log and the binary */
    kiln_answers *answers;    /* for each device */
} kiln_loaded;

/* An application's program. It lasts while the application, or a loaded kernel, refers to it. */
typedef struct kiln_tracked {
    kiln_program_entry entry;
    kiln_loaded *loaded;      /* if its latest build was a hit */
    kiln_fetch *fetches;      /* for binaries of its first build that are not stored yet */
    atomic_int driver_builds; /* how often the driver was asked to build it */
    kiln_bytes source;
} kiln_tracked;

/* A reference to each member that is not NULL. */
typedef struct kiln_hold {
    kiln_tracked *tracked;
    kiln_loaded *loaded;
} kiln_hold;

void kiln_programs_init(void);

/* Without memory, the program stays untracked. It takes `source`, which malloc() gave. */
void kiln_track(cl_program program, kiln_bytes source);

/* These hold nothing for a program that is not tracked, or a kernel that is not a loaded one. */
kiln_hold kiln_hold_program(cl_program program);
kiln_hold kiln_hold_kernel(cl_kernel kernel);
/* Adds `count` references to each member. */
void kiln_hold_again(kiln_hold hold, size_t count);
void kiln_let_go(kiln_hold hold);

/* The handle that answers for the program's build: the loaded one, if there is one. */
cl_program kiln_built_handle(kiln_hold hold, cl_program program);
/* The index in `loaded->devices`, or 0 for a device that is not there. */
size_t kiln_place_of_device(const kiln_loaded *loaded, cl_device_id device);
/* Whether anything else holds the loaded program, as a kernel does. */
bool kiln_may_have_kernels(kiln_hold hold);

/* Takes `loaded`, which may be NULL, in place of the earlier one. */
void kiln_set_loaded(kiln_tracked *tracked, kiln_loaded *loaded);
/* Frees one that has not been set. */
void kiln_loaded_free(kiln_loaded *loaded);

/* The first takes `fetch`, which may be NULL. The second gives all of them to the caller. */
void kiln_add_fetch(kiln_tracked *tracked, kiln_fetch *fetch);
kiln_fetch *kiln_take_fetches(kiln_tracked *tracked);

#endif
