/* How real drivers describe themselves, as clinfo shows it. */
#include "fake_icd/fake.h"

enum { AMD, NVIDIA, NEO, INTEL, ARM, QUALCOMM, APPLE, POCL, OCLGRIND, RUSTICL, CLOVER, UNKNOWN };

struct _cl_platform_id platforms[PLATFORM_COUNT] = {
    [AMD] = {&dispatch, "AMD Accelerated Parallel Processing", "Advanced Micro Devices, Inc.",
             "OpenCL 2.1 AMD-APP (3602.0)", "/tmp/comgr-5f2a1c/input/CompileSource",
             "-g -O[0-3] -save-temps* -Wf,*", ROCM_RULES},
    [NVIDIA] = {&dispatch, "NVIDIA CUDA", "NVIDIA Corporation", "OpenCL 3.0 CUDA 13.0.84",
                "<kernel>", "-g -U* -cl-nv-* -nv-line-info",
                IGNORES_LINE | NOINLINE_NOTICE | OWN_CACHE},
    [NEO] = {&dispatch, "Intel(R) OpenCL Graphics", "Intel(R) Corporation", "OpenCL 3.0 ", "1",
             "-g -cl-intel-greater-than-4GB-buffer-required",
             OWN_CACHE | FIRST_DEVICE | BLAMES_BINARY | OPTIONS_FAIL_BUILD},
    [INTEL] = {&dispatch, "Intel(R) OpenCL", "Intel(R) Corporation", "OpenCL 3.0 LINUX", "1",
               "-g -U*", NEEDS_A_KERNEL},
    [ARM] = {&dispatch, "ARM Platform", "ARM", "OpenCL 3.0 v1.r32p1-01eac0", "<source>",
             "-g -cl-arm-*", 0},
    [QUALCOMM] = {&dispatch, "QUALCOMM Snapdragon(TM)", "QUALCOMM",
                  "OpenCL 3.0 QUALCOMM build: commit unknown", "BC-src-code", "-g -qcom-*", 0},
    [APPLE] = {&dispatch, "Apple", "Apple", "OpenCL 1.2 (May  8 2021 03:14:28)", "<program source>",
               "", NO_DOUBLE_SPACE},
    [POCL] = {&dispatch, "Portable Computing Language", "The pocl project",
              "OpenCL 3.0 PoCL 3.1+debian  Linux, None+Asserts, RELOC, SPIR, LLVM 15.0.6",
              "/var/cache/pocl/tempfile_Qx3kZp.cl", "-g",
              SEVERITY_FIRST | FRAIL_OPTIONS | NO_LINK_OPTIONS},
    [OCLGRIND] = {&dispatch, "Oclgrind", "Oclgrind", "OpenCL 1.2 (Oclgrind 21.10)", "input.cl",
                  "-U*", IGNORES_LINE | LINKS_LATE | ONE_THREAD},
    [RUSTICL] = {&dispatch, "rusticl", "Mesa/X.org", "OpenCL 3.0 ", "input.cl", "-U*",
                 FRAIL_BINARIES | OWN_CACHE},
    [CLOVER] = {&dispatch, "Clover", "Mesa", "OpenCL 1.1 Mesa 22.3.6", "input.cl", "-U*", 0},
    [UNKNOWN] = {&dispatch, "Kestrel Compute", "Kestrel", "OpenCL 1.2 ", "program", "", 0},
};

#define COMMON "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics"
#define RADEON COMMON " cl_khr_fp64 cl_khr_fp16 cl_amd_device_attribute_query cl_amd_media_ops "
#define GEFORCE                                                                                    \
    COMMON " cl_khr_fp64 cl_khr_device_uuid cl_nv_compiler_options cl_nv_device_attribute_query"
#define GPU CL_DEVICE_TYPE_GPU
#define CPU CL_DEVICE_TYPE_CPU

