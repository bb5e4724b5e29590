/* The handle, its options, errors and logging. Include <clkiln/clkiln.h> or <clkiln/cuda.h>.
 *
 * Unless a function says otherwise, its arguments need only stay valid during the call, and every
 * `clkiln_error *` may be NULL. The library never exits, aborts or installs a signal handler, and
 * prints nothing unless it is asked to. Its only global state is an exit handler: exit() waits for
 * a compile that is running on a batch's thread, and cancels the rest.
 *
 * Paths and other text are UTF-8. On Windows a path may have either kind of slash, and the paths
 * that the library returns have "/".
 *
 * These headers name environment variables without their prefix: VERBOSE means CLKILN_VERBOSE, or
 * the same name with the application's `env_prefix`. */
#ifndef CLKILN_CORE_H
#define CLKILN_CORE_H

#include <clkiln/system.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
/* In C++, a struct declared with {} sets its own `size`. */
#define CLKILN_SIZED_AS(type) = sizeof(type)
#else
#define CLKILN_SIZED_AS(type)
#endif

/* Returns the library's version, such as "0.1.0". The text is static. */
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
    X(ERROR_MEMORY, "out of memory")                                                               \
    X(ERROR_RESOURCES, "a kernel uses more than a limit allows")

typedef enum clkiln_status {
#define CLKILN_STATUS_MEMBER(name, text) CLKILN_##name,
    CLKILN_STATUS_LIST(CLKILN_STATUS_MEMBER)
#undef CLKILN_STATUS_MEMBER
} clkiln_status;

/* These return static text, such as "CLKILN_ERROR_COMPILE" and "the source does not compile". */
CLKILN_API const char *clkiln_status_name(clkiln_status status);
CLKILN_API const char *clkiln_status_text(clkiln_status status);

/* A call that fails fills this in. A call that succeeds leaves it unchanged. */
typedef struct clkiln_error {
    clkiln_status status;
    int driver_code;       /* the driver's own code, or 0 */
    char driver_error[64]; /* its name, such as "CL_BUILD_PROGRAM_FAILURE", or "" */
    char message[2048];    /* the cause and, where there is one, the remedy */
} clkiln_error;

typedef enum clkiln_log_level {
    /* Opening a handle or a build failed. For a build, clkiln_report_format() made the text. */
    CLKILN_LOG_ERROR,
    /* The build goes on despite a problem: trouble with the cache or a worker process, a quoted
     * digit in a -D option, a long wait for another process's lock, or a program that the variable
     * WARM asks for and that cannot be stored. */
    CLKILN_LOG_WARNING,
    /* Output that the variables VERBOSE, DEBUG, DUMP_LOG and DUMP_INTERM_FILES ask for. */
    CLKILN_LOG_INFO
} clkiln_log_level;

/* Receives one whole message, without a final newline. The text is valid only during the call. Any
 * thread may call it, but only one at a time for each handle. It must not use that handle. */
typedef void clkiln_log_fn(void *user, clkiln_log_level level, const char *text);

typedef enum clkiln_define_kind {
    CLKILN_DEFINE_FLAG,    /* the value 1 */
    CLKILN_DEFINE_INTEGER, /* `integer` */
    CLKILN_DEFINE_FLOAT,   /* `real`, rounded to float; exact in any locale */
    CLKILN_DEFINE_DOUBLE,  /* `real`; exact in any locale */
    CLKILN_DEFINE_RAW,     /* `text` as source text; it may span lines */
    CLKILN_DEFINE_STRING,  /* `text` as a string literal */
    CLKILN_DEFINE_REMOVE   /* undoes an earlier define, like -U */
} clkiln_define_kind;

/* One macro. `name` may have parameters, as in "SQUARE(x)". The functions below do not copy the
 * strings that you pass. */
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

/* A source file in memory. It takes the place of the file of that name in the kernel root, which is
 * the directory that holds the kernels. `clkiln embed` writes a table of these. An empty entry
 * named "folder/.." says that this path is not the folder's parent, as when the folder is a
 * link. */
typedef struct clkiln_file {
    const char *name;    /* relative to the root: "common/math.h" */
    const char *text;    /* may be NULL with `same_as`, to use that file's text and folder */
    size_t length;       /* 0 means that `text` ends with a NUL */
    const char *same_as; /* the name of the entry that this one links to, or NULL */
} clkiln_file;

/* Adds the defines and compiler options that kernels written for that project expect. */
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

