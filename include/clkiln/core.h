/* The handle, its options, errors and logging. Include <clkiln/clkiln.h> or <clkiln/cuda.h>.
 *
 * Unless a function says otherwise, what you pass need only outlive the call, and every
 * `clkiln_error *` may be NULL. The library has no global state. It never exits, aborts, installs
 * a signal handler or prints unasked. */
#ifndef CLKILN_CORE_H
#define CLKILN_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
#define CLKILN_API extern "C" __attribute__((visibility("default")))
/* In C++, a struct declared with {} sets its own `size`. */
#define CLKILN_SIZED_AS(type) = sizeof(type)
#else
#define CLKILN_API __attribute__((visibility("default")))
#define CLKILN_SIZED_AS(type)
#endif

/* The library's version, such as "0.1.0". Static text. */
CLKILN_API const char *clkiln_version(void);

#define CLKILN_STATUS_LIST(X)                                                                      \
    X(OK, "success")                                                                               \
    X(ERROR_INPUT, "bad argument, option or variable")                                             \
    X(ERROR_NOT_FOUND, "file or kernel not found")                                                 \
    X(ERROR_LIMIT, "input past a limit")                                                           \
    X(ERROR_NO_DEVICE, "no usable device")                                                         \
    X(ERROR_UNSUPPORTED, "the device lacks a feature")                                             \
    X(ERROR_COMPILE, "the source does not compile")                                                \
    X(ERROR_CRASH, "the compiler crashed")                                                         \
    X(ERROR_TIMEOUT, "the compiler ran out of time")                                               \
    X(ERROR_CANCELLED, "cancelled")                                                                \
    X(ERROR_DRIVER, "a driver call failed")                                                        \
    X(ERROR_CACHE, "the cache cannot be used")                                                     \
    X(ERROR_SYSTEM, "a system call failed")                                                        \
    X(ERROR_MEMORY, "out of memory")

typedef enum clkiln_status {
#define CLKILN_STATUS_MEMBER(name, text) CLKILN_##name,
    CLKILN_STATUS_LIST(CLKILN_STATUS_MEMBER)
#undef CLKILN_STATUS_MEMBER
} clkiln_status;

/* "CLKILN_ERROR_COMPILE" and "the source does not compile". Static text. */
CLKILN_API const char *clkiln_status_name(clkiln_status status);
CLKILN_API const char *clkiln_status_text(clkiln_status status);

/* Filled by a call that fails; left alone by one that succeeds. */
typedef struct clkiln_error {
    clkiln_status status;
    int driver_code;       /* the driver's own code, or 0 */
    char driver_error[64]; /* its name, such as "CL_BUILD_PROGRAM_FAILURE", or "" */
    char message[2048];    /* the cause and, where there is one, the remedy */
} clkiln_error;

typedef enum clkiln_log_level {
    CLKILN_LOG_ERROR,   /* a build failed: the message, then the compiler's log */
    CLKILN_LOG_WARNING, /* cache or worker trouble that the build survived */
    CLKILN_LOG_INFO     /* what VERBOSE, DEBUG and the DUMP variables ask to see */
} clkiln_log_level;

/* Gets finished text with no last newline. It may be called from any thread, but by one at a time
 * for a handle, and must not call back into that handle. */
typedef void clkiln_log_fn(void *user, clkiln_log_level level, const char *text);

typedef enum clkiln_define_kind {
    CLKILN_DEFINE_FLAG,    /* 1 */
    CLKILN_DEFINE_INTEGER, /* `integer` */
    CLKILN_DEFINE_FLOAT,   /* `real`, rounded to float; exact in any locale */
    CLKILN_DEFINE_DOUBLE,  /* `real`; exact in any locale */
    CLKILN_DEFINE_RAW,     /* `text` as source text; it may span lines */
    CLKILN_DEFINE_STRING,  /* `text` as a string literal */
    CLKILN_DEFINE_REMOVE   /* undoes an earlier define, like -U */
} clkiln_define_kind;

/* One macro. `name` may take parameters: "SQUARE(x)". The functions below borrow their text. */
typedef struct clkiln_define {
    const char *name;
    clkiln_define_kind kind;
    int64_t integer;
    double real;
    const char *text;
} clkiln_define;

CLKILN_API clkiln_define clkiln_define_flag(const char *name);
CLKILN_API clkiln_define clkiln_define_integer(const char *name, int64_t value);
CLKILN_API clkiln_define clkiln_define_float(const char *name, float value);
CLKILN_API clkiln_define clkiln_define_double(const char *name, double value);
CLKILN_API clkiln_define clkiln_define_raw(const char *name, const char *text);
CLKILN_API clkiln_define clkiln_define_string(const char *name, const char *text);
CLKILN_API clkiln_define clkiln_define_remove(const char *name);

