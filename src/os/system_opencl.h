/* OpenCL is either a loader with drivers that are installed one by one, or a part of the system. */
#ifndef KILN_OS_SYSTEM_OPENCL_H
#define KILN_OS_SYSTEM_OPENCL_H

#include <stdbool.h>

/* Whether a layer can come between a program and the drivers. */
extern const bool kiln_opencl_has_layers;
/* Tells the user why a loader would not take the layer that a variable names. NULL means that no
 * reason is known. */
const char *kiln_loader_obstacle(void);

typedef struct kiln_system_build {
    char text[96];
} kiln_system_build;

/* Changes with each update that may replace the system's own OpenCL compiler, as the driver's
 * version does not. It is "" if the system has none. Keys hold this text. */
kiln_system_build kiln_opencl_system_build(void);

#endif
