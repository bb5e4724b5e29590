/* clkiln for CUDA: builds kernel source into a CUmodule, and caches it.
 *
 *     clkiln_report *report;
 *     CUmodule module = clkiln_cuda_build(kiln, NULL, CLKILN_REQUEST(.file = "heat.cu"), &report);
 *     CUfunction step = clkiln_cuda_kernel(kiln, NULL, module, report, "heat::step", NULL);
 *
 * The driver and NVRTC are loaded at run time, so this header needs no toolkit. Wherever a function
 * takes a context, NULL means the calling thread's current one. Each function is thread-safe, and
 * leaves the current context as it was. */
#ifndef CLKILN_CUDA_H
#define CLKILN_CUDA_H

#include <clkiln/batch.h>
#include <clkiln/cache.h>

/* These are the same types that <cuda.h> calls CUcontext, CUmodule and CUfunction. */
typedef struct CUctx_st *clkiln_cuda_context;
typedef struct CUmod_st *clkiln_cuda_module;
typedef struct CUfunc_st *clkiln_cuda_function;
typedef unsigned long long clkiln_cuda_address; /* CUdeviceptr */

/* Names the GPU of `context`. NULL means the current context of the thread that later passes the
 * target to clkiln. */
CLKILN_API clkiln_target clkiln_cuda_target(clkiln_cuda_context context);

/* Names an architecture, to compile and cache for it with no GPU and no driver. Such a build gives
 * no module. `arch` is not copied. "sm_90" or "sm_90a" makes a cubin, and "compute_90" makes
 * PTX. */
CLKILN_API clkiln_target clkiln_cuda_arch_target(const char *arch);

/* Returns a new module in `context`. The caller frees it with cuModuleUnload() or
 * clkiln_cuda_unload(). Returns NULL on failure, and also if `kiln` is NULL. */
CLKILN_API clkiln_cuda_module clkiln_cuda_build(clkiln *kiln, clkiln_cuda_context context,
                                                const clkiln_request *request,
                                                clkiln_report **report);

/* Waits for one program of a batch and returns its module. The caller then owns it. Returns NULL if
 * it failed, was already taken, is not a CUDA program or was built with no GPU. */
CLKILN_API clkiln_cuda_module clkiln_batch_take_module(clkiln_batch *batch, size_t index);

/* Loads a cubin, fatbin or PTX file, and tells which it is from its content. A relative `path`
 * starts at the working directory. The caller owns the module. Returns NULL on failure. */
CLKILN_API clkiln_cuda_module clkiln_cuda_load(clkiln *kiln, clkiln_cuda_context context,
                                               const char *path, clkiln_error *error);

/* `module` may be NULL. */
CLKILN_API clkiln_status clkiln_cuda_unload(clkiln *kiln, clkiln_cuda_context context,
                                            clkiln_cuda_module module, clkiln_error *error);

/* Finds a kernel by its name ("step", "heat::step"), by one of the request's `instances`
 * ("reduce<float, 256>") or by its symbol. A name that several overloads share is an error.
 * `report` comes from the module's build. If it is NULL, instances cannot be found, and other C++
 * names need a driver for CUDA 12.4 or later. The function lasts as long as its module. Returns
 * NULL on failure. */
CLKILN_API clkiln_cuda_function clkiln_cuda_kernel(clkiln *kiln, clkiln_cuda_context context,
                                                   clkiln_cuda_module module,
                                                   const clkiln_report *report, const char *name,
                                                   clkiln_error *error);

/* Finds a __device__ or __constant__ variable by one of the request's `instances` ("&heat::table",
 * with or without the "&") or by its symbol, which outside a namespace or template is its name.
 * `report` comes from the module's build; if it is NULL, instances cannot be found. Stores the size
 * in bytes, unless `size` is NULL. The address lasts as long as its module. Returns 0 on failure.
 */
CLKILN_API clkiln_cuda_address clkiln_cuda_variable(clkiln *kiln, clkiln_cuda_context context,
                                                    clkiln_cuda_module module,
                                                    const clkiln_report *report, const char *name,
                                                    size_t *size, clkiln_error *error);

#endif
