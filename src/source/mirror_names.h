/* A mirror holds copies under their absolute paths, and there a drive has to be a folder. */
#ifndef KILN_MIRROR_NAMES_H
#define KILN_MIRROR_NAMES_H

#include "base/text.h"

/* Adds `mirror` and the place of the drive, if any, that the absolute `path` starts with. Returns
 * the rest of `path`. */
const char *kiln_mirror_add_root(kiln_text *out, const char *mirror, const char *path);
/* Turns the places of drives in a log back into drives. */
kiln_bytes kiln_mirror_restore_drives(kiln_arena *arena, kiln_bytes log);

#endif
