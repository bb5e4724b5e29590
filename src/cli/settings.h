/* What a command line, a manifest or one of its programs says about a build. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "failure.h"

#include <clkiln/request.h>

/* Zero says nothing, for every member. */
typedef struct settings {
    clkiln_request request;
    bool names_conventions;
    clkiln_conventions conventions;
} settings;

/* Later layers win: their values replace, their defines come last, and their include directories
 * are searched first. In one layer, defines win over a -D in its options. */
settings settings_merge(const settings *const *layers, size_t count);

/* "NAME=value" or "NAME", for the kinds of define that a manifest or -D gives. */
const char *define_text(const clkiln_define *define);

/* A word that a setting takes. A list of them ends with a NULL name. */
typedef struct word {
    const char *name;
    int value;
} word;

/* `place` starts the message, which lists the words. */
bool read_word(const word *words, const char *text, const char *place, int *value,
               clkiln_error *error);

/* `key` is "math", "precision", "conventions" or "c_version". */
bool set_word_setting(settings *into, const char *key, const char *text, const char *place,
                      clkiln_error *error);

#endif
