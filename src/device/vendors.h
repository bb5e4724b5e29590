/* The tables of vendors and implementations: how each is recognised, and what it gets. */
#ifndef KILN_VENDORS_H
#define KILN_VENDORS_H

#include "os/bytes.h"

#include <clkiln/device.h>

typedef enum kiln_scope { KILN_NEVER, KILN_ON_GPUS, KILN_ALWAYS } kiln_scope;

typedef struct kiln_vendor {
    const char *name;
    const char *macro;
    const char *spellings[4]; /* in CL_DEVICE_VENDOR */
    kiln_scope use_inline;
    kiln_scope use_mad;
    kiln_scope use_staggered_indices;
    kiln_scope use_global_fence;
    const char *gromacs_macro;
    const char *as_name; /* for as_device, which stands for a current GPU with this warp size */
    int as_warp_size;
    unsigned id; /* CL_DEVICE_VENDOR_ID */
} kiln_vendor;

/* Which calls to an OpenCL driver must be made by one thread at a time. */
typedef enum kiln_serial {
    /* Most drivers compile under a lock of their own anyway, and Intel's has crashed when two
     * threads built at once. */
    KILN_SERIAL_BUILDS,
    KILN_SERIAL_NOTHING,
    /* Every call on a program. Oclgrind keeps all the programs of a context in one LLVMContext,
     * with no lock. */
    KILN_SERIAL_PROGRAMS
} kiln_serial;

typedef struct kiln_implementation {
    const char *name;
    const char *spellings[3];  /* in CL_PLATFORM_NAME */
    const char *debug_flag;    /* if it is not -g */
    int debug_flag_since;      /* an OpenCL C version; the standard has -g from 2.0 on */
    unsigned variable_readers; /* KILN_READ_BY_ bits; Intel has two drivers, see kiln_is_neo() */
    kiln_serial serial;
    int misses_local_memory_since; /* a major version that may say 0 for any kernel */
    bool ignores_line_directives;
    bool rejects_debug_flag;
    bool binary_keeps_argument_info;
    bool binary_loses_options;  /* CL_PROGRAM_BUILD_OPTIONS */
    bool binary_loses_multiple; /* a kernel's preferred work-group multiple */
    /* Once asked for its binary, a program no longer initialises its program-scope variables. */
    bool binary_spoils_variables;
    bool has_no_code_for_bad_argument; /* clGetKernelArgInfo() gives CL_INVALID_VALUE instead */
    /* A binary of OpenCL C 1.x forgets that its work-groups must be uniform. */
    bool binary_loses_uniformity;
    bool lists_kernels_of_first_device; /* of the program, even if it was built for another */
    bool compiles_despite_kernels;      /* which keep only clBuildProgram() from their program */
    bool rebuild_adds_kernels;          /* to those of the builds before */
    bool links_at_kernel_creation;      /* so an undefined function does not fail the build */
    bool link_takes_all_options;        /* and needs them, as it is the link that generates code */
    bool link_spoils_printf;        /* in the live program, whose kernels then crash the driver */
    bool aborts_on_extern_variable; /* when it compiles a part that uses one */
    /* A failed link returns no program. Its callback gets one, before the call returns. */
    bool link_log_needs_callback;
    /* Asking for binaries aborts the process unless the build was for every device of the context.
     */
    bool binary_needs_lone_device;
    bool binary_is_costly; /* so compiles are handed over through the driver's own cache */
    bool has_fast_binary;  /* warming can do better than the driver's binary */
    bool own_cache_drops_log;
    bool own_cache_sees_includes; /* so it is safe for files that clkiln does not know */
    bool defines_beat_header;     /* -DM_PI=3 replaces the built-in value */
    bool opens_serially;          /* processes get their contexts one at a time */

    /* What it tells of a kernel's resources. */
    bool tells_private_memory;        /* others give a constant, or are not known not to */
    bool multiple_is_subgroup_size;   /* a kernel's preferred work-group multiple */
    bool subgroup_is_first_dimension; /* of each launch, so a kernel has no size of its own */
    bool binary_is_ptx;
    bool cpu_kernels_are_free; /* to make and query, so that every build can be measured */
} kiln_implementation;

enum {
    KILN_VENDOR_COUNT = CLKILN_VENDOR_APPLE + 1,
    KILN_IMPLEMENTATION_COUNT = CLKILN_IMPLEMENTATION_NVRTC + 1,
    KILN_DEVICE_TYPE_COUNT = CLKILN_DEVICE_ACCELERATOR + 1
};

extern const kiln_vendor kiln_vendors[KILN_VENDOR_COUNT];
extern const kiln_implementation kiln_implementations[KILN_IMPLEMENTATION_COUNT];

enum { KILN_WIDE_WAVEFRONT = 64 }; /* the larger of the two warp sizes of AMD's GPUs */

/* Whether it is a device of Intel's GPU driver, as opposed to its CPU runtime. */
bool kiln_is_neo(const clkiln_facts *facts);

/* The file name extension for a binary, which a NUL must follow. */
const char *kiln_binary_suffix(const char *binary);

/* Whether the driver's own cache could give this program as it was before an edit to a header. */
bool kiln_own_cache_hides_edits(const clkiln_facts *facts, kiln_bytes source,
                                bool has_include_dirs);

clkiln_vendor kiln_vendor_of(const char *vendor_text, unsigned vendor_id);
clkiln_implementation kiln_implementation_of(const char *platform_name,
                                             const char *platform_version);

#endif
