/* What the public functions for OpenCL, for CUDA and of <clkiln/run.h> share. A program is a
 * cl_program or a CUmodule. */
#ifndef KILN_API_BUILD_H
#define KILN_API_BUILD_H

#include "base/environment.h"

#include "api/batch.h"

/* Builds one program on the calling thread. Returns NULL on failure. */
void *kiln_build_program(clkiln *kiln, clkiln_target target, const clkiln_request *request,
                         clkiln_report **report);

/* Fails if `pointer` is NULL. */
static inline bool kiln_given(const void *pointer, const char *noun, clkiln_error *error)
{
    if (!pointer)
        kiln_fail(error, CLKILN_ERROR_INPUT,
                  "the %s is NULL; check the call that should have made it", noun);
    return pointer != NULL;
}

/* The variable DEVICE replaces the caller's choice. */
static inline kiln_setting kiln_device_choice(const kiln_environment *environment,
                                              const char *choice)
{
    return environment->device.value ? environment->device : (kiln_setting){.value = choice};
}

#endif
