/* The one interface behind which OpenCL and CUDA differ. The host and the worker both use it. */
#ifndef KILN_BACKEND_H
#define KILN_BACKEND_H

#include "backend/unit.h"
#include "base/environment.h"

#include <clkiln/request.h>

typedef struct kiln_backend kiln_backend;

/* One for each distinct device of a handle; read-only once described. */
typedef struct kiln_device {
    const kiln_backend *backend;
    void *driver;     /* what start() returned */
    void *native;     /* the bound target's `device` */
    const char *arch; /* the bound target's `arch`, or "" */
    kiln_arena arena; /* holds all below */

    clkiln_facts facts;
    /* Pairs of a label ("the driver version") and its value, for all that changes the code compiled
     * for this device. They go into the key, so like devices must have equal ones. A miss is
     * explained as "<label> changed". */
    kiln_strings identity;
    kiln_strings variables; /* OpenCL: see kiln_device_variables() */
    /* What reopen() needs to find this very device; empty if another process cannot. */
    kiln_bytes address;
    size_t most_workers; /* that its memory has room for; 0 if they need none of it */
    void *extra;         /* the back end's own */
} kiln_device;

/* How much of a product compile() makes, beside the log and the kernel names. */
typedef enum kiln_depth {
    KILN_DEPTH_PROGRAM, /* no binary is needed */
    KILN_DEPTH_BINARY,
    KILN_DEPTH_FINAL /* also `fast_binary`; asked only inside a worker */
} kiln_depth;

/* What a request means for the compiler's options. */
typedef struct kiln_settings {
    clkiln_implementation implementation; /* the real one, unless the caller overrode it */
    clkiln_math math;                     /* never CLKILN_MATH_AUTO */
    int c_version;                        /* 0: none named */
    unsigned request_flags;
    bool is_opencl_source; /* the file name ends in ".cl" */
    bool no_optimization;
    bool debug;
    bool verbose;
    bool save_temporaries;
    bool wavefront64;
    kiln_strings raw_options; /* the user's, one word each, without -D, -U, -I and -include */
} kiln_settings;

typedef struct kiln_dialect {
    kiln_strings options;
    const char *prologue;     /* source that precedes everything; it may include from cl/ */
    unsigned unit_flags;      /* for kiln_unit.flags */
    const char *needs_source; /* why a binary would lose what was asked for, or NULL */
    kiln_strings notes;       /* for the report */
    kiln_supplied_headers supplied;
} kiln_dialect;

/* Every function may be called from several threads at once. */
struct kiln_backend {
    bool headers_in_memory; /* see kiln_unit; if so, nothing is staged on disk */
    bool is_cpp;            /* the source language, for the scanner */
    bool scales_on_threads; /* so a batch needs workers only for isolation */

    /* State for one handle or worker; `environment` outlives it. NULL on failure. */
    void *(*start)(const kiln_environment *environment, clkiln_error *error);
    void (*stop)(void *driver);

    /* Checks a caller's target and completes it, on the caller's thread. Afterwards `device` and
     * `arch` tell distinct devices apart, and `context` is NULL only if nothing can be loaded. */
    bool (*bind)(void *driver, clkiln_target *target, clkiln_error *error);
    /* Fills the members from `facts` on. forget() follows every describe(), even a failed one. */
    bool (*describe)(kiln_device *device, const kiln_environment *environment, clkiln_error *error);
    void (*forget)(kiln_device *device);
    /* In a worker: a bound target to compile with. It lasts until the process ends, and may point
     * into `address`. */
    bool (*reopen)(void *driver, kiln_bytes address, clkiln_target *target, clkiln_error *error);

    /* Pure: the same settings give the same dialect. */
    bool (*translate)(const kiln_device *device, const kiln_settings *settings, kiln_arena *arena,
                      kiln_dialect *dialect, clkiln_error *error);

    /* Only for a device whose facts have no warp size. */
    bool (*probe_warp)(const kiln_device *device, void *context, const kiln_strings *options,
                       int *warp_size, clkiln_error *error);

    /* Compiles a staged unit, and fills the product's log even on failure. Bad source is
     * CLKILN_ERROR_COMPILE. Unless `program` is NULL, it gets the program in `context`. */
    bool (*compile)(const kiln_device *device, void *context, const kiln_unit *unit,
                    kiln_depth depth, kiln_arena *arena, kiln_product *product, void **program,
                    clkiln_error *error);
    bool (*load)(const kiln_device *device, void *context, const kiln_strings *options,
                 const kiln_product *product, void **program, clkiln_error *error);
    void (*release)(const kiln_device *device, void *context, void *program);
};

extern const kiln_backend kiln_opencl_backend;
extern const kiln_backend kiln_cuda_backend;

/* NULL if there is no such back end. */
const kiln_backend *kiln_backend_for(clkiln_backend backend, clkiln_error *error);

/* `target` is bound. A device that fails to open needs no closing. */
bool kiln_device_open(kiln_device *device, const kiln_backend *backend, void *driver,
                      clkiln_target target, const kiln_environment *environment,
                      clkiln_error *error);
void kiln_device_close(kiln_device *device);

#endif
