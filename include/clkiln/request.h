/* A request describes one program to build. */
#ifndef CLKILN_REQUEST_H
#define CLKILN_REQUEST_H

#include <clkiln/device.h>
#include <clkiln/resources.h>

typedef enum clkiln_math {
    CLKILN_MATH_AUTO,    /* FAST under the GROMACS convention, and otherwise DEFAULT */
    CLKILN_MATH_STRICT,  /* no mad, and no contraction of a * b + c */
    CLKILN_MATH_DEFAULT, /* adds no compiler option */
    CLKILN_MATH_FAST     /* -cl-fast-relaxed-math -cl-denorms-are-zero */
} clkiln_math;

/* Kernels see the chosen value as the macro CLKILN_PRECISION. */
typedef enum clkiln_precision {
    CLKILN_PRECISION_NONE = 0,
    CLKILN_PRECISION_HALF = 16,
    CLKILN_PRECISION_SINGLE = 32,
    CLKILN_PRECISION_DOUBLE = 64,
    CLKILN_PRECISION_COMPLEX_SINGLE = 3232,
    CLKILN_PRECISION_COMPLEX_DOUBLE = 6464
} clkiln_precision;

/* A value for `c_version`: the highest OpenCL C version that the device supports. */
#define CLKILN_C_HIGHEST (-1)

typedef enum clkiln_flag {
    /* Compile in a worker process, so that a compiler crash only fails the build. */
    CLKILN_ISOLATE = 1 << 0,
    /* Succeed only once the program is in the cache, in the form that starts fastest. */
    CLKILN_WARM = 1 << 1,
    /* Neither read nor write the cache on disk. */
    CLKILN_NO_CACHE = 1 << 2,
    /* Fail a program whose build log contains a warning. */
    CLKILN_WARNINGS_AS_ERRORS = 1 << 3,
    /* Put all the source that the compiler got in clkiln_report.source, and log it on failure. */
    CLKILN_SHOW_SOURCE = 1 << 4,
    /* CUDA: do not define int32_t and similar types, because the project defines them. There
     * is then no <stdint.h> or <inttypes.h>. */
    CLKILN_NO_INTEGER_TYPES = 1 << 5,
    /* CUDA: leave out clkiln's header for OpenCL C, because the project has its own. */
    CLKILN_NO_OPENCL_SHIM = 1 << 6,
    /* OpenCL: give `source` and `options` to the driver byte for byte, as `clkiln run` does, and
     * share its cache entries. No setting of the handle shapes the program, and `file` is only a
     * name. The driver finds the includes on disk, unless `files` is not NULL. Then those are all
     * the headers, named as in the report of an earlier build, and `root` is that report's. Other
     * members that shape the source must be zero. A cached program may lack argument info. */
    CLKILN_VERBATIM = 1 << 7,
    /* Fill clkiln_report.resources, even if a cached program has to be compiled again for it. */
    CLKILN_RESOURCES = 1 << 8
} clkiln_flag;

/* The type of a SPIR-V specialization constant, and the member of clkiln_spec that has its value.
 */
typedef enum clkiln_spec_type {
    CLKILN_SPEC_TEXT, /* `text`, read as the type that the module gives it: "64", "0.5", "true" */
    CLKILN_SPEC_BOOL, /* `integer`, 0 or 1 */
    CLKILN_SPEC_INT8, /* `integer`, which must fit these four with or without a sign */
    CLKILN_SPEC_INT16,
    CLKILN_SPEC_INT32,
    CLKILN_SPEC_INT64,
    CLKILN_SPEC_HALF, /* `real`, rounded to these three */
    CLKILN_SPEC_FLOAT,
    CLKILN_SPEC_DOUBLE
} clkiln_spec_type;

/* As in {.id = 1, .type = CLKILN_SPEC_INT32, .integer = 64}. Leave the other two values zero. */
typedef struct clkiln_spec {
    uint32_t id; /* the constant's SpecId */
    clkiln_spec_type type;
    int64_t integer;
    double real;
    const char *text;
} clkiln_spec;

/* Zero selects the default for every member except `size`. The compiler gets clkiln's and the
 * handle's defines first, then the preamble, then this request's defines, and then the source. */
typedef struct clkiln_request {
    size_t size CLKILN_SIZED_AS(clkiln_request); /* sizeof the struct, so that it can grow */

    /* Give either `file`, relative to the kernel root, or `source`. If you give both, `source` is
     * used as the text of `file`, which names it in logs and says where its includes are. On CUDA,
     * a `file` that ends in ".cl" is compiled as OpenCL C. Either may be a SPIR-V module, which is
     * known by its magic number; in memory it needs `source_length`. */
    const char *file;
    const char *source;
    size_t source_length; /* 0 means that `source` ends with a NUL */
    const char *name;     /* the program's name in reports and logs; default: `file` */
    const char *root;     /* replaces the handle's kernel root, unless FILE_PATH is set */

    const clkiln_define *defines; /* a later one replaces an earlier one */
    size_t define_count;
    const char *const *include_dirs; /* searched before the handle's */
    size_t include_dir_count;
    /* Compiler options, quoted as in a shell. -D, -U, -I and -include work with every driver. */
    const char *options;
    const char *preamble;     /* source text, which may #include; replaces the handle's */
    const clkiln_file *files; /* searched before the handle's */
    size_t file_count;

    clkiln_math math;
    clkiln_precision precision;
    int c_version;       /* OpenCL C 110, 120, 200, 300 or 310, or CLKILN_C_HIGHEST */
    const char *routine; /* the CLBlast convention defines ROUTINE_<routine> */

    /* Build with another device's defines, warp size and math mode: "amd-gpu", "nvidia-gpu",
     * "intel-gpu", "arm-gpu", "qualcomm-gpu" or "apple-gpu". */
    const char *as_device;
    const clkiln_overrides *overrides;

    /* CUDA: template kernels to instantiate, such as "reduce<float, 256>", and variables to look
     * up, such as "&heat::table". */
    const char *const *instances;
    size_t instance_count;

    unsigned flags; /* clkiln_flag values; an unknown bit is an error */

    /* The limit for the compile, in seconds. Time spent waiting for another build of the same
     * program counts too. It replaces the handle's limit, and implies CLKILN_ISOLATE. */
    double timeout;

    /* A program that has a kernel above one of these fails with CLKILN_ERROR_RESOURCES. A later
     * limit on a resource replaces an earlier one. They imply CLKILN_RESOURCES. */
    const clkiln_limit *limits;
    size_t limit_count;

    /* Files to compile apart and to link with the program. They are found as `file` is, and get the
     * same defines, options and preamble. `instances` are those of the main source alone. */
    const char *const *link;
    size_t link_count;

    /* SPIR-V: values for specialization constants. A later one replaces an earlier one. An id that
     * no module of the program has, or another type than the module's, is an error. */
    const clkiln_spec *specs;
    size_t spec_count;
} clkiln_request;

/* In C, write CLKILN_REQUEST(.file = "heat.cl"). In C++, declare clkiln_request request{}. */
#define CLKILN_REQUEST(...) (&(const clkiln_request){.size = sizeof(clkiln_request), __VA_ARGS__})

#endif
