/* Finds the kernel root. */
#ifndef KILN_ROOT_H
#define KILN_ROOT_H

#include "base/environment.h"

typedef struct kiln_root {
    const char *path;     /* absolute; "" if there is none */
    const char *origin;   /* where it came from, for messages */
    bool is_override;     /* from FILE_PATH, so it overrides other roots and files in memory */
    kiln_strings skipped; /* places that were tried first and held no root */
} kiln_root;

kiln_root kiln_root_find(kiln_arena *arena, const clkiln_options *options, kiln_setting file_path);

/* Whether the root that a request names, which may be NULL, replaces the handle's. */
bool kiln_root_yields_to(const kiln_root *handle_root, const char *named);
/* A copy of the handle's root, or the one that a request names if that may replace it. */
kiln_root kiln_root_for_request(kiln_arena *arena, const kiln_root *handle_root, const char *named);

/* Checked at each build and not on opening, as an MPI rank may never need to see the root. */
bool kiln_root_check(const kiln_root *root, clkiln_error *error);

#endif
