/* A report says what happened in a build. */
#ifndef CLKILN_REPORT_H
#define CLKILN_REPORT_H

#include <clkiln/request.h>

typedef enum clkiln_origin {
    CLKILN_ORIGIN_COMPILED,
    CLKILN_ORIGIN_CACHE,
    CLKILN_ORIGIN_DRIVER /* only under `clkiln run`: the build was left to the driver */
} clkiln_origin;

typedef enum clkiln_severity {
    CLKILN_SEVERITY_ERROR,
    CLKILN_SEVERITY_WARNING,
    CLKILN_SEVERITY_NOTE
} clkiln_severity;

/* Returns "error", "warning" or "note". The text is static. */
CLKILN_API const char *clkiln_severity_name(clkiln_severity severity);

typedef struct clkiln_diagnostic {
    const char *file; /* the file's path, a name such as "<defines>", or "" */
    int line;         /* from 1; 0 when the compiler gave none */
    int column;       /* in bytes, from 1; 0 when the compiler gave none */
    clkiln_severity severity;
    const char *message;
    const char *source_line; /* that line as it was compiled, or "" */
} clkiln_diagnostic;

typedef struct clkiln_macro {
    const char *name; /* with its parameters, if it has any */
    const char *value;
} clkiln_macro;

typedef struct clkiln_source_file {
    clkiln_file file; /* its text, and its name relative to the kernel root */
    const char *path; /* where it was read; "" for a file from memory or a "folder/.." entry */
} clkiln_source_file;

typedef struct clkiln_kernel {
    const char *name;   /* as the source or the request spells it */
    const char *symbol; /* as the driver knows it, which is mangled for C++ */
} clkiln_kernel;

/* A report never changes, so any thread may read it. None of its strings is NULL. Text from a
 * compiler may contain any byte. Later releases may add members at the end. */
typedef struct clkiln_report {
    const char *name;
    clkiln_error error; /* error.status is CLKILN_OK on success */
    clkiln_origin origin;
    const char *reason;  /* why it was not loaded from the cache; "" on a hit */
    const char *key;     /* the cache key as 32 hex digits, or "" after an early failure */
    double milliseconds; /* the build's time, without its wait in a batch's queue */

    const char *log; /* the build log, with your own paths and lines; also on a cache hit */
    const clkiln_diagnostic *diagnostics;
    size_t diagnostic_count;
    const clkiln_kernel *kernels;
    size_t kernel_count;

    const clkiln_macro *defines; /* those in effect where the source begins, sorted by name */
    size_t define_count;
    const char *options; /* the options that the driver got */
    int warp_size;       /* 0 if it would have to be measured and the source never uses it */
    const char *root;    /* the kernel root, or "" if there is none */
    const clkiln_source_file *files; /* the source and every file that it could include */
    size_t file_count;
    const char *source; /* with CLKILN_SHOW_SOURCE; otherwise "" */

    const char *const *overrides; /* variables in effect, such as "GMX_OCL_NOOPT=1" */
    size_t override_count;
    const char *const *notes; /* remarks, such as an option left out for this device */
    size_t note_count;

    const char *arch; /* the target's architecture; "" on a live device */
    /* A row for each of `kernels`. It may be NULL without CLKILN_RESOURCES, or with no kernels. */
    const clkiln_resources *resources;

    const clkiln_kernel *variables; /* those of the request's `instances` that are variables */
    size_t variable_count;
} clkiln_report;

/* `report` may be NULL. Do not free a report that belongs to a batch. */
CLKILN_API void clkiln_report_free(clkiln_report *report);

typedef enum clkiln_format_flag {
    /* Add a terminal's ANSI colour sequences. */
    CLKILN_FORMAT_COLOR = 1 << 0,
    /* Show only the diagnostics, for a caller that prints the program's name itself. The error
     * message and the rest of the log are added if no diagnostic explains a failure. */
    CLKILN_FORMAT_BRIEF = 1 << 1
} clkiln_format_flag;

/* Writes a report as text for people, as the library's log and the command line show it: the name
 * and error message of a failed build, then the compiler's log, with the source line and a caret
 * under each diagnostic. The text is UTF-8, its control characters are escaped, and each line ends
 * with a newline. It is empty if there is nothing to say.
 *
 * The caller owns `text`. As snprintf() does, this stores at most `capacity` bytes, of which the
 * last is a NUL, and returns the length of the whole text without its NUL. To learn that length,
 * pass NULL and 0. `flags` holds clkiln_format_flag values; other bits are ignored. `report` may be
 * the NULL that a build gives when memory runs out. Thread-safe. */
CLKILN_API size_t clkiln_report_format(const clkiln_report *report, unsigned flags, char *text,
                                       size_t capacity);

/* A function that takes `clkiln_report **` always sets it, even if the build fails. The caller
 * frees that report. It is NULL only if there was no memory for it. If you want no report, pass
 * NULL. */

/* Builds a program into the cache, so that later runs need not compile it. It does not return the
 * program. Thread-safe. */
CLKILN_API clkiln_status clkiln_warm(clkiln *kiln, clkiln_target target,
                                     const clkiln_request *request, clkiln_report **report);

/* Reports the defines, options, files and key that a build would have, without building. It may
 * compile a small kernel to measure the warp size. With a NULL target it needs no device and
 * reports only the files, with a note for each #include whose file is missing. Thread-safe. */
CLKILN_API clkiln_status clkiln_inspect(clkiln *kiln, const clkiln_target *target,
                                        const clkiln_request *request, clkiln_report **report);

#endif
