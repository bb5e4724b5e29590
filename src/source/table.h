/* A caller's files in memory, found by name. Read-only once filled. */
#ifndef KILN_TABLE_H
#define KILN_TABLE_H

#include "source/shared_texts.h"

typedef struct kiln_table_entry {
    const char *name;
    kiln_bytes text;
    const struct kiln_table_entry *original; /* itself, unless it is a link */
    const char *located_as;                  /* its includes are looked for beside this name */
} kiln_table_entry;

typedef struct kiln_table {
    kiln_shared_texts *shared; /* if set before it is filled, the texts are kept there */
    kiln_table_entry *entries;
    size_t count;
    kiln_map by_name; /* the entries, by their tidy names */
    kiln_map detours; /* the entries named "folder/..", where ".." does not undo the folder */
} kiln_table;

/* Copies the files. If two have the same name, the later one is used. */
bool kiln_table_fill(kiln_arena *arena, kiln_table *table, const clkiln_file *files, size_t count,
                     clkiln_error *error);

/* Like kiln_path_tidy(), but keeps the table's detours. */
const char *kiln_table_tidy(kiln_arena *arena, const kiln_table *table, const char *name);

/* The headers of cl/, compiled into the library and named as kernels include them. */
extern const clkiln_file kiln_builtin_files[];
extern const size_t kiln_builtin_file_count;

#endif
