/* A file's lead-in is the text that a compiler has read when it first comes to that file. With it,
 * an editor can parse a header that depends on what its includer declares. */
#ifndef KILN_LEAD_IN_H
#define KILN_LEAD_IN_H

#include "source/snapshot.h"

/* Returns, by node, the first #include in reading order that could lead to it, or NULL for a part.
 * The result is NULL if memory runs out. */
const kiln_site **kiln_first_includes(const kiln_snapshot *snapshot, kiln_arena *arena);

/* Adds the text of `node` that precedes `until`, or all of it if that is NULL. The conditionals
 * around `until` are left out, as if their branches were taken. Files on disk are included by their
 * absolute paths, so the text may be kept anywhere. */
void kiln_add_text_before(kiln_text *out, const kiln_node *node, const kiln_site *until,
                          bool is_cpp);

#endif
