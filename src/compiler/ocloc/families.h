/* What Intel's GPU driver knows of each family of GPUs, and ocloc does not tell. */
#ifndef KILN_OCLOC_FAMILIES_H
#define KILN_OCLOC_FAMILIES_H

#include "base/text.h"

/* The most local memory that a kernel may declare; 0 for a GPU newer than this table. */
int64_t kiln_intel_local_bytes(const char *arch);
/* Whether its execution units run in pairs, which doubles the preferred work-group multiple. */
bool kiln_intel_has_fused_units(const char *arch);
/* Whether the driver gives its kernels 32-bit pointers, as it does on Atom processors. */
bool kiln_intel_has_short_pointers(const char *arch);
/* The extensions that the drivers of the early ocloc releases report. */
const char *kiln_intel_early_extensions(const char *arch, kiln_arena *arena);
/* The option with which those drivers enable extensions and features in a build with `options`. */
const char *kiln_intel_early_extensions_option(const char *arch, const char *options,
                                               kiln_arena *arena);

#endif
