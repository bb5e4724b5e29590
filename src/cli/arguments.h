/* The command line, parsed. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "settings.h"

typedef enum command {
    COMMAND_NONE = 0,
    COMMAND_INFO = 1 << 0,
    COMMAND_BUILD = 1 << 1,
    COMMAND_WARM = 1 << 2,
    COMMAND_CACHE = 1 << 3,
    COMMAND_EMBED = 1 << 4
} command;

typedef enum output_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_GITHUB, FORMAT_JUNIT } output_format;

typedef struct text_list {
    const char **items;
    size_t count;
} text_list;

typedef struct arguments {
    command command;
    text_list operands; /* files, or the action of `cache` */
    bool help;
    bool version;
    output_format format;

    settings settings;
    text_list manifests;
    text_list as_devices;

    bool names_backend;
    clkiln_backend backend;
    const char *device;
    const char *arch;
    clkiln_options handle; /* all but the conventions and the log */
    bool names_timeout;

    const char *output;
    const char *symbol;
    const char *header;
    const char *depfile;
} arguments;

/* After a mistake it reads on, so that `format` says how to report it. */
bool arguments_parse(arguments *into, int argc, char **argv, clkiln_error *error);

#endif
