/* A stand-in for libcuda.so.1 or nvcuda.dll. It reads real cubins and PTX, keeps memory, and
 * records launches without running them. It is as strict as the driver about contexts and handles.
 *
 * A test that links it (fake_cuda_dep) gives it to the library's dlopen(). A child process gets it
 * through LD_LIBRARY_PATH=FAKE_CUDA_DIRECTORY. Read and write `fake_cuda` only while no other
 * thread is in the driver. */
#ifndef FAKE_CUDA_H
#define FAKE_CUDA_H

#include "constants.h"
#include "runtime/cuda/driver.h"

enum { FAKE_CUDA_GPUS = 4, FAKE_CUDA_ARGUMENTS = 16, FAKE_CUDA_ARGUMENT_SIZE = 64 };

typedef struct fake_cuda_launch {
    char symbol[128];
    unsigned grid[3];
    unsigned block[3];
    unsigned shared_size;
    kiln_cuda_stream stream;
    clkiln_cuda_context context;
    size_t argument_count; /* known only for a kernel from a cubin */
    unsigned char arguments[FAKE_CUDA_ARGUMENTS][FAKE_CUDA_ARGUMENT_SIZE];
} fake_cuda_launch;

typedef struct fake_cuda_state {
    /* What it pretends to be. */
    int gpu_count;                    /* 1; with 0, cuInit() fails */
    int capabilities[FAKE_CUDA_GPUS]; /* 90 each */
    int version;                      /* 13000; it refuses code from too new a toolkit */
    int best_block_size;              /* 256 */
    const char *failing_call;         /* without its suffix: "cuMemAlloc" */
    int failure;                      /* what that call returns */
    /* May play the kernel: a device address is a host pointer. It must not call the driver. */
    void (*on_launch)(const fake_cuda_launch *launch);

    /* What has happened. */
    int init_count;
    int load_count;
    int loaded_capability; /* of the last module */
    bool loaded_ptx;
    int synchronize_count;
    int launch_count;
    fake_cuda_launch last_launch;
    int live_objects; /* retained contexts, modules, streams and memory */
} fake_cuda_state;

extern fake_cuda_state fake_cuda;

/* Back to the defaults above. */
void fake_cuda_reset(void);

/* The driver's calls under the library's types, for a test that uses them itself. */
#define FAKE_CUDA_PROTOTYPE(name, suffix, parameters) int name##suffix parameters;
KILN_CUDA_CALLS(FAKE_CUDA_PROTOTYPE)
KILN_CUDA_NEWER_CALLS(FAKE_CUDA_PROTOTYPE)
#undef FAKE_CUDA_PROTOTYPE

#endif
