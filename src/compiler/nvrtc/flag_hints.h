/* A project may bring what clkiln supplies too. A request flag then ends the clash. */
#ifndef KILN_CUDA_FLAG_HINTS_H
#define KILN_CUDA_FLAG_HINTS_H

#include "source/snapshot.h"

/* Static text that says what may help a failed compile, or NULL. */
const char *kiln_cuda_flag_hint(unsigned unit_flags, const kiln_snapshot *snapshot,
                                const char *log);

#endif
