/* clkiln for CUDA: kernel source in, a ready CUmodule out.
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

/* The very types that <cuda.h> calls CUcontext, CUmodule and CUfunction. */
typedef struct CUctx_st *clkiln_cuda_context;
typedef struct CUmod_st *clkiln_cuda_module;
typedef struct CUfunc_st *clkiln_cuda_function;

/* The GPU of `context`. NULL is looked up on the thread that hands the target to clkiln. */
CLKILN_API clkiln_target clkiln_cuda_target(clkiln_cuda_context context);

/* For compiling and caching with no GPU and no driver; it yields no module. `arch` is borrowed:
 * "sm_90" or "sm_90a" makes a cubin, and "compute_90" makes PTX. */
CLKILN_API clkiln_target clkiln_cuda_arch_target(const char *arch);

/* Returns a module of the caller's own in `context`, to be freed with cuModuleUnload() or
 * clkiln_cuda_unload(). Returns NULL on failure, also when `kiln` is NULL. */
CLKILN_API clkiln_cuda_module clkiln_cuda_build(clkiln *kiln, clkiln_cuda_context context,
                                                const clkiln_request *request,
                                                clkiln_report **report);

/* Waits for one program of a batch and hands it over to the caller. NULL if it failed, was taken
 * before, is no CUDA program or was built with no GPU. */
CLKILN_API clkiln_cuda_module clkiln_batch_take_module(clkiln_batch *batch, size_t index);

/* Loads a ready cubin, fatbin or PTX file, told apart by content. `path` is taken as fopen() takes
 * it. The module is the caller's own. Returns NULL on failure. */
CLKILN_API clkiln_cuda_module clkiln_cuda_load(clkiln *kiln, clkiln_cuda_context context,
                                               const char *path, clkiln_error *error);

/* Takes a NULL module. */
CLKILN_API clkiln_status clkiln_cuda_unload(clkiln *kiln, clkiln_cuda_context context,
                                            clkiln_cuda_module module, clkiln_error *error);

/* Finds a kernel by its name ("step", "heat::step"), by one of the request's `instances`
 * ("reduce<float, 256>") or by its symbol. A name that overloads share is refused. `report` is that
 * of the module's build. It may be NULL: instances are then unknown, and other C++ names need a
 * driver for CUDA 12.4 or later. The function lasts as long as its module. NULL on failure. */
CLKILN_API clkiln_cuda_function clkiln_cuda_kernel(clkiln *kiln, clkiln_cuda_context context,
                                                   clkiln_cuda_module module,
                                                   const clkiln_report *report, const char *name,
                                                   clkiln_error *error);

#endif
