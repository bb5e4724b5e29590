/* The source and everything that it could include, read once into memory. Hashing, compiling and
 * reporting all use this copy; the files are not read again. */
#ifndef KILN_SNAPSHOT_H
#define KILN_SNAPSHOT_H

#include "source/defines.h"
#include "source/macros.h"
#include "source/reader.h"
#include "source/spirv.h"
#include "source/supplied.h"
#include "source/unit.h"

#include <clkiln/report.h>

/* Where the text of a program comes from. The tables must last until the snapshot is expanded. */
typedef struct kiln_origin {
    const char *file;  /* or "" */
    kiln_bytes source; /* `data` is NULL when the file is to be read */
    const char *prologue;
    const char *preamble;
    kiln_strings forced_includes;
    kiln_strings include_dirs;
    kiln_supplied_headers supplied;
    kiln_root root;
    const char *working_directory; /* the caller's; NULL for this process's own */
    const char *uncacheable;       /* why the files from another rank are not all, or NULL */
    const kiln_table *tables[2];
    kiln_shared_texts *shared;            /* or NULL; it must outlive the snapshot */
    const struct kiln_verbatim *verbatim; /* or NULL; with it, only `file` and `source` count */
    bool ignores_disk;                    /* another rank has read the files into the tables */
    bool is_cpp;
    bool headers_in_memory; /* the compiler finds a header by its exact spelling */
    bool is_for_table;      /* nothing is compiled; the files found may be embedded */
} kiln_origin;

typedef enum kiln_outcome {
    KILN_FOUND,
    KILN_LEFT_TO_COMPILER, /* not found, but the compiler may supply that header */
    KILN_ABSENT,           /* not found, and the compiler must not find one either */
    KILN_UNREADABLE,
    KILN_UNANSWERABLE /* __has_include cannot tell, and must fail */
} kiln_outcome;

typedef struct kiln_resolution {
    const char *spelling; /* with its quotes or angle brackets */
    kiln_outcome outcome;
    struct kiln_node *node; /* when found */
    const char *refusal;    /* the text of an #error, when absent or unreadable */
    bool is_missing;        /* left to the compiler, but not a header that the key covers */
} kiln_resolution;

/* A directive within one node. */
typedef struct kiln_site {
    struct kiln_node *node;
    const kiln_directive *directive;
    KILN_LIST(kiln_resolution) resolutions;
    /* A forwarded directive stays as written, and a small file under each name that it could spell
     * includes the right copy. Any other has at most one resolution, and is rewritten to it. */
    bool is_forwarded;
    bool leads_to_copies; /* not forwarded, yet has several; its macro picks among copies */
    bool is_queued;
} kiln_site;

/* A file as it is staged. One content has several nodes only when its includes could lead to
 * different files, as through a link in another folder. */
typedef struct kiln_node {
    size_t index;
    kiln_file *file;
    size_t next_dir;   /* where its #include_next starts in the search path */
    kiln_site *sites;  /* one for each directive of its content */
    kiln_spirv *spirv; /* if it is a module, which is then the only node of its snapshot */
} kiln_node;

/* In the order in which the compiler sees them. */
typedef enum kiln_part {
    KILN_PART_PROLOGUE,
    KILN_PART_PREAMBLE,
    KILN_PART_FORCED,
    KILN_PART_MAIN,
    KILN_PART_COUNT
} kiln_part;

typedef struct kiln_snapshot {
    kiln_file_reader reader;
    bool headers_in_memory;
    bool is_for_table;
    kiln_supplied_headers supplied;
    kiln_strings search_path; /* the include directories, then the root */
    size_t include_dir_count;
    bool reads_supplied; /* see overrides.h */
    KILN_LIST(kiln_node *) nodes;
    KILN_LIST(kiln_site *) sites;      /* of all nodes, in order */
    kiln_node *parts[KILN_PART_COUNT]; /* NULL where there is none */
    const char *uncacheable;           /* why its files cannot be known, or NULL */
    unsigned uses;                     /* the KILN_USES_ bits, once it is expanded */

    const char *working_directory; /* "" where no include depends on it */
    const char *shadowed_include;  /* why an uncacheable build of it must fail, or NULL */

    /* See verbatim.h. Both are NULL in any other snapshot. */
    struct kiln_verbatim *verbatim;
    kiln_resolution (*resolve)(struct kiln_snapshot *snapshot, const kiln_site *site,
                               const char *spelling);

    /* See missing.h. */
    kiln_strings missing_macro_includes;
    bool admits_missing;

    kiln_map nodes_by_identity;
    size_t followed_nodes; /* setting this to 0 has every include resolved again */
    bool *repeated_dirs;
    bool *supplied_dirs;
    bool inherits_next_dir; /* some #include_next starts where that of its includer would */
    bool uses_import;
    bool has_macro_includes;
    KILN_LIST(kiln_site *) queued_sites;
    kiln_macros macros;
    size_t harvested_nodes;
} kiln_snapshot;

/* Follows the literal includes. `arena` and `error` stay in use as long as the snapshot does. */
bool kiln_snapshot_take(kiln_snapshot *snapshot, const kiln_origin *origin, kiln_arena *arena,
                        clkiln_error *error);

/* The main source if that is SPIR-V, or else NULL. */
kiln_spirv *kiln_snapshot_spirv(const kiln_snapshot *snapshot);

/* Follows the macro includes. Call it again after adding defines. */
bool kiln_snapshot_expand(kiln_snapshot *snapshot, const kiln_defines *early,
                          const kiln_defines *late);

/* Whether the compiler needs any file beside the source. */
bool kiln_snapshot_needs_staging(const kiln_snapshot *snapshot);

/* Whether some #include or __has_include names a file that was not found. */
bool kiln_snapshot_has_missing(const kiln_snapshot *snapshot);

/* Lets the compiler look for the missing files. What it then makes must not be cached. */
bool kiln_snapshot_admit_missing(kiln_snapshot *snapshot, const kiln_defines *early,
                                 const kiln_defines *late);

/* Why the program depends on the time of the compile, or NULL. Its key is then new each time. */
const char *kiln_snapshot_why_fleeting(const kiln_snapshot *snapshot);

/* If it is uncacheable already, the earlier reason stays. */
void kiln_snapshot_mark_uncacheable(kiln_snapshot *snapshot, const char *format, ...)
    KILN_PRINTF(2, 3);

bool kiln_snapshot_mentions(const kiln_snapshot *snapshot, const char *word);

typedef KILN_LIST(clkiln_source_file) kiln_source_files;

/* Every file that the program could include, as a table in memory would hold it. */
kiln_source_files kiln_snapshot_files(const kiln_snapshot *snapshot, kiln_arena *arena);

/* Makes `whole`, which starts as all zeros, tell of the files of one more part of a linked program.
 * It is then good for reports, but not for keys or rendering. `part` must outlive it. */
void kiln_snapshot_merge(kiln_snapshot *whole, const kiln_snapshot *part, kiln_arena *arena);

/* Adds a note for each #include that leads to no file. The snapshot must be expanded. */
void kiln_snapshot_note_gaps(const kiln_snapshot *snapshot, kiln_strings *notes);

#endif
