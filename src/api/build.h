/* What the typed public functions of each API, and <clkiln/run.h>, are made of. */
#ifndef KILN_API_BUILD_H
#define KILN_API_BUILD_H

#include <clkiln/report.h>

/* Builds one program on the calling thread. Returns its cl_program or CUmodule, or NULL. */
void *kiln_build_program(clkiln *kiln, clkiln_target target, const clkiln_request *request,
                         clkiln_report **report);

#endif
