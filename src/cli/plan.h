/* The programs that a command line names, through its files and its manifests. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "arguments.h"

#include <jansson.h>

enum { PROGRAM_LIMIT = 10000 };

typedef struct planned_program {
    settings settings;
    size_t handle;    /* programs with the same number can share one */
    const char *note; /* for its report, or NULL */
    bool file_was_typed;
    bool is_recorded; /* it is verbatim, or brings its own files */
} planned_program;

typedef struct plan {
    const arguments *args;
    planned_program *programs;
    size_t count;
    json_t *name_counts;
    json_t *handles;   /* each one's number, by a description of its settings */
    json_t *manifests; /* the programs point into these documents */
} plan;

void plan_start(plan *into, const arguments *args);
void plan_free(plan *programs);

/* Adds one program, with the command line's settings on top of `layers`, once for each --as device
 * and each architecture that can compile it. A name that is already taken gets a number. The
 * architectures of a program follow one another, and share its name. */
bool plan_add(plan *into, const settings *const *layers, size_t layer_count, clkiln_error *error);

/* A handle has one convention and one list of defines, and is used with one back end or with
 * every architecture. This opens each handle that the programs need, calls `work` with it and its
 * number, and closes it. It stops at the first failure. */
typedef bool handle_work(void *user, clkiln *kiln, size_t handle, clkiln_error *error);
bool plan_for_each_handle(const plan *programs, handle_work *work, void *user, clkiln_error *error);

/* Returns the settings of the first program that uses that handle. */
const settings *plan_handle_settings(const plan *programs, size_t handle);

const char *program_name(const clkiln_request *request);

/* Returns a program's request. Paths from the command line are resolved as paths.h describes. */
clkiln_request plan_request(const plan *programs, size_t index, clkiln *kiln);

/* If `error` says that the request's file was not found, adds that --root may help. */
void suggest_root(clkiln_error *error, const clkiln_report *report, const clkiln_request *request,
                  const clkiln *kiln);

#endif
