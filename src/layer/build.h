/* One build of an application's program, as a job for each kind of device. Either every job hits,
 * or the driver builds the program for all of them. One thread works on it at a time. */
#ifndef KILN_LAYER_BUILD_H
#define KILN_LAYER_BUILD_H

#include "layer/programs.h"
#include "pipeline/job.h"

/* Set the first member, and zero the rest. */
typedef struct kiln_layer_build {
    kiln_tracked *tracked;
    kiln_arena arena;
    cl_context context;
    kiln_cl_devices devices; /* all of the program's */
    const char *options;     /* the application's own, unless a variable changes them */
    KILN_LIST(kiln_job *) jobs;
    kiln_job **job_of_device;
} kiln_layer_build;

/* `devices` and `options` are the call's. `refusal` says why it must not be cached, or is NULL. */
void kiln_layer_build_plan(kiln_layer_build *build, const kiln_cl_devices *devices,
                           const char *options, const char *refusal);

/* Returns whether the program has been loaded from the cache. If not, the driver has to build it,
 * and kiln_layer_build_store() must get the result. */
bool kiln_layer_build_load(kiln_layer_build *build);
void kiln_layer_build_store(kiln_layer_build *build, cl_int code);

/* Reports the build, and frees it. */
void kiln_layer_build_finish(kiln_layer_build *build);

#endif
