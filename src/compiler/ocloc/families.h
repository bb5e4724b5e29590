/* What Intel's GPU driver knows of each family of GPUs, and ocloc does not tell. */
#ifndef KILN_OCLOC_FAMILIES_H
#define KILN_OCLOC_FAMILIES_H

#include "base/text.h"

/* The most local memory that a kernel may declare; 0 for a GPU newer than this table. */
int64_t kiln_intel_local_bytes(const char *arch);
/* Whether its execution units run in pairs, which doubles the preferred work-group multiple. */
bool kiln_intel_has_fused_units(const char *arch);
/* The extensions that the drivers of the early ocloc releases report. */
kiln_strings kiln_intel_early_extensions(const char *arch, kiln_arena *arena);

#endif
