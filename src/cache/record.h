/* One file of the cache: a header, then a payload.
 *
 *   8 bytes   "clkiln", the kind's letter, and the format version
 *   16 bytes  XXH3-128 of those 8 bytes, the key and the payload
 *
 * The key is in the checksum, so a file under the wrong name counts as damaged. */
#ifndef KILN_RECORD_H
#define KILN_RECORD_H

#include "base/hash.h"
#include "os/directory.h"

/* Locks and half-written files live in this subdirectory, which stays small enough to sweep. */
#define KILN_WORK_DIRECTORY "clkiln-work"
#define KILN_PARTIAL_PREFIX "partial-"

typedef enum kiln_record_kind {
    KILN_RECORD_PROGRAM,             /* a kiln_artifact */
    KILN_RECORD_DRIVER_CACHE_MARKER, /* this key has compiled, into the driver's own cache */
    KILN_RECORD_HISTORY,             /* what went into a named program's last compile */
    KILN_RECORD_WARP,
    KILN_RECORD_KIND_COUNT
} kiln_record_kind;

typedef struct kiln_record_id {
    kiln_record_kind kind;
    kiln_hash key;
} kiln_record_id;

typedef struct kiln_record_name {
    char text[64];
} kiln_record_name;

kiln_record_name kiln_record_name_of(kiln_record_id id);
/* False for a file that clkiln did not write. */
bool kiln_record_parse_name(const char *name, kiln_record_id *id);

typedef enum kiln_record_state {
    KILN_RECORD_ABSENT,
    KILN_RECORD_DAMAGED,
    KILN_RECORD_WHOLE
} kiln_record_state;

/* With `mark_used`, a whole record becomes the most recently used. For an absent one, the cause
 * is set. */
kiln_record_state kiln_record_read(const kiln_directory *directory, kiln_record_id id,
                                   bool mark_used, kiln_arena *arena, kiln_bytes *payload);

/* Replaces the record at once, by way of the work directory. There is no fsync: what a power cut
 * tears fails its checksum. On failure it sets the cause. */
bool kiln_record_write(const kiln_directory *directory, kiln_record_id id, kiln_bytes payload);
size_t kiln_record_size(kiln_bytes payload);

#endif
