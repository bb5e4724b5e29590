/* What `build` and `warm` print, in every format, and how any command reports a failure. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "arguments.h"

#include <clkiln/report.h>
#include <jansson.h>

typedef struct results {
    const arguments *args;
    json_t *programs; /* in the order asked for; null until one has finished */
    json_t *said;     /* messages already printed, which a matrix would repeat many times */
    size_t compiled, cached, failed, kernels;
    double milliseconds;
    exit_status status;
} results;

void results_start(results *all, const arguments *args, size_t count);
void results_add(results *all, size_t index, const clkiln_request *request,
                 const clkiln_report *report);
/* Prints what is left and frees. `error` is what stopped the whole run, if it is a failure. */
exit_status results_finish(results *all, const clkiln_error *error);

/* Whether the lines for people would land among the progress line's. */
bool results_allow_progress(const arguments *args);

/* For a failure before any result. */
exit_status report_failure(const arguments *args, const clkiln_error *error);

/* Prints an object and drops the reference. */
void print_json(json_t *object);
/* Adds the defines, options, warp size and notes. */
void describe_choices(json_t *into, const clkiln_report *report);

/* Whether `text` is new to the keys of `said`, which it then joins. */
bool first_time(json_t *said, const char *text);
const char *severity_name(clkiln_severity severity);
/* Whether the diagnostics say why it failed, so that the message and the log add nothing. */
bool diagnostics_explain(const clkiln_report *report);

/* Whether the compiler accepted it, and only --werror failed it. */
bool failed_by_warnings(const clkiln_report *report);

/* The formats. */
struct palette;
void write_text_program(FILE *out, const struct palette *colour, results *all,
                        const clkiln_report *report);
void write_text_summary(FILE *out, const struct palette *colour, const results *all);
void print_github_program(results *all, const clkiln_report *report);
void print_github_error(const char *title, const char *message);
void print_junit(const json_t *run);

#endif
