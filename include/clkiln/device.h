/* The device that a program is built for, and what clkiln knows about it. */
#ifndef CLKILN_DEVICE_H
#define CLKILN_DEVICE_H

#include <clkiln/core.h>

typedef enum clkiln_backend { CLKILN_BACKEND_OPENCL, CLKILN_BACKEND_CUDA } clkiln_backend;

/* A device in the caller's context. Make one with clkiln_opencl_target() or clkiln_cuda_target().
 * It holds no reference, so the context must stay valid until the builds that use it have
 * finished. */
typedef struct clkiln_target {
    clkiln_backend backend;
    void *context;    /* cl_context or CUcontext */
    void *device;     /* cl_device_id */
    const char *arch; /* with no GPU, an architecture such as "gfx90a", "dg2" or "sm_90" */
} clkiln_target;

/* Names an architecture for its vendor's compiler, which needs no GPU and no driver. Programs can
 * be warmed and inspected for it, but not loaded. It borrows `arch`. */
CLKILN_API clkiln_target clkiln_arch_target(const char *arch);

/* The maker of the hardware. */
typedef enum clkiln_vendor {
    CLKILN_VENDOR_UNKNOWN,
    CLKILN_VENDOR_AMD,
    CLKILN_VENDOR_NVIDIA,
    CLKILN_VENDOR_INTEL,
    CLKILN_VENDOR_ARM,
    CLKILN_VENDOR_QUALCOMM,
    CLKILN_VENDOR_APPLE
} clkiln_vendor;

/* The driver and its compiler. For PoCL on an AMD CPU, the vendor is AMD and the implementation is
 * PoCL. */
typedef enum clkiln_implementation {
    CLKILN_IMPLEMENTATION_UNKNOWN,
    CLKILN_IMPLEMENTATION_AMD,
    CLKILN_IMPLEMENTATION_NVIDIA,
    CLKILN_IMPLEMENTATION_INTEL,
    CLKILN_IMPLEMENTATION_ARM,
    CLKILN_IMPLEMENTATION_QUALCOMM,
    CLKILN_IMPLEMENTATION_APPLE,
    CLKILN_IMPLEMENTATION_POCL,
    CLKILN_IMPLEMENTATION_RUSTICL,
    CLKILN_IMPLEMENTATION_CLOVER,
    CLKILN_IMPLEMENTATION_OCLGRIND,
    CLKILN_IMPLEMENTATION_NVRTC
} clkiln_implementation;

typedef enum clkiln_device_type {
    CLKILN_DEVICE_OTHER,
    CLKILN_DEVICE_CPU,
    CLKILN_DEVICE_GPU,
    CLKILN_DEVICE_ACCELERATOR
} clkiln_device_type;

/* These return static text, such as "NVIDIA", "PoCL" and "GPU". */
CLKILN_API const char *clkiln_vendor_name(clkiln_vendor vendor);
CLKILN_API const char *clkiln_implementation_name(clkiln_implementation implementation);
CLKILN_API const char *clkiln_device_type_name(clkiln_device_type type);

/* A device's properties. None of the strings is NULL. Later releases may add members at the end. */
typedef struct clkiln_facts {
    clkiln_backend backend;
    clkiln_vendor vendor;
    clkiln_implementation implementation;
    clkiln_device_type type;
    const char *name;
    const char *platform;
    const char *driver_version;
    const char *extensions;
    int c_version;          /* the highest OpenCL C version, such as 120; 0 for CUDA */
    int compute_capability; /* NVIDIA: 90 for 9.0; otherwise 0 */
    int warp_size;          /* 0 if it must be measured; see clkiln_report.warp_size */
    bool has_half;
    bool has_double;
    bool has_intel_subgroups;
} clkiln_facts;

/* The result belongs to the handle. An OpenCL target's context may be NULL here. Returns NULL on
 * failure. */
CLKILN_API const clkiln_facts *clkiln_device_facts(clkiln *kiln, clkiln_target target,
                                                   clkiln_error *error);

/* A compiler that needs no GPU. Later releases may add members at the end. */
typedef struct clkiln_compiler {
    const char *name; /* "comgr", "ocloc" or "NVRTC" */
    const char *version;
    const char *library;      /* the path of its file */
    const char *const *archs; /* the architectures that it knows */
    size_t arch_count;
} clkiln_compiler;

/* Finds the compiler of AMD, Intel or NVIDIA. The result belongs to the handle. If it is not
 * installed, this returns NULL, and the error names its package. Thread-safe. */
CLKILN_API const clkiln_compiler *clkiln_find_compiler(clkiln *kiln, clkiln_vendor vendor,
                                                       clkiln_error *error);

typedef enum clkiln_switch { CLKILN_AUTO, CLKILN_ON, CLKILN_OFF } clkiln_switch;

/* Replaces a device's properties, and the code choices that clkiln derives from them, for one
 * request. Zero keeps the detected value. To set "unknown" or "other", pass CLKILN_GENERIC. */
typedef struct clkiln_overrides {
    size_t size CLKILN_SIZED_AS(clkiln_overrides); /* sizeof the struct, so that it can grow */

    int vendor;         /* a clkiln_vendor */
    int implementation; /* a clkiln_implementation; it selects the vendor-specific options */
    int type;           /* a clkiln_device_type */
    int c_version;
    int compute_capability;
    int warp_size;
    clkiln_switch has_half;
    clkiln_switch has_double;
    clkiln_switch has_intel_subgroups;

    clkiln_switch use_inline;
    clkiln_switch use_mad;
    clkiln_switch use_staggered_indices;
    clkiln_switch use_global_fence;

    int reserved; /* never read: in release 0.1 this was padding, which may hold anything */
} clkiln_overrides;

#define CLKILN_GENERIC (-1)
#define CLKILN_OVERRIDES(...)                                                                      \
    (&(const clkiln_overrides){.size = sizeof(clkiln_overrides), __VA_ARGS__})

#endif
