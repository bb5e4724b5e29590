/* From a device's facts and a request to the defines and settings of a build. */
#ifndef KILN_CHOICES_H
#define KILN_CHOICES_H

#include "backend/backend.h"
#include "source/defines.h"

typedef struct kiln_choices {
    kiln_settings settings; /* the caller has set `raw_options` */
    kiln_defines defines;   /* all but `warp_names` */
    kiln_strings warp_names;
    int warp_size; /* 0 if it takes a probe */
    kiln_strings notes;
} kiln_choices;

bool kiln_choose(kiln_choices *choices, const clkiln_facts *facts, const clkiln_request *request,
                 clkiln_conventions conventions, const kiln_environment *environment,
                 kiln_arena *arena, clkiln_error *error);

#endif
