#include "os/vendor_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char kiln_cuda_driver_name[] = "libcuda.so.1";
const char kiln_ptx_compiler_name[] = "libnvidia-ptxjitcompiler.so.1";
/* The name without a version comes last: a toolkit's stub for linking goes by it too. */
const char *const kiln_nvrtc_names[] = {"libnvrtc.so.14",   "libnvrtc.so.13", "libnvrtc.so.12",
                                        "libnvrtc.so.11.2", "libnvrtc.so",    NULL};
const char kiln_jitlink_name_start[] = "libnvJitLink.so.";
const char kiln_jitlink_name_end[] = "";
const char kiln_device_runtime_name[] = "libcudadevrt.a";
/* Until CUDA 13, each wheel had a folder of its own. */
const char *const kiln_jitlink_routes[] = {".", "../../nvjitlink/lib", NULL};
const char *const kiln_device_runtime_routes[] = {".", "../../cuda_runtime/lib", NULL};
const char *const kiln_cpp_library_name = "libstdc++.so.6";
const char *const kiln_usual_cuda_home = "/usr/local/cuda";
const char *const kiln_comgr_names[] = {"libamd_comgr.so.3", "libamd_comgr.so.2", NULL};
const char *const kiln_usual_rocm_path = "/opt/rocm";
const char kiln_rocm_variable[] = "ROCM_PATH";
const char *const kiln_ocloc_names[] = {"libocloc.so", NULL};
const char kiln_comgr_packages[] =
    "the package libamd-comgr2 (Debian, Ubuntu), comgr (ROCm) or rocm-comgr (Fedora, conda-forge)";
const char kiln_ocloc_packages[] =
    "the package intel-opencl-icd (Debian, Ubuntu) or intel-ocloc (Intel, Fedora)";
const char kiln_intel_compiler_packages[] =
    "the packages libigc1 and libigdfcl1 (Debian, Ubuntu) or intel-igc-opencl (Intel)";
const bool kiln_toolkit_has_packages = true;
const char *const kiln_llvm_library_prefixes[] = {"libLLVM", "libclang", "libopencl-clang",
                                                  "liblld", NULL};
const char *const kiln_library_directories[] = {"lib64", "lib", NULL};
const char *const kiln_library_path_variable = "LD_LIBRARY_PATH";

int kiln_major_version_of(const char *name)
{
    const char *suffix = strstr(name, ".so.");
    return suffix ? (int)strtol(suffix + strlen(".so."), NULL, 10) : 0;
}

/* NVRTC asks the loader for "libnvrtc-builtins.so.<major>.<minor>". */
void kiln_list_nvrtc_builtins_names(const char *nvrtc_name, kiln_name_fn *visit, void *user)
{
    enum { MINOR_VERSIONS = 10 };
    const char *suffix = strstr(nvrtc_name, ".so.");
    for (int minor = 0; suffix && minor < MINOR_VERSIONS; minor++) {
        const char *version = suffix + strlen(".so.");
        char name[KILN_LONGEST_FILE_NAME + 1];
        snprintf(name, sizeof name, "libnvrtc-builtins.so.%.*s.%d", (int)strcspn(version, "."),
                 version, minor);
        visit(user, name);
    }
}

/* Patch releases of ROCm share one version, and Intel's compiler is a package of its own. */
static const char *const amd_libraries[] = {"libamd_comgr.so.2", "libamd_comgr.so.3",
                                            "libamd_comgr.so.4", NULL};
static const char *const intel_libraries[] = {"libigc.so.1",
                                              "libigc.so.2",
                                              "libigc.so.3",
                                              "libigdfcl.so.1",
                                              "libigdfcl.so.2",
                                              "libigdfcl.so.3",
                                              "libopencl-clang.so.14",
                                              "libopencl-clang.so.15",
                                              "libopencl-clang.so.16",
                                              "libopencl-clang.so.17",
                                              "libopencl-clang2.so.15",
                                              "libopencl-clang2.so.16",
                                              "libopencl-clang2.so.17",
                                              NULL};
static const struct {
    const char *driver; /* the start of its file's name */
    const char *const *libraries;
} compilers[] = {
    {"libamdocl", amd_libraries}, {"libigdrcl", intel_libraries}, {"libocloc", intel_libraries}};

const char *const *kiln_compiler_libraries_of(const char *driver_name)
{
    for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++)
        if (strncmp(driver_name, compilers[i].driver, strlen(compilers[i].driver)) == 0)
            return compilers[i].libraries;
    return NULL;
}

const char *const kiln_system_include_directories[] = {"/usr/local/include", "/usr/include",
                                                       "/usr/include/x86_64-linux-gnu",
                                                       "/usr/include/aarch64-linux-gnu", NULL};
