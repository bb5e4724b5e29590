/* Every option, with the commands that take it. One table serves the parser and the help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "arguments.h"

/* An option with a short form is its letter. */
typedef enum option_id {
    OPTION_DEFINE = 'D',
    OPTION_INCLUDE = 'I',
    OPTION_UNDEFINE = 'U',
    OPTION_HELP = 'h',
    OPTION_JOBS = 'j',
    OPTION_OUTPUT = 'o',
    OPTION_MANIFEST = 256,
    OPTION_ROOT,
    OPTION_OPTIONS,
    OPTION_MATH,
    OPTION_PRECISION,
    OPTION_CONVENTIONS,
    OPTION_C_VERSION,
    OPTION_ROUTINE,
    OPTION_INSTANCE,
    OPTION_WERROR,
    OPTION_DEVICE,
    OPTION_AS,
    OPTION_BACKEND,
    OPTION_ARCH,
    OPTION_TIMEOUT,
    OPTION_NO_CACHE,
    OPTION_CACHE_DIR,
    OPTION_ENV_PREFIX,
    OPTION_NAME,
    OPTION_HEADER,
    OPTION_DEPFILE,
    OPTION_JSON,
    OPTION_FORMAT,
    OPTION_VERSION
} option_id;

typedef struct option_entry {
    option_id id;
    unsigned commands;
    const char *name;
    const char *value; /* what the help calls it; NULL if it takes none */
    const char *help;
} option_entry;

/* Ends with a NULL name. */
extern const option_entry option_table[];
extern const size_t option_count;
extern const word command_words[];

bool has_short_form(const option_entry *option);
const char *command_name(command which);

/* COMMAND_NONE gives the overview. */
void print_help(command which);

#endif
