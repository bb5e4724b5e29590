/* Temporary files and directories that a later run can tell from those still in use: their owner
 * holds a lock on them, which the system releases when it dies. */
#ifndef KILN_OS_SCRATCH_H
#define KILN_OS_SCRATCH_H

#include "os/file.h"

typedef struct kiln_scratch {
    char *path;                 /* NULL unless it is open */
    kiln_descriptor descriptor; /* a file's is open for writing */
} kiln_scratch;

/* Makes a private "<parent>/<prefix>...". With a `label`, equal labels get the same name whenever
 * that is free. On failure it sets the cause. */
bool kiln_scratch_open(kiln_scratch *scratch, const char *parent, const char *prefix,
                       const char *label, kiln_file_kind kind);
/* Removes it, unless it is to be kept. Leaves errno as it was. `scratch` need not be open. */
void kiln_scratch_close(kiln_scratch *scratch, bool is_kept);

/* Removes this user's scratch files and directories with `prefix` whose owners have died. */
void kiln_scratch_sweep(const char *parent, const char *prefix);

#endif
