/* Compiling with an OpenCL driver, and what a link shares with that. */
#ifndef KILN_OPENCL_COMPILE_H
#define KILN_OPENCL_COMPILE_H

#include "compiler/opencl/opencl.h"

/* See kiln_compiler. */
typedef bool kiln_cl_step(const kiln_device *device, void *context, const kiln_task *task,
                          kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);
kiln_cl_step kiln_cl_compile, kiln_cl_probe;

/* Runs the step in `context`. If that is NULL or unfit, it runs in one of its own, and leaves no
 * live program. */
bool kiln_cl_run(kiln_cl_step *step, const kiln_device *device, void *context,
                 const kiln_task *task, kiln_arena *arena, kiln_artifact *artifact,
                 clkiln_error *error);
bool kiln_cl_has_several_devices(cl_context context);

/* Compiles with the artifact's `options`, and sets its log. Returns NULL on failure. */
cl_program kiln_cl_compile_object(const kiln_device *device, void *context, const kiln_unit *unit,
                                  kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);

bool kiln_cl_is_about_options(cl_int code);
/* Records that `call` failed, as CLKILN_ERROR_COMPILE if the source or the options are at fault. */
bool kiln_cl_fail_build(const char *call, cl_int code, const char *options, kiln_bytes log,
                        clkiln_error *error);

#endif
