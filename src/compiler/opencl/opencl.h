/* The calls to an OpenCL driver that its compiler and its runtime share. */
#ifndef KILN_OPENCL_H
#define KILN_OPENCL_H

#include "compiler/compiler.h"
#include "device/vendors.h"
#include "os/opencl.h"

#include <clkiln/clkiln.h>

/* Every call to OpenCL goes through this table. In the library it points to the loader. */
extern const cl_icd_dispatch *const kiln_cl;
/* The OpenCL layers between that table and the driver. NULL means all that the loader has. */
extern const kiln_strings *const kiln_cl_lower_layers;

/* True for CL_SUCCESS; otherwise records that `call` failed. */
bool kiln_cl_check(cl_int code, const char *call, clkiln_error *error);

/* What a query is about. Set one object, or a program or a kernel with a device. */
typedef struct kiln_cl_subject {
    cl_platform_id platform;
    cl_device_id device;
    cl_program program;
    cl_kernel kernel;
    cl_uint argument; /* of the kernel, for argument info */
} kiln_cl_subject;

/* The clGet...Info() call that fits the subject and the name. */
cl_int kiln_cl_ask(kiln_cl_subject about, cl_uint name, size_t size, void *value, size_t *needed);

/* These keep the first failure in `*code`, so that one check can follow several calls. `code` may
 * be NULL. Text is "" after a failure. */
kiln_bytes kiln_cl_bytes(kiln_arena *arena, kiln_cl_subject about, cl_uint name, cl_int *code);
const char *kiln_cl_text(kiln_arena *arena, kiln_cl_subject about, cl_uint name, cl_int *code);
const char *kiln_cl_platform_text(kiln_arena *arena, cl_platform_id platform, cl_platform_info name,
                                  cl_int *code);
const char *kiln_cl_device_text(kiln_arena *arena, cl_device_id device, cl_device_info name,
                                cl_int *code);
void kiln_cl_device_value(cl_device_id device, cl_device_info name, size_t size, void *value,
                          cl_int *code);
clkiln_device_type kiln_cl_device_type(cl_device_id device, cl_int *code);

typedef KILN_LIST(cl_device_id) kiln_cl_devices;
typedef KILN_LIST(cl_platform_id) kiln_cl_platforms;

/* A driver that fails has nothing to list. Devices are added to those already there. */
kiln_cl_platforms kiln_cl_list_platforms(kiln_arena *arena);
void kiln_cl_list_devices(kiln_arena *arena, cl_platform_id platform, kiln_cl_devices *devices);

/* Makes a context for that one device. Returns NULL on failure. */
cl_context kiln_cl_make_context(cl_device_id device, clkiln_error *error);

/* Makes a program that is yet to be built, from text or SPIR-V. Returns NULL on failure. */
cl_program kiln_cl_create_program(const kiln_device *device, cl_context context,
                                  const kiln_unit *unit, clkiln_error *error);

bool kiln_cl_read_kernel_names(cl_program program, kiln_arena *arena, kiln_strings *kernels,
                               clkiln_error *error);
/* `binary` starts empty, and stays so if the driver gives none. */
bool kiln_cl_read_binary(cl_program program, cl_device_id device, kiln_arena *arena,
                         kiln_bytes *binary, clkiln_error *error);
/* On a CPU, PoCL compiles the bitcode for each launch's work-group size. It never runs the generic
 * code for any size, yet on a new node it waits until each file of that is on the disk. A binary
 * in any other format is returned as it is. */
kiln_bytes kiln_pocl_drop_generic_code(kiln_arena *arena, kiln_bytes binary);

/* Whether a built program would compute wrongly once it has been asked for its binary. */
bool kiln_cl_binary_spoils(const kiln_device *device, cl_program program);

/* These fill the artifact from a program that the task's source was built into. The first fails if
 * the build did; `code` is what clBuildProgram() returned. `context` may be NULL if the program
 * was built for all its devices. */
bool kiln_cl_read_log(const kiln_device *device, cl_program program, cl_int code, kiln_arena *arena,
                      kiln_artifact *artifact, clkiln_error *error);
bool kiln_cl_read_artifact(const kiln_device *device, void *context, cl_program program,
                           const kiln_task *task, kiln_arena *arena, kiln_artifact *artifact,
                           clkiln_error *error);

/* Sets the resources of the artifact's kernels. `program` was built with `options`. On failure the
 * artifact is left without any. */
bool kiln_cl_measure(const kiln_device *device, cl_program program, const kiln_strings *options,
                     kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);

/* A trivial kernel, whose preferred work-group multiple is taken for the warp size. */
extern const char kiln_warp_probe_source[];

bool kiln_cl_set_up(const kiln_device *device, const kiln_settings *settings, kiln_arena *arena,
                    kiln_compiler_setup *setup, clkiln_error *error);

/* These take and release the handle's lock if the device's driver needs it for that kind of call.
 * A driver needs it for only one kind, so different kinds may nest. */
void kiln_cl_lock(const kiln_device *device, kiln_serial calls);
void kiln_cl_unlock(const kiln_device *device, kiln_serial calls);

/* clBuildProgram() under the lock that the driver of `device` needs. */
cl_int kiln_cl_build(const kiln_device *device, cl_program program, const kiln_cl_devices *devices,
                     const char *options);
/* Makes a program from the artifact's fast binary, or else from its binary. */
bool kiln_cl_load(const kiln_device *device, void *context, const char *options,
                  const kiln_artifact *artifact, void **program, clkiln_error *error);
/* The same for several devices of the driver of `device`, with an artifact for each. */
bool kiln_cl_load_all(const kiln_device *device, void *context, const kiln_cl_devices *devices,
                      const char *options, const kiln_artifact *artifacts, void **program,
                      clkiln_error *error);

/* Sets artifact->fast_binary if a cubin can be made from artifact->binary and its kernels answer
 * every query as those of `source_built` do. NVIDIA does not promise that this works, so call it
 * only in a worker. */
void kiln_add_cubin(const kiln_device *device, cl_context context, cl_program source_built,
                    const kiln_strings *options, kiln_arena *arena, kiln_artifact *artifact);

#endif
