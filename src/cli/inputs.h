/* Gathers the programs from the files and manifests on the command line. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "plan.h"

/* Call plan_free() even if this fails. */
bool plan_make(plan *into, const arguments *args, clkiln_error *error);

#endif
