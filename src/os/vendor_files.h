/* What the vendors call their libraries on this system, and where they put them. Each list ends
 * with NULL. */
#ifndef KILN_OS_VENDOR_FILES_H
#define KILN_OS_VENDOR_FILES_H

#include "os/path.h"

extern const char kiln_cuda_driver_name[];
extern const char kiln_ptx_compiler_name[];
/* The best comes first. */
extern const char *const kiln_nvrtc_names[];
/* CUDA's major version comes between these two. */
extern const char kiln_jitlink_name_start[];
extern const char kiln_jitlink_name_end[];
extern const char kiln_device_runtime_name[];
/* The ways from NVRTC's directory to theirs. */
extern const char *const kiln_jitlink_routes[];
extern const char *const kiln_device_runtime_routes[];
/* These three are NULL where there is none. */
extern const char *const kiln_cpp_library_name;
extern const char *const kiln_usual_cuda_home;
extern const char *const kiln_usual_rocm_path;
/* The variable that AMD's installation is named in. */
extern const char kiln_rocm_variable[];
extern const char *const kiln_comgr_names[];
extern const char *const kiln_ocloc_names[];
/* What follows "install" in a hint: for comgr, for ocloc, and for the compiler that ocloc loads. */
extern const char kiln_comgr_packages[];
extern const char kiln_ocloc_packages[];
extern const char kiln_intel_compiler_packages[];
/* Whether NVIDIA offers the toolkit's parts as packages, and not only as options of its installer.
 */
extern const bool kiln_toolkit_has_packages;
/* How the names of LLVM's libraries start. */
extern const char *const kiln_llvm_library_prefixes[];
/* The directories of a toolkit or another prefix that hold its libraries. */
extern const char *const kiln_library_directories[];
/* The variable that lists further directories for the loader, or NULL. */
extern const char *const kiln_library_path_variable;

/* The major version in a library's file name, or 0. */
int kiln_major_version_of(const char *name);

/* The file names that NVRTC's library of built-ins may have, given NVRTC's own. */
void kiln_list_nvrtc_builtins_names(const char *nvrtc_name, kiln_name_fn *visit, void *user);

/* The libraries that hold the compiler of the OpenCL driver, or the ocloc, with this file name.
 * NULL if the driver's version strings are enough to identify its compiler. */
const char *const *kiln_compiler_libraries_of(const char *driver_name);

/* Where a driver's compiler may look for a header by itself. NULL follows the last. */
extern const char *const kiln_system_include_directories[];

#endif
