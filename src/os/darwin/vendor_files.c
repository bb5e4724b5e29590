/* No vendor makes a driver or a compiler for macOS any more, so there is nothing to look for. The
 * names that must be there are absolute: dlopen(3) looks for others in the working directory. */
#include "os/vendor_files.h"

#include "os/library.h"
#include "os/machine.h"

const char kiln_cuda_driver_name[] = "/usr/local/cuda/lib/libcuda.dylib";
const char kiln_ptx_compiler_name[] = "/usr/local/cuda/lib/libnvidia-ptxjitcompiler.dylib";
const char *const kiln_nvrtc_names[] = {NULL};
const char kiln_jitlink_name_start[] = "libnvJitLink.";
const char kiln_jitlink_name_end[] = ".dylib";
const char kiln_device_runtime_name[] = "libcudadevrt.a";
const char *const kiln_jitlink_routes[] = {NULL};
const char *const kiln_device_runtime_routes[] = {NULL};
const char *const kiln_cpp_library_name = NULL;
const char *const kiln_usual_cuda_home = NULL;
const char *const kiln_comgr_names[] = {NULL};
const char *const kiln_usual_rocm_path = NULL;
const char kiln_rocm_variable[] = "ROCM_PATH";
const char *const kiln_ocloc_names[] = {NULL};
const char kiln_comgr_packages[] = "a build of your own, as AMD has none for macOS";
const char kiln_ocloc_packages[] = "a build of your own, as Intel has none for macOS";
const char kiln_intel_compiler_packages[] = "a build of your own, as Intel has none for macOS";
const bool kiln_toolkit_has_packages = false;
const char *const kiln_llvm_library_prefixes[] = {NULL};
const char *const kiln_library_directories[] = {"lib", NULL};
const char *const kiln_library_path_variable = NULL;
const char *const kiln_system_include_directories[] = {"/usr/local/include", "/usr/include", NULL};

int kiln_major_version_of(const char *name)
{
    (void)name;
    return 0;
}

void kiln_list_nvrtc_builtins_names(const char *nvrtc_name, kiln_name_fn *visit, void *user)
{
    (void)nvrtc_name, (void)visit, (void)user;
}

const char *const *kiln_compiler_libraries_of(const char *driver_name)
{
    (void)driver_name;
    return NULL;
}

/* These four are asked only about the vendors' compilers. */

bool kiln_list_library_candidates(const char *caller, const char *const *names, kiln_name_fn *visit,
                                  void *user)
{
    (void)caller, (void)names, (void)visit, (void)user;
    return true;
}

bool kiln_list_cached_libraries(const char *const *names, kiln_name_fn *visit, void *user)
{
    (void)names, (void)visit, (void)user;
    return true;
}

void kiln_list_needed_libraries(const char *library, kiln_name_fn *visit, void *user)
{
    (void)library, (void)visit, (void)user;
}

void kiln_zero_allocations(bool is_on)
{
    (void)is_on;
}
