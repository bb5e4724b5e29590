/* Turns a snapshot and its defines into what a compiler takes, with what is needed to read its log.
 * Touches no file. */
#ifndef KILN_RENDERING_H
#define KILN_RENDERING_H

#include "source/snapshot.h"

/* A staged file is ".../clkiln-file-<node>.h", and a link ".../clkiln-link-<index>", so that a log
 * can be read whichever staging directory it names. */
#define KILN_FILE_MARK "clkiln-file-"
#define KILN_LINK_MARK "clkiln-link-"
#define KILN_OWN_NAME "<clkiln>"
/* How the first line of a unit's source starts. */
#define KILN_KEY_TYPEDEF "typedef int clkiln_key_"

/* A run of lines in the unit's source. */
typedef struct kiln_segment {
    size_t first_line;
    const char *name;
    size_t named_line; /* what `first_line` is in that file */
} kiln_segment;

typedef struct kiln_rendering {
    kiln_unit unit;
    KILN_LIST(kiln_segment) segments;
    kiln_strings links; /* what a log should call each */
    /* Where folders cannot be linked, how the compiler gets each in place of a link. */
    kiln_strings link_targets;
} kiln_rendering;

/* `early` defines precede the preamble and `late` ones follow it. Keeps the options, instances and
 * flags that the unit already has. */
void kiln_render(kiln_rendering *out, const kiln_snapshot *snapshot, const kiln_defines *early,
                 const kiln_defines *late, kiln_hash key, kiln_arena *arena);

/* How many lines rendering puts above a staged node's own. */
size_t kiln_lines_above(const kiln_node *node);

/* The unit's source and files in one text, for people. */
const char *kiln_unit_listing(kiln_arena *arena, const kiln_unit *unit);

/* For render.c: adds an uncacheable snapshot's search path and files in memory to the unit. Returns
 * how the source can include the main file, or NULL if that has to be pasted in. */
const char *kiln_render_search_path(kiln_rendering *out, const kiln_snapshot *snapshot,
                                    kiln_arena *arena);

#endif