/* A file in memory. A table of them lies over the kernel root; `clkiln embed` writes one.
 * An empty entry named "folder/.." says that this ".." does not lead back, as after a link. */
typedef struct clkiln_file {
    const char *name;    /* relative to the root: "common/math.h" */
    const char *text;    /* with `same_as`, NULL also takes that file's text and folder */
    size_t length;       /* 0: `text` ends with a NUL */
    const char *same_as; /* names the entry that this one is a link to, or NULL */
} clkiln_file;

typedef enum clkiln_conventions {
    CLKILN_CONVENTIONS_NONE,
    CLKILN_CONVENTIONS_GROMACS,
    CLKILN_CONVENTIONS_CLBLAST
} clkiln_conventions;

/* For `ignored_variables`. Each names an environment variable that would otherwise replace, or add
 * to, a setting of the program's. */
typedef enum clkiln_ignore {
    CLKILN_IGNORE_FILE_PATH = 1 << 0,
    CLKILN_IGNORE_BUILD_OPTIONS = 1 << 1,
    CLKILN_IGNORE_DEVICE = 1 << 2,
    CLKILN_IGNORE_CACHE_DIR = 1 << 3,
    CLKILN_IGNORE_CACHE_PATH = 1 << 4,
    CLKILN_IGNORE_CACHE_SIZE = 1 << 5,
    CLKILN_IGNORE_NO_CACHE = 1 << 6,
    CLKILN_IGNORE_JOBS = 1 << 7,
    CLKILN_IGNORE_TIMEOUT = 1 << 8
} clkiln_ignore;

/* For `jobs`: start no worker process. */
#define CLKILN_NO_WORKERS (-1)

/* Zero means the default for every member but `size`. The environment wins over all of them. */
typedef struct clkiln_options {
    size_t size CLKILN_SIZED_AS(clkiln_options); /* its sizeof, which lets the struct grow */

    const char *env_prefix; /* the application's own, such as "GMX_OCL_", beside "CLKILN_" */
    clkiln_conventions conventions;

    /* The kernel root is the first of: the FILE_PATH variable; `root`; `source_tree`, when the
     * executable lies under `build_tree`; share/<app>/opencl under the prefix of the loaded shared
     * library whose file name starts with `library`, or else of the executable. */
    const char *root;
    const char *source_tree;
    const char *build_tree;
    const char *app;
    const char *library;

    /* For every build of this handle; see clkiln_request. */
    const clkiln_define *defines;
    size_t define_count;
    const char *const *include_dirs;
    size_t include_dir_count;
    const char *options;
    const char *preamble;
    const clkiln_file *files;
    size_t file_count;

    /* Messages go to `log`, else to `log_file`. Both must outlive the handle. With neither, only
     * what the environment asks to see is written, to stderr. */
    clkiln_log_fn *log;
    void *log_user;
    FILE *log_file;

    const char *cache_dir;  /* default: $XDG_CACHE_HOME/clkiln */
    const char *cache_path; /* read-only caches, colon-separated, searched first */
    uint64_t cache_size;    /* bytes; default 1 GiB */
    bool no_cache;

    int jobs;           /* compiles at once in a batch; default: what CPUs and memory allow */
    double timeout;     /* seconds for one compile; default: no limit */
    const char *worker; /* the worker executable; default: the one beside the library */

    /* clkiln_ignore values. The handle does not read these variables, under any prefix. Use this
     * for a setting that your user gave explicitly. An unknown bit is an error. */
    uint64_t ignored_variables;
} clkiln_options;

/* In C: clkiln_open(CLKILN_OPTIONS(.app = "heat"), NULL). In C++: clkiln_options options{}; */
#define CLKILN_OPTIONS(...) (&(const clkiln_options){.size = sizeof(clkiln_options), __VA_ARGS__})

/* A handle is thread-safe. It reads the environment once, when it opens. */
typedef struct clkiln clkiln;

/* `options` may be NULL. Returns NULL on failure, which is logged too. */
CLKILN_API clkiln *clkiln_open(const clkiln_options *options, clkiln_error *error);

/* Returns the kernel root of a request whose `root` is `requested`, which may be NULL. The result
 * is either `requested` itself or text that belongs to the handle. It is "" if there is no root, or
 * if `kiln` is NULL. The directory may not exist. */
CLKILN_API const char *clkiln_kernel_root(const clkiln *kiln, const char *requested);

/* Stops background work. Close the handle's batches first; programs and reports outlive it.
 * Takes NULL. */
CLKILN_API void clkiln_close(clkiln *kiln);

#endif
