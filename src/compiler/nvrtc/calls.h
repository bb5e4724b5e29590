/* The NVRTC compiler. It needs no GPU and no driver, and writes only precompiled headers. */
#ifndef KILN_NVRTC_CALLS_H
#define KILN_NVRTC_CALLS_H

#include "compiler/compiler.h"
#include "compiler/nvrtc/nvrtc.h"
#include "compiler/nvrtc/pch.h"

/* What one handle or worker knows of NVRTC. Each part is opened when it is first needed, so a hit
 * does not load the library. The CUDA runtime owns this, and sets `lock`, `cuda_home` and
 * `pch`. */
typedef struct kiln_nvrtc_state {
    const char *cuda_home; /* borrowed; it may be NULL */
    kiln_mutex lock;       /* guards the members below until they are filled */
    kiln_arena arena;
    kiln_toolkit toolkit;
    kiln_nvrtc nvrtc;
    bool has_nvrtc;
    kiln_pch_store pch;
} kiln_nvrtc_state;

/* The first call that succeeds decides the toolkit: that of `library`, or with NULL the one that a
 * search finds. It is thread-safe, and returns NULL on failure. */
const kiln_toolkit *kiln_nvrtc_state_toolkit(kiln_nvrtc_state *state, const char *library,
                                             clkiln_error *error);

#define KILN_ARCH_OPTION "--gpu-architecture="

typedef struct kiln_arch {
    int capability;     /* 90 for sm_90 */
    bool is_virtual;    /* compute_90, which makes PTX */
    const char *suffix; /* "", or "a" or "f" for code that is tied to one GPU or family */
} kiln_arch;

bool kiln_arch_parse(const char *name, kiln_arch *arch, clkiln_error *error);
const char *kiln_arch_name(kiln_arena *arena, kiln_arch arch);

/* Replaces `arch` by what this NVRTC can make for such a GPU: its own cubin, else the nearest
 * cubin that runs on it, else the nearest PTX. */
bool kiln_arch_choose(const kiln_nvrtc *nvrtc, kiln_arch *arch, clkiln_error *error);

/* The first option is always KILN_ARCH_OPTION, with the device's unless the raw options name one.
 */
bool kiln_nvrtc_set_up(const kiln_device *device, const kiln_settings *settings, kiln_arena *arena,
                       kiln_compiler_setup *setup, clkiln_error *error);

/* Whether the options give -v to the assembler. */
bool kiln_nvrtc_is_verbose(const kiln_strings *options);

/* Adds what nvJitLink needs to go on as NVRTC's `options` ask. It `optimizes` LTO IR into PTX,
 * `assembles` PTX, or else only links. */
void kiln_nvrtc_add_link_options(const kiln_strings *options, bool optimizes, bool assembles,
                                 kiln_arena *arena, kiln_strings *list);

/* kiln_compiler.link() */
bool kiln_nvrtc_link(const kiln_device *device, void *context, const kiln_task *task,
                     kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);

/* The unit's options are those of kiln_nvrtc_set_up(). The log is filled even on failure. */
bool kiln_nvrtc_compile(const kiln_nvrtc *nvrtc, const kiln_task *task, kiln_arena *arena,
                        kiln_artifact *artifact, clkiln_error *error);
/* The same, for a unit whose texts are OpenCL C. */
bool kiln_nvrtc_compile_opencl(const kiln_nvrtc *nvrtc, const kiln_task *task, kiln_arena *arena,
                               kiln_artifact *artifact, clkiln_error *error);

#endif
