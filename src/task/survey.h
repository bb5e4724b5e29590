/* What a compiler that needs no device says of itself, and of one architecture. */
#ifndef KILN_SURVEY_H
#define KILN_SURVEY_H

#include "base/codec.h"

typedef struct kiln_survey {
    const char *version;
    kiln_strings archs; /* all that it knows */

    /* As in clkiln_facts. `extensions` is NULL if it does not know the architecture. */
    const char *extensions;
    int c_version;
    int warp_size;
    bool has_double;
} kiln_survey;

void kiln_code_survey(const kiln_codec *wire, kiln_survey *survey);

#endif