const fake_model models[MODEL_COUNT] = {
    {"amd", &platforms[AMD], "gfx1030", "Advanced Micro Devices, Inc.", "OpenCL 2.0 ",
     "3602.0 (HSA1.1,LC)", "OpenCL C 2.0 ", RADEON, GPU, 0x1002, 200, 32, 0},
    {"amd-cdna", &platforms[AMD], "gfx90a:sramecc+:xnack-", "Advanced Micro Devices, Inc.",
     "OpenCL 2.0 ", "3602.0 (HSA1.1,LC)", "OpenCL C 2.0 ", RADEON, GPU, 0x1002, 200, 64, 0},
    {"nvidia", &platforms[NVIDIA], "NVIDIA H100 80GB HBM3", "NVIDIA Corporation", "OpenCL 3.0 CUDA",
     "580.82.07", "OpenCL C 1.2 ", GEFORCE, GPU, 0x10de, 300, 32, 90},
    {"nvidia-pascal", &platforms[NVIDIA], "NVIDIA GeForce GTX 1080", "NVIDIA Corporation",
     "OpenCL 3.0 CUDA", "580.82.07", "OpenCL C 1.2 ", GEFORCE, GPU, 0x10de, 300, 32, 61},
    {"intel-gpu", &platforms[NEO], "Intel(R) UHD Graphics 770", "Intel(R) Corporation",
     "OpenCL 3.0 NEO ", "25.18.33578.6", "OpenCL C 1.2 ",
     COMMON
     " cl_khr_fp16 cl_intel_subgroups_short cl_intel_subgroups cl_intel_device_attribute_query"
     " cl_intel_required_subgroup_size",
     GPU, 0x8086, 300, 64, 0},
    {"intel-cpu", &platforms[INTEL], "AMD EPYC 7763 64-Core Processor                ",
     "Intel(R) Corporation", "OpenCL 3.0 (Build 0)", "2025.20.8.0.06_160000", "OpenCL C 3.0 ",
     COMMON " cl_khr_fp64 cl_khr_fp16 cl_intel_subgroups", CPU, 0x8086, 300, 128, 0},
    {"arm", &platforms[ARM], "Mali-G610 MC6 r0p0", "ARM", "OpenCL 3.0 v1.r32p1-01eac0", "3.0",
     "OpenCL C 3.0 v1.r32p1-01eac0", COMMON " cl_khr_fp16 cl_arm_core_id", GPU, 0xa8670000, 300, 16,
     0},
    {"qualcomm", &platforms[QUALCOMM], "QUALCOMM Adreno(TM) 750", "QUALCOMM",
     "OpenCL 3.0 Adreno(TM) 750",
     "OpenCL 3.0 QUALCOMM build: commit unknown Compiler E031.45.02.06",
     "OpenCL C 3.0 Adreno(TM) 750", COMMON " cl_khr_fp16 cl_qcom_perf_hint", GPU, 0x5143, 300, 128,
     0},
    {"apple", &platforms[APPLE], "Apple M1", "Apple", "OpenCL 1.2 ", "1.2 1.0", "OpenCL C 1.2 ",
     COMMON " cl_APPLE_clut", GPU, 0x1027f00, 120, 32, 0},
    {"apple-nvidia", &platforms[APPLE], "GeForce GT 750M", "NVIDIA", "OpenCL 1.2 ",
     "10.32.0 355.11.10.10.40.102", "OpenCL C 1.2 ", COMMON " cl_APPLE_clut cl_khr_fp64", GPU,
     0x1022700, 120, 32, 0},
    {"pocl", &platforms[POCL], "pthread-haswell-AMD EPYC", "AuthenticAMD",
     "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell", "3.1+debian", "OpenCL C 1.2 PoCL",
     COMMON " cl_khr_fp64", CPU, 0x8086, 300, 8, 0},
    {"oclgrind", &platforms[OCLGRIND], "Oclgrind Simulator", "Oclgrind",
     "OpenCL 1.2 (Oclgrind 21.10)", "Oclgrind 21.10", "OpenCL C 1.2 (Oclgrind 21.10)",
     COMMON " cl_khr_fp64", CL_DEVICE_TYPE_DEFAULT | CPU | GPU | CL_DEVICE_TYPE_ACCELERATOR, 0x42,
     120, 1, 0},
    {"rusticl", &platforms[RUSTICL], "llvmpipe (LLVM 15.0.6, 256 bits)", "Mesa/X.org",
     "OpenCL 3.0 ", "22.3.6", "OpenCL C 1.2 ", COMMON, CPU, 0, 300, 32, 0},
    {"rusticl-3.1", &platforms[RUSTICL], "llvmpipe (LLVM 21.1.0, 256 bits)", "Mesa/X.org",
     "OpenCL 3.1 ", "26.2.0", "OpenCL C 1.2 ", COMMON, CPU, 0, 310, 32, 0},
    {"clover", &platforms[CLOVER], "llvmpipe (LLVM 15.0.6, 256 bits)", "Mesa/X.org",
     "OpenCL 1.1 Mesa 22.3.6", "22.3.6", "OpenCL C 1.1 ", COMMON " cl_khr_fp64", CPU, 0, 110, 32,
     0},
    /* Its name and extensions hold others' as mere parts of words. */
    {"unknown", &platforms[UNKNOWN], "Swarm Intelligence Array", "Kestrel Harmonic", "OpenCL 1.2 ",
     "0.9", "OpenCL C 1.2 ", COMMON " cl_khr_fp64_lite cl_intel_subgroups_char",
     CL_DEVICE_TYPE_ACCELERATOR, 0x10ee, 120, 4, 0},
};
