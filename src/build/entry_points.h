/* What the typed public functions of each back end, and run.h, are made of. */
#ifndef KILN_ENTRY_POINTS_H
#define KILN_ENTRY_POINTS_H

#include "backend/backend.h"

#include <clkiln/batch.h>

/* The whole pipeline for one program. Returns its cl_program or CUmodule, or NULL. */
void *kiln_build_program(clkiln *kiln, clkiln_target target, const clkiln_request *request,
                         clkiln_report **report);

/* NULL unless that program was built by `backend` and is still the batch's. */
void *kiln_batch_take(clkiln_batch *batch, size_t index, clkiln_backend backend);

/* What the back end's start() returned for this handle, started on first use. NULL on failure. */
void *kiln_handle_driver(clkiln *kiln, clkiln_backend backend, clkiln_error *error);

/* Refuses the NULL that a failed clkiln_open() returns. */
bool kiln_check_handle(const clkiln *kiln, clkiln_error *error);
const kiln_environment *kiln_handle_environment(const clkiln *kiln);

#endif
