/* The functions that store an option's value. */
#ifndef CLI_OPTION_VALUES_H
#define CLI_OPTION_VALUES_H

#include "arguments.h"

/* One use of an option on the command line. */
typedef struct option_use {
    const char *name;
    const char *value; /* NULL if the option takes none */
    arguments *into;
    void *member; /* the member of `into` that the option's row names */
    clkiln_error *error;
} option_use;

typedef void option_reader(const option_use *use);

/* These store in `member`, which is a bool, a string, and a kiln_strings for the rest. The
 * last two leave out a name that is there already. */
option_reader store_true, store_string, store_list_item, store_comma_list, store_archs;

option_reader store_word_setting, store_define, store_undefine, store_include_dir, store_instance,
    store_compiler_options, store_link, store_flag, store_backend, store_jobs, store_timeout,
    store_format, store_json, store_limits, store_specs;

#endif
