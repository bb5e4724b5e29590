/* Every command and option. These tables serve both the parser and the help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "option_values.h"

typedef struct option {
    const char *name;
    char letter;       /* its short form, or 0 */
    unsigned commands; /* the command_id values that take it */
    const char *value; /* what the help calls its value; NULL if it takes none */
    option_reader *store;
    size_t member; /* an offset in `arguments`, for the functions that can store in any member */
    const char *help;
    uint64_t ignored_variables; /* clkiln_ignore values: the variables that it wins over */
} option;

/* Each table ends with a NULL name. */
extern const command command_table[];
extern const option option_table[];

/* With NULL, this prints the list of commands. */
void print_help(const command *which);

#endif
