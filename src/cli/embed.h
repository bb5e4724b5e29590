/* The parts of `clkiln embed`. */
#ifndef CLI_EMBED_H
#define CLI_EMBED_H

#include "failure.h"

#include <clkiln/report.h>

typedef struct file_table {
    const char *symbol;
    clkiln_source_file *files; /* sorted by name */
    size_t count;
} file_table;

void append_table_source(kiln_text *out, const file_table *table);
void append_table_header(kiln_text *out, const file_table *table);
/* Fails if a name cannot be written in Make's syntax. */
bool append_depfile(kiln_text *out, const char *target, const char *const *inputs, size_t count,
                    clkiln_error *error);

typedef struct output_file {
    const char *path; /* "-" is standard output */
    const char *text;
} output_file;

/* Replaces each file in one step, and replaces none unless all could be written. It is an error if
 * one of them is among the `inputs`. */
bool save_files(const output_file *files, size_t count, const char *const *inputs,
                size_t input_count, clkiln_error *error);

#endif
