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

#endif
