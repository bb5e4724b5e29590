/* The snapshot of a verbatim build. The driver gets the source and the options untouched, and
 * searches for includes in an order of its own. So this reads every file that any order could pick.
 */
#ifndef KILN_VERBATIM_H
#define KILN_VERBATIM_H

#include "source/readings.h"
#include "source/snapshot.h"
#include "source/watch.h"

/* A name that a driver could try to open. */
typedef struct kiln_input {
    kiln_file file; /* first, so that a node leads here; it has a content only if it is there */
    bool is_system; /* one of this machine's own headers, which a recording does not hold */
    kiln_sighting sighting;
    const struct kiln_input *original; /* the first name of the same file */
    const struct kiln_input *followed; /* the name whose includes stand for this one's */
    kiln_hash hash;
} kiln_input;

typedef struct kiln_verbatim {
    const char *options;
    kiln_readings readings;
    kiln_strings system_dirs;
    const clkiln_facts *device;  /* or NULL */
    const char *directory;       /* the working directory of the compile */
    const clkiln_file *recorded; /* the only headers there are; NULL for those on disk */
    size_t recorded_count;

    /* The rest is filled with the snapshot. */
    kiln_bytes source;
    KILN_LIST(kiln_input *) inputs;
    bool needs_directory; /* some name is relative */
    bool needs_worker;    /* this process is in another directory, and must stay there */
    bool names_its_files; /* __FILE__ could put the name of a header into the program */
    bool shows_directory; /* and that name could include `directory` */
    kiln_map by_name[2];  /* the user's inputs, and the system's */
    kiln_map by_identity[2];
    kiln_map recorded_by_name;
} kiln_verbatim;

/* As kiln_snapshot_take() and kiln_snapshot_expand(), for an origin that has `verbatim`. If the
 * disk has exactly the recorded files, the snapshot is of those. */
bool kiln_snapshot_take_verbatim(kiln_snapshot *snapshot, const kiln_origin *origin,
                                 kiln_arena *arena, clkiln_error *error);

/* The source and the user's headers, byte for byte. */
kiln_source_files kiln_verbatim_files(const kiln_snapshot *snapshot, kiln_arena *arena);

#endif
