/* nvJitLink, NVIDIA's linker, loaded at run time. Tests compare these declarations with NVIDIA's.
 */
#ifndef KILN_CUDA_JITLINK_H
#define KILN_CUDA_JITLINK_H

#include "compiler/nvrtc/toolkit.h"

typedef struct nvJitLink *kiln_jitlink_handle;

#define KILN_JITLINK_CONSTANTS(X)                                                                  \
    X(NVJITLINK_SUCCESS, 0)                                                                        \
    X(NVJITLINK_ERROR_INTERNAL, 6)                                                                 \
    X(NVJITLINK_INPUT_CUBIN, 1)                                                                    \
    X(NVJITLINK_INPUT_PTX, 2)                                                                      \
    X(NVJITLINK_INPUT_LTOIR, 3)                                                                    \
    X(NVJITLINK_INPUT_LIBRARY, 6)

enum {
#define KILN_JITLINK_CONSTANT(name, value) KILN_##name = (value),
    KILN_JITLINK_CONSTANTS(KILN_JITLINK_CONSTANT)
#undef KILN_JITLINK_CONSTANT
};

/* The name and the parameters. Each of nvJitLink's enums, and so each result, is an int. */
#define KILN_JITLINK_CALLS(X)                                                                      \
    X(nvJitLinkCreate, (kiln_jitlink_handle * handle, uint32_t count, const char **options))       \
    X(nvJitLinkDestroy, (kiln_jitlink_handle * handle))                                            \
    X(nvJitLinkAddData,                                                                            \
      (kiln_jitlink_handle handle, int kind, const void *data, size_t size, const char *name))     \
    X(nvJitLinkAddFile, (kiln_jitlink_handle handle, int kind, const char *path))                  \
    X(nvJitLinkComplete, (kiln_jitlink_handle handle))                                             \
    X(nvJitLinkGetLinkedCubinSize, (kiln_jitlink_handle handle, size_t * size))                    \
    X(nvJitLinkGetLinkedCubin, (kiln_jitlink_handle handle, void *cubin))                          \
    X(nvJitLinkGetLinkedPtxSize, (kiln_jitlink_handle handle, size_t * size))                      \
    X(nvJitLinkGetLinkedPtx, (kiln_jitlink_handle handle, char *ptx))                              \
    X(nvJitLinkGetErrorLogSize, (kiln_jitlink_handle handle, size_t * size))                       \
    X(nvJitLinkGetErrorLog, (kiln_jitlink_handle handle, char *log))                               \
    X(nvJitLinkGetInfoLogSize, (kiln_jitlink_handle handle, size_t * size))                        \
    X(nvJitLinkGetInfoLog, (kiln_jitlink_handle handle, char *log))

/* What a link reads beside the objects. */
typedef struct kiln_linker_files {
    int release;                /* of CUDA, such as 13 */
    const char *library;        /* nvJitLink, or NULL */
    const char *device_runtime; /* libcudadevrt, or NULL */
} kiln_linker_files;

typedef struct kiln_jitlink_input {
    int kind;
    kiln_bytes code; /* a NUL follows it */
    const char *name;
} kiln_jitlink_input;

typedef KILN_LIST(kiln_jitlink_input) kiln_jitlink_inputs;

typedef struct kiln_jitlink_job {
    kiln_strings options;
    kiln_jitlink_inputs inputs;
    bool needs_device_runtime;
    bool makes_ptx; /* as the options say */

    int result; /* of the first call that failed */
    const char *log;
    kiln_bytes code; /* a NUL follows it */
} kiln_jitlink_job;

/* Only those that were installed with this NVRTC: an older linker cannot read its code. */
kiln_linker_files kiln_linker_find(const kiln_toolkit *toolkit, kiln_arena *arena);

/* For the key. It is equal for copies of the files, and does not load them. */
const char *kiln_linker_identity(const kiln_linker_files *files, kiln_arena *arena);

/* Fills the job's last members. Returns false if the linker could not be tried, and then says what
 * to install. */
bool kiln_jitlink_run(const kiln_linker_files *files, kiln_jitlink_job *job, kiln_arena *arena,
                      clkiln_error *error);

#endif
