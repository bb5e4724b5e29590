/* The parsed command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "settings.h"

/* Each is a bit, so that an option can list the commands that take it. */
typedef enum command_id {
    COMMAND_INFO = 1 << 0,
    COMMAND_BUILD = 1 << 1,
    COMMAND_WARM = 1 << 2,
    COMMAND_CACHE = 1 << 3,
    COMMAND_EMBED = 1 << 4,
    COMMAND_RUN = 1 << 5
} command_id;

typedef struct arguments arguments;

typedef struct command {
    const char *name;
    command_id id;
    exit_status (*run)(const arguments *args);
    uint64_t ignored_variables; /* clkiln_ignore values */
    const char *operands;       /* this and the summary are for the help */
    const char *summary;
} command;

typedef enum output_format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_GITHUB,
    FORMAT_JUNIT,
    FORMAT_COMPILE_COMMANDS
} output_format;

struct arguments {
    const command *command; /* NULL if none was named */
    kiln_strings operands;  /* files, the action of `cache`, or what `run` starts */
    bool help;
    bool version;
    output_format format;

    settings settings;
    kiln_strings manifests;
    kiln_strings as_devices;

    bool names_backend;
    clkiln_backend backend;
    const char *device;
    kiln_strings archs;
    clkiln_options handle; /* without the conventions and the log */

    const char *output;
    const char *symbol;
    const char *header;
    const char *depfile;

    bool warms;
    const char *record_dir;
    const char *report_file;
};

#endif
