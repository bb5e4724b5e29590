/* Makes the unit of a verbatim build. Where the recorded headers are not on disk, it stages them in
 * a mirror: a directory that stands for "/", and that each absolute name is redirected into. */
#ifndef KILN_MIRROR_H
#define KILN_MIRROR_H

#include "source/verbatim.h"

/* Fails if a name would lead out of the mirror. Marks the snapshot as uncacheable if the program
 * could differ from the one that the real files give. */
bool kiln_mirror_check(kiln_snapshot *snapshot);

/* Sets all of the unit but `options`. `token` names the mirror. */
void kiln_render_verbatim(kiln_unit *unit, const kiln_snapshot *snapshot, kiln_hash token,
                          kiln_arena *arena);

#endif
