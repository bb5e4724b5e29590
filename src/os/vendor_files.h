/* What the vendors call their libraries on this system, and where they put them. Each list ends
 * with NULL. */
#ifndef KILN_OS_VENDOR_FILES_H
#define KILN_OS_VENDOR_FILES_H

#include "os/path.h"

extern const char kiln_cuda_driver_name[];
extern const char kiln_ptx_compiler_name[];
/* The best comes first. */
extern const char *const kiln_nvrtc_names[];
extern const char kiln_usual_cuda_home[];
/* The directories of a CUDA toolkit that hold its libraries. */
extern const char *const kiln_cuda_library_directories[];

/* The file names that NVRTC's library of built-ins may have, given NVRTC's own. */
void kiln_list_nvrtc_builtins_names(const char *nvrtc_name, kiln_name_fn *visit, void *user);

/* The libraries that hold the compiler of the OpenCL driver with this file name. NULL if the
 * driver's version strings are enough to identify its compiler. */
const char *const *kiln_compiler_libraries_of(const char *driver_name);

/* Where a driver's compiler may look for a header by itself. NULL follows the last. */
extern const char *const kiln_system_include_directories[];

#endif
