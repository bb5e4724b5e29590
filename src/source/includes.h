/* Resolves the includes of a snapshot as a preprocessor would, adding a node for each file. */
#ifndef KILN_INCLUDES_H
#define KILN_INCLUDES_H

#include "source/snapshot.h"

/* A node for a file that nothing includes. NULL on failure. */
kiln_node *kiln_includes_start_at(kiln_snapshot *snapshot, kiln_file *file);

/* Resolves the literal includes of each node not yet followed, and queues its macro includes. */
bool kiln_includes_follow(kiln_snapshot *snapshot);

kiln_resolution kiln_includes_resolve(kiln_snapshot *snapshot, const kiln_site *site,
                                      const char *spelling);

/* Whether this entry of the search path is one of the toolkit's own directories. */
bool kiln_is_supplied_dir(kiln_snapshot *snapshot, size_t dir);

/* Whether an uncacheable build gives the compiler the files in memory. */
bool kiln_exposes_tables(const kiln_snapshot *snapshot);
/* Whether it can #include its main file from disk. If not, the text is pasted. */
bool kiln_can_include_main(const kiln_snapshot *snapshot);
/* Whether it needs the main file's folder first on its search path, for the files beside that. */
bool kiln_searches_main_folder(const kiln_snapshot *snapshot);
/* Sets `shadowed_include` if that folder would lead a known include to another file. */
void kiln_includes_find_shadowed(kiln_snapshot *snapshot);

/* The name between the quotes or angle brackets. */
const char *kiln_spelled_name(kiln_arena *arena, const char *spelling);

/* Whether a forwarded site needs a file for this spelling. */
bool kiln_needs_forwarder(const kiln_site *site, const kiln_resolution *resolution);

#endif
