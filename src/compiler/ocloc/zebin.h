/* A zebin, the binary of Intel's GPUs: a little-endian ELF file that describes its kernels
 * in the section .ze_info. */
#ifndef KILN_OCLOC_ZEBIN_H
#define KILN_OCLOC_ZEBIN_H

#include "task/artifact.h"

typedef struct kiln_zebin {
    const char *ze_info;    /* "" if there is no kernel */
    kiln_strings undefined; /* the symbols that no driver would resolve */
} kiln_zebin;

/* Returns false if the bytes are not such a file. */
bool kiln_zebin_read(kiln_bytes binary, kiln_arena *arena, kiln_zebin *zebin);

/* Sets the artifact's kernels and resources. */
void kiln_ze_info_read(const char *ze_info, kiln_arena *arena, kiln_artifact *artifact);

#endif
