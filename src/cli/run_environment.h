/* The environment that `clkiln run` gives its command. */
#ifndef CLI_RUN_ENVIRONMENT_H
#define CLI_RUN_ENVIRONMENT_H

#include "arguments.h"

/* Sets it in this process, for the command to inherit. It fails if the layer is missing, or if the
 * layer would refuse a variable. */
bool prepare_environment(const arguments *args, clkiln_error *error);

#endif
