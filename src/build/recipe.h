/* A request with all that the handle, the device and the environment add to it. It is plain data,
 * and making it reads no kernel file. */
#ifndef KILN_RECIPE_H
#define KILN_RECIPE_H

#include "backend/backend.h"
#include "source/snapshot.h"

typedef struct kiln_recipe {
    unsigned flags;
    double timeout;
    kiln_origin origin;
    const char *named_root; /* as the request spells it, or NULL; borrowed */
    kiln_table files;
    kiln_defines early; /* before the preamble; each list is sorted and has each name once */
    kiln_defines late;
    kiln_strings warp_names; /* what the warp size is defined as, once it is known */
    int warp_size;
    kiln_dialect dialect;
    kiln_strings instances;
    kiln_strings identity;   /* the device's */
    const char *obstacle;    /* an option that makes the build unpinned, or NULL */
    bool has_hidden_defines; /* a driver variable defines macros */
    bool driver_ignores_line_directives;
} kiln_recipe;

/* With a NULL `device` it is good only for finding files.
 * It borrows the source and the preamble from the request. */
bool kiln_recipe_make(kiln_recipe *recipe, clkiln *kiln, const kiln_device *device,
                      const clkiln_request *request, kiln_arena *arena, clkiln_error *error);

void kiln_recipe_set_warp_size(kiln_recipe *recipe, int warp_size, kiln_arena *arena);

/* Whether the size is still unknown, and some text or define names it. */
bool kiln_recipe_needs_warp_size(const kiln_recipe *recipe, const kiln_snapshot *snapshot);

#endif
