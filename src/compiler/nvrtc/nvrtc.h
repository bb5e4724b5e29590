/* NVRTC, loaded at run time. Tests compare these declarations with NVIDIA's. */
#ifndef KILN_CUDA_NVRTC_H
#define KILN_CUDA_NVRTC_H

#include "compiler/nvrtc/toolkit.h"

typedef struct _nvrtcProgram *kiln_nvrtc_program;

#define KILN_NVRTC_CONSTANTS(X)                                                                    \
    X(NVRTC_SUCCESS, 0)                                                                            \
    X(NVRTC_ERROR_OUT_OF_MEMORY, 1)                                                                \
    X(NVRTC_ERROR_INVALID_OPTION, 5)                                                               \
    X(NVRTC_ERROR_COMPILATION, 6)

enum {
#define KILN_NVRTC_CONSTANT(name, value) KILN_##name = (value),
    KILN_NVRTC_CONSTANTS(KILN_NVRTC_CONSTANT)
#undef KILN_NVRTC_CONSTANT
};

/* The type returned, the name and the parameters. An nvrtcResult is an int. */
#define KILN_NVRTC_CALLS(X)                                                                        \
    X(const char *, nvrtcGetErrorString, (int result))                                             \
    X(int, nvrtcVersion, (int *major, int *minor))                                                 \
    X(int, nvrtcGetNumSupportedArchs, (int *count))                                                \
    X(int, nvrtcGetSupportedArchs, (int *archs))                                                   \
    X(int, nvrtcCreateProgram,                                                                     \
      (kiln_nvrtc_program * program, const char *source, const char *name, int header_count,       \
       const char *const *header_texts, const char *const *header_names))                          \
    X(int, nvrtcDestroyProgram, (kiln_nvrtc_program * program))                                    \
    X(int, nvrtcAddNameExpression, (kiln_nvrtc_program program, const char *name))                 \
    X(int, nvrtcCompileProgram,                                                                    \
      (kiln_nvrtc_program program, int count, const char *const *options))                         \
    X(int, nvrtcGetLoweredName,                                                                    \
      (kiln_nvrtc_program program, const char *name, const char **symbol))                         \
    X(int, nvrtcGetProgramLogSize, (kiln_nvrtc_program program, size_t * size))                    \
    X(int, nvrtcGetProgramLog, (kiln_nvrtc_program program, char *log))                            \
    X(int, nvrtcGetPTXSize, (kiln_nvrtc_program program, size_t * size))                           \
    X(int, nvrtcGetPTX, (kiln_nvrtc_program program, char *ptx))                                   \
    X(int, nvrtcGetCUBINSize, (kiln_nvrtc_program program, size_t * size))                         \
    X(int, nvrtcGetCUBIN, (kiln_nvrtc_program program, char *cubin))

/* NULL before CUDA 12. */
#define KILN_NVRTC_LTO_CALLS(X)                                                                    \
    X(int, nvrtcGetLTOIRSize, (kiln_nvrtc_program program, size_t * size))                         \
    X(int, nvrtcGetLTOIR, (kiln_nvrtc_program program, char *code))

typedef struct kiln_nvrtc {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define KILN_NVRTC_MEMBER(type, name, parameters) type(*name) parameters;
    KILN_NVRTC_CALLS(KILN_NVRTC_MEMBER)
    KILN_NVRTC_LTO_CALLS(KILN_NVRTC_MEMBER)
#undef KILN_NVRTC_MEMBER
    const kiln_toolkit *toolkit;
    struct kiln_pch_store *pch; /* NULL if it cannot precompile headers */
    int major;
    int minor;
    int *archs; /* the compute capabilities that it knows, such as 90, in ascending order */
    int arch_count;
} kiln_nvrtc;

/* Loads the NVRTC that `toolkit` describes. `toolkit` and `arena` must outlive the table. */
bool kiln_nvrtc_open(kiln_nvrtc *nvrtc, const kiln_toolkit *toolkit, kiln_arena *arena,
                     clkiln_error *error);

/* Whether `result` is success. If not, records it with NVRTC's name for it. */
bool kiln_nvrtc_check(const kiln_nvrtc *nvrtc, const char *call, int result, clkiln_error *error);

#define KILN_NVRTC_CALL(nvrtc, error, call, ...)                                                   \
    kiln_nvrtc_check((nvrtc), #call, (nvrtc)->call(__VA_ARGS__), (error))

#endif
