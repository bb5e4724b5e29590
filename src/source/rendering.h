/* What a compiler takes, with what is needed to read its log. render.h makes one. */
#ifndef KILN_RENDERING_H
#define KILN_RENDERING_H

#include "source/snapshot.h"

/* A staged file is ".../clkiln-file-<node>.h", and a link ".../clkiln-link-<index>", so that a log
 * can be read whichever staging directory it names. */
#define KILN_FILE_MARK "clkiln-file-"
#define KILN_LINK_MARK "clkiln-link-"
#define KILN_OWN_NAME "<clkiln>"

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
} kiln_rendering;

/* For render.c: adds an uncacheable snapshot's search path and files in memory to the unit. Returns
 * how the source can include the main file, or NULL if that has to be pasted in. */
const char *kiln_render_search_path(kiln_rendering *out, const kiln_snapshot *snapshot,
                                    kiln_arena *arena);

#endif
