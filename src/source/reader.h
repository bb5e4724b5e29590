/* Reads each file of a snapshot once, from disk or from memory, within the snapshot's limits. */
#ifndef KILN_READER_H
#define KILN_READER_H

#include "base/hash.h"
#include "source/root.h"
#include "source/scan.h"
#include "source/table.h"

enum { KILN_MOST_FILES = 10000, KILN_MOST_BYTES = 64 << 20 };

/* One file, under however many names: on disk, a device and an inode. */
typedef struct kiln_content {
    kiln_bytes text;
    kiln_bytes module; /* if it is SPIR-V, its bytes; it then has no text, and a problem */
    kiln_hash hash;
    kiln_scan scan;
    const char *problem; /* why it cannot be included, or NULL */
    bool is_unreachable; /* the problem is that it cannot be looked at or opened */
    struct kiln_node *first_node;
    bool has_several_nodes;
} kiln_content;

/* A name under which a file exists. */
typedef struct kiln_file {
    const char *name;      /* relative to the root, unless it was reached by an absolute path */
    const char *path;      /* "" in memory */
    const char *directory; /* where its quoted includes look first; NULL if it lies in none */
    bool is_built_in;
    bool is_supplied; /* see supplied.h */
    kiln_content *content;
    struct kiln_node *node;
} kiln_file;

typedef struct kiln_file_reader {
    kiln_arena *arena;
    kiln_root root;
    const kiln_table *tables[2]; /* the request's, then the handle's */
    bool is_cpp;
    kiln_shared_texts *shared; /* where texts are kept; NULL for the arena */

    const char *base;     /* the root, else the working directory */
    bool ignores_base;    /* relative names are in memory only */
    bool ignores_disk;    /* all names are; the tables hold another rank's files */
    kiln_map by_name;     /* includes the names that were not found */
    kiln_map by_identity; /* contents and directories */
    KILN_LIST(kiln_file *) files;
    kiln_strings detours; /* what a table of `files` needs too; see kiln_table */
    size_t bytes;
    clkiln_error *error; /* once it is set, nothing more is found */
} kiln_file_reader;

/* `spelled` is absolute or relative to the base. NULL if nothing, or a directory, is there. A path
 * that cannot be accessed gives a file with a problem, so that the search stops there. */
kiln_file *kiln_read_named(kiln_file_reader *reader, const char *spelled);
/* The same, as if the disk had no such file. */
kiln_file *kiln_read_from_memory(kiln_file_reader *reader, const char *spelled);
/* The built-in header of that name, or NULL. */
kiln_file *kiln_read_built_in(kiln_file_reader *reader, const char *spelled);
/* `header` is in one of the library's own tables. */
kiln_file *kiln_read_own_header(kiln_file_reader *reader, const clkiln_file *header);
/* Makes a file from text. If it returns NULL, the error is set. */
kiln_file *kiln_read_string(kiln_file_reader *reader, const char *name, const char *directory,
                            kiln_bytes text);

/* The name that the file with this spelling has, or would have. */
const char *kiln_name_of(kiln_file_reader *reader, const char *spelled);
/* Equal for two names of one directory. */
const void *kiln_directory_identity(kiln_file_reader *reader, const char *directory);

bool kiln_may_be_on_disk(const kiln_file_reader *reader, const char *name);
bool kiln_reader_has_tables(const kiln_file_reader *reader);
bool kiln_reader_ok(kiln_file_reader *reader);

#endif
