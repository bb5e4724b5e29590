/* The set-up of a request with CLKILN_VERBATIM. Only the environment adds anything to it. */
#ifndef KILN_RECIPE_VERBATIM_H
#define KILN_RECIPE_VERBATIM_H

#include "compiler/compiler.h"
#include "source/verbatim.h"

/* Fills `setup`, and returns what the snapshot starts from; NULL on failure. `device` may be NULL.
 * The result borrows the request's files. */
const kiln_verbatim *kiln_set_up_verbatim(const kiln_environment *environment,
                                          const kiln_device *device, const clkiln_request *request,
                                          kiln_compiler_setup *setup, kiln_arena *arena,
                                          clkiln_error *error);

#endif
