/* OpenCL is either a loader with drivers that are installed one by one, or a part of the system. */
#ifndef KILN_OS_SYSTEM_OPENCL_H
#define KILN_OS_SYSTEM_OPENCL_H

#include <stdbool.h>

/* Whether a layer can come between a program and the drivers. */
extern const bool kiln_opencl_has_layers;
/* Whether this process's loader is ocl-icd before 2.3, as on RHEL 8 and SLES 15. */
bool kiln_has_old_ocl_icd(void);

typedef struct kiln_system_build {
    char text[96];
} kiln_system_build;

/* Changes with each update that may replace the system's own OpenCL compiler, as the driver's
 * version does not. It is "" if the system has none. Keys hold this text. */
kiln_system_build kiln_opencl_system_build(void);

#endif
