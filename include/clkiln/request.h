/* What to build. */
#ifndef CLKILN_REQUEST_H
#define CLKILN_REQUEST_H

#include <clkiln/device.h>

typedef enum clkiln_math {
    CLKILN_MATH_AUTO,    /* fast under the GROMACS convention, else default */
    CLKILN_MATH_STRICT,  /* no mad and no contraction */
    CLKILN_MATH_DEFAULT, /* adds no flag */
    CLKILN_MATH_FAST     /* -cl-fast-relaxed-math -cl-denorms-are-zero */
} clkiln_math;

/* Each value is what kernels see as CLKILN_PRECISION. */
typedef enum clkiln_precision {
    CLKILN_PRECISION_NONE = 0,
    CLKILN_PRECISION_HALF = 16,
    CLKILN_PRECISION_SINGLE = 32,
    CLKILN_PRECISION_DOUBLE = 64,
    CLKILN_PRECISION_COMPLEX_SINGLE = 3232,
    CLKILN_PRECISION_COMPLEX_DOUBLE = 6464
} clkiln_precision;

/* For `c_version`: the highest OpenCL C that the device has. */
#define CLKILN_C_HIGHEST (-1)

typedef enum clkiln_flag {
    /* Compile in a worker process, so that a compiler crash is only a failed build. */
    CLKILN_ISOLATE = 1 << 0,
    /* Succeed only once the program is in the cache, in its fastest form. */
    CLKILN_WARM = 1 << 1,
    /* Neither read nor write the cache on disk. */
    CLKILN_NO_CACHE = 1 << 2,
    /* Fail a program whose log holds a warning. */
    CLKILN_WARNINGS_AS_ERRORS = 1 << 3,
    /* Put all that the compiler saw in clkiln_report.source, and log it on failure. */
    CLKILN_SHOW_SOURCE = 1 << 4,
    /* CUDA: the project brings its own int32_t and the like. */
    CLKILN_NO_INTEGER_TYPES = 1 << 5,
    /* CUDA: the project brings its own header for OpenCL C. */
    CLKILN_NO_OPENCL_SHIM = 1 << 6
} clkiln_flag;

/* Zero means the default for every member but `size`. The compiler sees, in order: clkiln's and
 * the handle's defines, the preamble, this request's defines, the source. */
typedef struct clkiln_request {
    size_t size CLKILN_SIZED_AS(clkiln_request); /* its sizeof, which lets the struct grow */

    /* The program is `file`, relative to the root, or `source`. With both, `source` stands for
     * the text of `file`, which names it in logs and says where its includes are. On CUDA, a
     * `file` that ends in ".cl" is OpenCL C. */
    const char *file;
    const char *source;
    size_t source_length; /* 0: `source` ends with a NUL */
    const char *name;     /* in reports; default: `file` */
    const char *root;     /* replaces the handle's; FILE_PATH still wins */

    const clkiln_define *defines; /* a later one replaces an earlier one */
    size_t define_count;
    const char *const *include_dirs; /* searched before the handle's */
    size_t include_dir_count;
    const char *options;      /* quoted as in a shell; -D, -U, -I and -include work everywhere */
    const char *preamble;     /* source text, which may #include; replaces the handle's */
    const clkiln_file *files; /* these lie over the handle's */
    size_t file_count;

    clkiln_math math;
    clkiln_precision precision;
    int c_version;       /* 110, 120, 200, 300 or CLKILN_C_HIGHEST */
    const char *routine; /* the CLBlast convention defines ROUTINE_<routine> */

    /* Take another device's defines, warp size and math mode: "amd-gpu", "nvidia-gpu",
     * "intel-gpu", "arm-gpu", "qualcomm-gpu" or "apple-gpu". */
    const char *as_device;
    const clkiln_overrides *overrides;

    /* CUDA: template kernels to instantiate, such as "reduce<float, 256>". */
    const char *const *instances;
    size_t instance_count;

    unsigned flags; /* clkiln_flag values; an unknown bit is refused */
    double timeout; /* seconds; replaces the handle's, and implies CLKILN_ISOLATE */
} clkiln_request;

/* In C: CLKILN_REQUEST(.file = "heat.cl"). In C++: clkiln_request request{}; */
#define CLKILN_REQUEST(...) (&(const clkiln_request){.size = sizeof(clkiln_request), __VA_ARGS__})

#endif
