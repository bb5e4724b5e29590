/* Choosing among devices or platforms by what a user typed. */
#ifndef KILN_SELECT_H
#define KILN_SELECT_H

#include "base/environment.h"

#include <clkiln/device.h>

typedef struct kiln_candidate {
    const char *name;
    const char *also_named; /* such as the vendor */
    clkiln_device_type type;
} kiln_candidate;

/* `choice.value` is an index, a type or part of a name; NULL takes the first GPU, else the first.
 * `noun` is "device" or "platform". `count` is not 0. On failure the message lists the candidates.
 */
bool kiln_select(const kiln_candidate *candidates, size_t count, kiln_setting choice,
                 const char *noun, size_t *chosen, clkiln_error *error);

#endif
