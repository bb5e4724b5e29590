/* Turns a snapshot and its defines into what a compiler takes. Touches no file. */
#ifndef KILN_RENDER_H
#define KILN_RENDER_H

#include "source/rendering.h"

/* `early` defines precede the preamble and `late` ones follow it. Keeps the options, instances and
 * flags that the unit already has. */
void kiln_render(kiln_rendering *out, const kiln_snapshot *snapshot, const kiln_defines *early,
                 const kiln_defines *late, kiln_hash key, kiln_arena *arena);

/* How many lines rendering puts above a staged node's own. */
size_t kiln_lines_above(const kiln_node *node);

/* The unit's source and files in one text, for people. */
const char *kiln_unit_listing(kiln_arena *arena, const kiln_unit *unit);

#endif
