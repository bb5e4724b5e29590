/* AMD's comgr as a compiler that needs no device. It gets what ROCm's OpenCL driver gives it. */
#ifndef KILN_COMGR_H
#define KILN_COMGR_H

#include "compiler/comgr/library.h"
#include "compiler/compiler.h"

/* What comes before an architecture in comgr's names. */
#define KILN_COMGR_TRIPLE "amdgcn-amd-amdhsa--"

/* The architectures, without features such as ":xnack-". */
bool kiln_comgr_list_archs(const kiln_comgr *comgr, kiln_arena *arena, kiln_strings *archs,
                           clkiln_error *error);
/* Whether `arch` is one of `archs`, with no feature that it lacks. */
bool kiln_comgr_knows_arch(const kiln_comgr *comgr, const kiln_strings *archs, const char *arch,
                           kiln_arena *arena);

/* What ROCm reports of every GPU. */
extern const char kiln_rocm_extensions[];
enum { KILN_ROCM_C_VERSION = 200 };
/* The width of a wavefront, unless the options ask for 64. */
int kiln_rocm_warp_size(const kiln_device *device);

/* The options of clBuildProgram(), in the form that comgr's steps take. */
typedef struct kiln_comgr_options {
    kiln_comgr_language language;
    kiln_strings compile;
    kiln_strings generate_code;
} kiln_comgr_options;

/* An option that ROCm refuses is CLKILN_ERROR_COMPILE. */
bool kiln_rocm_translate_options(const kiln_comgr *comgr, const kiln_device *device,
                                 const char *given, kiln_arena *arena, kiln_comgr_options *options,
                                 clkiln_error *error);

/* As kiln_compiler.compile(), for an architecture that comgr knows. An object is LLVM bitcode. */
bool kiln_comgr_compile(const kiln_comgr *comgr, const kiln_device *device, const kiln_unit *unit,
                        kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);
bool kiln_comgr_link(const kiln_comgr *comgr, const kiln_device *device,
                     const kiln_artifact *objects, size_t count, kiln_arena *arena,
                     kiln_artifact *artifact, clkiln_error *error);

/* The names of the files that comgr is given. The source has ROCm's, which log_parse.c knows. */
#define KILN_COMGR_SOURCE_NAME "CompileSource"
#define KILN_COMGR_HEADER_NAME "clkiln-opencl-base.h"

/* Drops the directories that differ with each compile, or with each build of comgr. */
kiln_bytes kiln_comgr_tidy_log(kiln_arena *arena, const char *log);

/* Fills the artifact's kernels and resources from the executable in `set`, which is its binary. */
bool kiln_comgr_read_kernels(const kiln_comgr *comgr, kiln_comgr_handle set, kiln_arena *arena,
                             kiln_artifact *artifact, clkiln_error *error);

#endif
