#include "os/vendor_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char kiln_cuda_driver_name[] = "nvcuda.dll";
const char kiln_ptx_compiler_name[] = "nvptxJitCompiler64.dll";
const char *const kiln_nvrtc_names[] = {"nvrtc64_140_0.dll", "nvrtc64_130_0.dll",
                                        "nvrtc64_120_0.dll", "nvrtc64_112_0.dll", NULL};
const char kiln_jitlink_name_start[] = "nvJitLink_";
const char kiln_jitlink_name_end[] = "0_0.dll";
const char *const kiln_jitlink_routes[] = {".", "../../nvjitlink/bin", NULL};
const char kiln_device_runtime_name[] = "cudadevrt.lib";
/* The toolkit up to CUDA 12, the toolkit and the wheels since, the wheels before, and conda. */
const char *const kiln_device_runtime_routes[] = {
    "../lib/x64", "../../lib/x64", "../../cuda_runtime/lib/x64", "../lib", "../../lib", NULL};
/* What its demangler allocates could belong to another C runtime. */
const char *const kiln_cpp_library_name = NULL;
/* The installers set CUDA_PATH and HIP_PATH, as their folders are named after the version. */
const char *const kiln_usual_cuda_home = NULL;
const char *const kiln_usual_rocm_path = NULL;
const char kiln_rocm_variable[] = "HIP_PATH";
/* The graphics driver's copy is named after comgr's version, and an SDK's after ROCm's. */
const char *const kiln_comgr_names[] = {"amd_comgr_3.dll",   "amd_comgr0713.dll",
                                        "amd_comgr0702.dll", "amd_comgr0701.dll",
                                        "amd_comgr0605.dll", "amd_comgr0604.dll",
                                        "amd_comgr_2.dll",   "amd_comgr0602.dll",
                                        "amd_comgr0601.dll", "amd_comgr0600.dll",
                                        "amd_comgr.dll",     "amd_comgr0507.dll",
                                        "amd_comgr0505.dll", NULL};
const char *const kiln_ocloc_names[] = {"ocloc64.dll", NULL};
const char kiln_comgr_packages[] = "AMD's HIP SDK or graphics driver";
const char kiln_ocloc_packages[] =
    "Intel's oneAPI toolkit and put the folder of ocloc64.dll in PATH";
const char kiln_intel_compiler_packages[] =
    "the whole of Intel's ocloc, with igc64.dll and igdfcl64.dll";
const bool kiln_toolkit_has_packages = false;
const char *const kiln_llvm_library_prefixes[] = {"LLVM",         "libLLVM",      "libclang",
                                                  "opencl-clang", "common_clang", NULL};
/* CUDA 13's toolkit and its wheels each have a folder within bin. Conda's prefix has Library. */
const char *const kiln_library_directories[] = {"bin/x64",         "bin/x86_64",  "bin",
                                                "Library/bin/x64", "Library/bin", NULL};
/* PATH may lead to the working directory. The search path has its other entries. */
const char *const kiln_library_path_variable = NULL;

/* "nvrtc64_120_0.dll" is of CUDA 12, and "amd_comgr_3.dll" is version 3. */
int kiln_major_version_of(const char *name)
{
    enum { FIRST_WITH_MINOR = 100 };
    const char *mark = strchr(name, '_');
    while (mark && !(mark[1] >= '0' && mark[1] <= '9'))
        mark = strchr(mark + 1, '_');
    const int number = mark ? (int)strtol(mark + 1, NULL, 10) : 0;
    return number < FIRST_WITH_MINOR ? number : number / 10;
}

/* NVRTC asks the loader for "nvrtc-builtins64_<major><minor>.dll". */
void kiln_list_nvrtc_builtins_names(const char *nvrtc_name, kiln_name_fn *visit, void *user)
{
    enum { MINOR_VERSIONS = 10 };
    const int major = kiln_major_version_of(nvrtc_name);
    for (int minor = 0; major && minor < MINOR_VERSIONS; minor++) {
        char name[KILN_LONGEST_FILE_NAME + 1];
        snprintf(name, sizeof name, "nvrtc-builtins64_%d%d.dll", major, minor);
        visit(user, name);
    }
}

static const char *const no_libraries[] = {NULL};
static const char *const amd_libraries[] = {"amd_comgr.dll",    "amd_comgr_2.dll",
                                            "amd_comgr_3.dll",  "amd_comgr_4.dll",
                                            "amdocl12cl64.dll", NULL};
static const char *const intel_gpu_libraries[] = {
    "igc64.dll",    "igc-default64.dll",  "igc-fallback64.dll", "igc1464.dll",
    "igdfcl64.dll", "opencl-clang64.dll", "common_clang64.dll", NULL};
static const char *const intel_cpu_libraries[] = {"common_clang64.dll", NULL};
/* Microsoft's OpenCL on Direct3D 12. */
static const char *const direct3d_libraries[] = {"clon12compiler.dll", NULL};
static const struct {
    const char *driver; /* the start of its file's name */
    const char *const *libraries;
} compilers[] = {{"amdocl", amd_libraries},
                 {"igdrcl", intel_gpu_libraries},
                 {"ocloc", intel_gpu_libraries},
                 {"intelocl", intel_cpu_libraries},
                 {"OpenCLOn12", direct3d_libraries}};

/* An update replaces a driver's whole package, and does not always change its version strings. So
 * the driver's own file counts for every vendor. */
const char *const *kiln_compiler_libraries_of(const char *driver_name)
{
    for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++)
        if (_strnicmp(driver_name, compilers[i].driver, strlen(compilers[i].driver)) == 0)
            return compilers[i].libraries;
    return no_libraries;
}

const char *const kiln_system_include_directories[] = {NULL};
