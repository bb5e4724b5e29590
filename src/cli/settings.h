/* What a command line, a manifest or one of its programs says about a build. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "failure.h"

#include <clkiln/request.h>

/* A member that is zero has not been set. */
typedef struct settings {
    clkiln_request request;
    bool names_conventions;
    clkiln_conventions conventions;
    const char *arch;       /* set by the plan, from --arch */
    bool has_added_options; /* a later layer adds to those of a verbatim program */

    /* Only a manifest's program sets these, and the request's source, files and overrides. */
    clkiln_backend backend;
    const clkiln_define *handle_defines;
    size_t handle_define_count;
    const char *directory; /* absolute; what the names of its files are relative to */
} settings;

/* Later layers win: their values replace earlier ones, their defines, limits and links come last,
 * and their include directories are searched first. Within one layer, its defines win over a -D in
 * its options. */
settings settings_merge(const settings *const *layers, size_t count);

/* Returns "NAME=value" or "NAME", for the kinds of define that a manifest or -D gives. */
const char *define_text(const clkiln_define *define);

/* One of the words that a setting accepts. A list of them ends with a NULL name. */
typedef struct word {
    const char *name;
    int value;
} word;

extern const word backend_words[];
extern const word flag_words[];
/* The value of each is its offset in a clkiln_overrides. */
extern const word override_members[];

/* If `text` is not among the words, the error starts with `place` and lists them. */
bool read_word(const word *words, const char *text, const char *place, int *value,
               clkiln_error *error);

/* Sets the setting `key`, which is "math", "precision", "conventions" or else the OpenCL C version.
 */
bool set_word_setting(settings *into, const char *key, const char *text, const char *place,
                      clkiln_error *error);
/* The word for a value of one of those settings or of "backend", or NULL for the value 0. */
const char *word_for(const char *key, int value);

#endif
