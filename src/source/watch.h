/* A driver reads the files of a verbatim build by itself, some time after clkiln has hashed them.
 * Its result belongs to that key only if no file has changed, come or gone in between. */
#ifndef KILN_WATCH_H
#define KILN_WATCH_H

#include "base/wire.h"
#include "os/file.h"

/* What is at a path now. */
typedef struct kiln_sighting {
    bool is_there;       /* a directory counts as nothing, as it does for a compiler */
    const char *problem; /* why that is not known, or why it cannot be read; or NULL */
    kiln_bytes bytes;
    kiln_file_status status;
    kiln_hash state; /* differs after an edit, even one that was undone */
} kiln_sighting;

kiln_sighting kiln_sight(kiln_arena *arena, const char *path, size_t size_limit);

/* Adds a path to a watch list. */
void kiln_watch(kiln_text *list, const char *path, const kiln_sighting *sighting);
/* Returns a path of the list that is not as it was, or NULL. The result points into `list`. */
const char *kiln_find_change(kiln_bytes list);

#endif
