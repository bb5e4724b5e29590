/* The device that a build chooses for: the real one, changed by `as_device` and by overrides. */
#ifndef KILN_PROFILE_H
#define KILN_PROFILE_H

#include <clkiln/request.h>

typedef struct kiln_profile {
    clkiln_facts real;    /* with the overrides; what the compiler can do */
    clkiln_facts assumed; /* what the source is tuned for */
    clkiln_overrides overrides;
} kiln_profile;

bool kiln_profile_make(kiln_profile *profile, const clkiln_facts *facts,
                       const clkiln_request *request, clkiln_error *error);

#endif
