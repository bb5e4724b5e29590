/* The names that the compiler met while it precompiled a header.
 *
 * NVRTC's front end enters each identifier in its symbol table as it scans it, whether that is
 * declared, tested by the preprocessor or made by "##", and a precompiled header holds that table.
 * So a macro whose name is not in the file cannot have changed it. NVIDIA does not document the
 * format, so each prefix has witnesses, and a file that lacks one of them is not used. */
#ifndef KILN_NVRTC_PCH_NAMES_H
#define KILN_NVRTC_PCH_NAMES_H

#include "os/file.h"

/* These go before and after a prefix. Their names are spelled nowhere but in the table. */
#define KILN_FIRST_WITNESS                                                                         \
    "#define __kiln_witness(which) __kiln_witness_##which\n"                                       \
    "#if __kiln_witness(first)\n#endif\n#ifdef __kiln_wit\\\nness_tested\n#endif\n"
#define KILN_LAST_WITNESS "#if __kiln_witness(last)\n#endif\n#undef __kiln_witness\n"

typedef struct kiln_pch_names kiln_pch_names;

/* The caller frees the result. It is NULL on failure, and if a witness is missing. */
kiln_pch_names *kiln_pch_names_read(kiln_descriptor file);

/* It may say yes for a name that was not met, but never no for one that was. */
bool kiln_pch_may_have_met(const kiln_pch_names *names, const char *name);

#endif
