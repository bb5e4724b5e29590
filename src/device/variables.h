/* The environment variables that affect the compiler of one device. */
#ifndef KILN_DEVICE_VARIABLES_H
#define KILN_DEVICE_VARIABLES_H

#include "base/environment.h"

#include <clkiln/device.h>

/* "NAME=value" for each that the device's driver reads, as it was when `environment` was read. */
kiln_strings kiln_device_variables(const clkiln_facts *facts, const kiln_environment *environment,
                                   kiln_arena *arena);

/* The name of one of them that has been set, changed or removed since; or NULL. */
const char *kiln_changed_variable(const clkiln_facts *facts, const kiln_environment *environment,
                                  kiln_arena *arena);

/* The same as a reason not to cache. */
const char *kiln_describe_changed_variable(const clkiln_facts *facts,
                                           const kiln_environment *environment, kiln_arena *arena);

/* A device's identity without the variables of other drivers, which only the key needs. Two
 * processes that agree on this compile the same code. */
kiln_strings kiln_compiler_identity(const clkiln_facts *facts, const kiln_strings *identity,
                                    kiln_arena *arena);

/* For a switch of ROCm's that is on by default. */
bool kiln_rocm_leaves_on(const kiln_strings *variables, const char *name);
bool kiln_rocm_forces_wavefront64(const kiln_strings *variables);

#endif