/* A value for `jobs`: start no worker process, and compile in this one. */
#define CLKILN_NO_WORKERS (-1)

/* Zero selects the default for every member except `size`. An environment variable overrides the
 * member that it corresponds to, unless it is in `ignored_variables`. */
typedef struct clkiln_options {
    size_t size CLKILN_SIZED_AS(clkiln_options); /* sizeof the struct, so that it can grow */

    const char *env_prefix; /* a prefix such as "GMX_OCL_" that is read before "CLKILN_" */
    clkiln_conventions conventions;

    /* The kernel root is the first of these that applies:
     *   1. the variable FILE_PATH;
     *   2. `root`;
     *   3. `source_tree`, if the executable is inside `build_tree`;
     *   4. share/<app>/opencl under the installation prefix. That is the prefix of the loaded
     *      shared library whose file name starts with `library`, or else of the executable. */
    const char *root;
    const char *source_tree;
    const char *build_tree;
    const char *app;
    const char *library;

    /* These apply to every build with this handle. clkiln_request describes them. */
    const clkiln_define *defines;
    size_t define_count;
    const char *const *include_dirs;
    size_t include_dir_count;
    const char *options;
    const char *preamble;
    const clkiln_file *files;
    size_t file_count;

    /* Messages go to `log` if it is set, and otherwise to `log_file`. These must outlive the
     * handle. If neither is set, only the output that a variable asks for is written, to stderr. */
    clkiln_log_fn *log;
    void *log_user;
    FILE *log_file;

    const char *cache_dir;  /* default: clkiln in the user's cache folder, such as ~/.cache */
    const char *cache_path; /* read-only caches, searched first; a list like PATH */
    uint64_t cache_size;    /* bytes; default 1 GiB */
    bool no_cache;

    int jobs;           /* parallel compiles in a batch; default: what CPUs and memory allow */
    double timeout;     /* see clkiln_request.timeout; default: no limit */
    const char *worker; /* the worker executable; default: the one beside the library */

    /* clkiln_ignore values. The handle does not read these variables, under any prefix. Use this
     * for a setting that your user gave explicitly. An unknown bit is an error. */
    uint64_t ignored_variables;
} clkiln_options;

/* In C, write clkiln_open(CLKILN_OPTIONS(.app = "heat"), NULL). This macro does not work in C++;
 * declare clkiln_options options{} there. */
#define CLKILN_OPTIONS(...) (&(const clkiln_options){.size = sizeof(clkiln_options), __VA_ARGS__})

/* A handle is thread-safe. It reads the environment once, when it opens. */
typedef struct clkiln clkiln;

/* `options` may be NULL. On failure, this logs the cause and returns NULL. */
CLKILN_API clkiln *clkiln_open(const clkiln_options *options, clkiln_error *error);

/* Writes `text` to `file`, and flushes it. It is called as a clkiln_log_fn is. */
typedef void clkiln_write_fn(FILE *file, const char *text);

/* Like clkiln_open(), but only `writer` touches `log_file`. NULL means the library's own. */
CLKILN_API clkiln *clkiln_open_with_writer(const clkiln_options *options, clkiln_write_fn *writer,
                                           clkiln_error *error);

/* Here clkiln_open() is inline, so that `log_file` is written by the caller's own C runtime. The
 * exported function of that name, which bindings call, refuses a `log_file`. */
#if !CLKILN_SHARES_STREAMS
static inline void clkiln_write_in_caller(FILE *file, const char *text)
{
    fputs(text, file);
    fflush(file);
}

static inline clkiln *clkiln_open_in_caller(const clkiln_options *options, clkiln_error *error)
{
    return clkiln_open_with_writer(options, clkiln_write_in_caller, error);
}
#define clkiln_open clkiln_open_in_caller
#endif

/* Returns the kernel root of a request whose `root` is `requested`, which may be NULL. The result
 * is either `requested` itself or text that belongs to the handle. It is "" if there is no root, or
 * if `kiln` is NULL. The directory may not exist. */
CLKILN_API const char *clkiln_kernel_root(const clkiln *kiln, const char *requested);

/* Stops background work and frees the handle. Close its batches first. Programs and reports stay
 * valid. `kiln` may be NULL. In a forked child, closing an inherited handle does nothing.
 *
 * On PoCL with the variable WARM set, this stores the code of the kernels that were launched, and
 * so takes a while. If the handle is never closed, exit() does that instead. */
CLKILN_API void clkiln_close(clkiln *kiln);

#endif
