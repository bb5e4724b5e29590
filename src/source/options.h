/* Defines, include directories and raw option strings, gathered into lists. */
#ifndef KILN_OPTIONS_H
#define KILN_OPTIONS_H

#include "source/defines.h"

typedef struct kiln_option_lists {
    kiln_defines defines;
    kiln_strings include_dirs;
    kiln_strings forced_includes; /* from -include */
    kiln_strings words;           /* every other option */
    kiln_strings warnings;
} kiln_option_lists;

/* Each copies what it is given. `origin` says in messages where `options` came from. */
bool kiln_lists_add_typed(kiln_arena *arena, kiln_option_lists *lists, const clkiln_define *defines,
                          size_t define_count, const char *const *include_dirs,
                          size_t include_dir_count, clkiln_error *error);
bool kiln_lists_add_string(kiln_arena *arena, kiln_option_lists *lists, const char *options,
                           const char *origin, clkiln_error *error);

/* Joins the words with spaces, and quotes any word that holds a space. */
const char *kiln_options_join(kiln_arena *arena, const kiln_strings *words);

/* The first of the blank-separated options in `text` that makes the compiler read a file or search
 * a directory, or NULL. */
const char *kiln_option_naming_files(const char *text);

#endif
