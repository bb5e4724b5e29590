/* A compiler turns a task into an artifact. Some need no device to do so. Every function may be
 * called from several threads at once. */
#ifndef KILN_COMPILER_H
#define KILN_COMPILER_H

#include "device/choices.h"
#include "device/device.h"
#include "source/defines.h"
#include "source/supplied.h"
#include "task/survey.h"
#include "task/task.h"

/* A request's settings, in the form that one compiler takes. */
typedef struct kiln_compiler_setup {
    kiln_strings options;
    const char *prologue;     /* source that precedes everything; it may include from cl/ */
    unsigned unit_flags;      /* for kiln_unit.flags */
    const char *needs_source; /* why a binary would lose what was asked for, or NULL */
    kiln_strings notes;       /* for the report */
    kiln_supplied_headers supplied;
    bool needs_link;    /* the options make code that must be linked, even with no other part */
    const char *linker; /* for the key: what a link uses beyond the device's identity; or NULL */
} kiln_compiler_setup;

typedef struct kiln_compiler {
    bool headers_in_memory; /* see kiln_unit; if so, nothing is staged on disk */
    bool is_cpp;            /* the source language, for the scanner */
    bool makes_programs;    /* given a context, compile() leaves a live program in the artifact */
    bool prefers_worker;    /* it brings an LLVM of its own, which may clash with the host's */
    /* Variables that a worker sets to "0" before it loads the compiler. NULL follows the last. */
    const char *const *switched_off;

    /* The same settings always give the same set-up. */
    bool (*set_up)(const kiln_device *device, const kiln_settings *settings, kiln_arena *arena,
                   kiln_compiler_setup *setup, clkiln_error *error);

    /* Fills the artifact's log even on failure. Bad source is CLKILN_ERROR_COMPILE. `context` may
     * be NULL. The artifact starts with its `options` set. */
    bool (*compile)(const kiln_device *device, void *context, const kiln_task *task,
                    kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);
    /* As compile(), for a KILN_TASK_LINK. An undefined or doubly defined symbol is
     * CLKILN_ERROR_COMPILE, and the log names it. The log leaves out what the parts' compiles said.
     * NULL if the compiler cannot link. */
    bool (*link)(const kiln_device *device, void *context, const kiln_task *task, kiln_arena *arena,
                 kiln_artifact *artifact, clkiln_error *error);
    /* Only for a device whose facts have no warp size. */
    bool (*probe)(const kiln_device *device, void *context, const kiln_task *task,
                  kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error);
    /* Only for a compiler that needs no device. The device's architecture may be unknown to it. */
    bool (*survey)(const kiln_device *device, kiln_arena *arena, kiln_survey *found,
                   clkiln_error *error);
} kiln_compiler;

extern const kiln_compiler kiln_opencl_compiler;
extern const kiln_compiler kiln_nvrtc_compiler;
extern const kiln_compiler kiln_comgr_compiler;
extern const kiln_compiler kiln_ocloc_compiler;

/* The options for a probe: it leaves out those that cannot change the code. */
kiln_strings kiln_probe_options(const kiln_strings *options, kiln_arena *arena);

/* Every compiler reads a built-in header after its -D options, but before the source and so before
 * clkiln's #define lines. This makes those lines act like -D. A macro that the header tests is also
 * passed as an option. One that the header defines moves from the lists to the prologue, inside an
 * #ifndef. Each list must be merged, and stays so. */
void kiln_defines_meet_header(kiln_arena *arena, const clkiln_facts *device, kiln_defines *early,
                              kiln_defines *late, kiln_compiler_setup *setup);

#endif
