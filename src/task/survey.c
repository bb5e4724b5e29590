#include "task/survey.h"

void kiln_code_survey(const kiln_codec *wire, kiln_survey *survey)
{
    survey->version = kiln_code_string(wire, survey->version);
    survey->archs = kiln_code_strings(wire, survey->archs);
    survey->extensions = kiln_code_optional(wire, survey->extensions);
    survey->c_version = (int)kiln_code_number(wire, (unsigned)survey->c_version);
    survey->warp_size = (int)kiln_code_number(wire, (unsigned)survey->warp_size);
    survey->has_double = kiln_code_below(wire, survey->has_double, 2);
}
