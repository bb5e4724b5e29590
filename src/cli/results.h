/* What `build` and `warm` print, in every format, and how any command reports a failure. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "arguments.h"
#include "terminal.h"

#include <clkiln/report.h>
#include <jansson.h>

typedef struct results {
    const arguments *args;
    json_t *programs;    /* in the order requested; each is null until it has finished */
    json_t *printed;     /* the messages printed so far, which a matrix would repeat */
    json_t *annotations; /* for GitHub; they wait until all that share one are known */
    size_t compiled, cached, failed, kernels;
    double milliseconds;
    exit_status status;
} results;

void results_start(results *all, const arguments *args, size_t count);
void results_add(results *all, size_t index, const clkiln_request *request,
                 const clkiln_report *report);
/* Prints the rest and frees the results. If `error` has a failure, that stopped the whole run. */
exit_status results_finish(results *all, const clkiln_error *error);

/* Returns whether a progress line can be shown without mixing with the text output. */
bool results_allow_progress(const arguments *args);

/* Prints a failure that happened before there was any result. */
exit_status report_failure(const arguments *args, const clkiln_error *error);

/* Prints an object and drops the reference to it. */
void print_json(json_t *object);
json_t *describe_kernels(const clkiln_kernel *kernels, size_t count);
/* Only the name, the file, the limits and `as_device` of the request are read. */
json_t *describe_program(const clkiln_request *request, const clkiln_report *report);
/* Adds the defines, options, warp size, notes and variables to a JSON object. */
void describe_choices(json_t *into, const clkiln_report *report);

/* Returns a new list of those "NAME=value" strings that text output shows. */
json_t *variables_to_show(const json_t *overrides);
/* Returns a name such as "md.cl for gfx90a". `arch` is "" for a live device. */
const char *program_title(const char *name, const char *arch);
/* Returns "" for 1, and otherwise "s". */
const char *plural(uint64_t count);

/* These are the parts of the output formats. */
void append_text_program(kiln_text *out, const palette *colour, results *all,
                         const clkiln_report *report);
void print_text_program(FILE *out, results *all, const clkiln_report *report);
void print_text_ending(FILE *out, const results *all, const char *table);
void print_text_summary(FILE *out, const results *all);
void print_github_program(FILE *out, results *all, const clkiln_report *report);
void print_github_ending(FILE *out, const results *all, const char *table);
void print_github_error(const char *message);
void print_junit(const json_t *run);

#endif
