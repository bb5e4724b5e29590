#include "compile_commands_flags.h"

#include "memory.h"

#include <string.h>

#define add_flag(flags, ...) kiln_strings_format(&command_arena, flags, __VA_ARGS__)

/* `words` has spaces between them. */
static kiln_strings split(const char *words)
{
    kiln_strings list = {0};
    for (const char *at = words; *(at += strspn(at, " ")); at += strcspn(at, " "))
        kiln_strings_add(&command_arena, &list, copy_bytes(at, strcspn(at, " ")));
    return list;
}

static void add_flags(kiln_strings *flags, const char *words)
{
    const kiln_strings list = split(words);
    kiln_strings_add_all(&command_arena, flags, &list);
}

/* The value that the last option with that prefix has, or `otherwise`. */
static const char *value_of(const kiln_strings *options, const char *prefix, const char *otherwise)
{
    for (size_t i = options->count; i-- > 0;)
        if (kiln_starts_with(options->items[i], prefix))
            return kiln_after(options->items[i], prefix);
    return otherwise;
}

/* Only these change what the source means. Clang would refuse a vendor's own options. */
static void add_options(kiln_strings *flags, const kiln_strings *options)
{
    static const char plain[] =
        "-w -cl-fast-relaxed-math -cl-finite-math-only -cl-single-precision-constant";
    static const char *const with_directory[] = {"-isystem", "-iquote", "-idirafter", NULL};
    for (size_t i = 0; i < options->count; i++) {
        const char *word = options->items[i];
        const bool is_warning = kiln_starts_with(word, "-W") && !strchr(word, ',');
        const bool names_directory = kiln_starts_with_any(word, with_directory);
        if (is_warning || names_directory || kiln_has_word(plain, word) ||
            kiln_starts_with(word, "-D"))
            add_flag(flags, "%s", word);
        if (kiln_has_word("-isystem -iquote -idirafter", word))
            add_flag(flags, "%s", ++i < options->count ? options->items[i] : ".");
    }
}

/* ROCm names a device as its processor, with any features after a colon: gfx90a:xnack-. */
static void add_amd_target(kiln_strings *flags, const clkiln_facts *device)
{
    const int length = (int)strspn(device->name, "abcdefghijklmnopqrstuvwxyz0123456789");
    add_flags(flags, "--target=amdgcn-amd-amdhsa -nogpulib");
    if (kiln_starts_with(device->name, "gfx") && length > 5) {
        add_flag(flags, "-D__%.*s__=1", length, device->name);
        add_flag(flags, "-D__GFX%.*s__=1", length - 5, device->name + 3);
        add_flag(flags, "-D__amdgcn_processor__=\"%.*s\"", length, device->name);
    }
    for (size_t i = 0; device->warp_size && i < 2; i++) {
        const char *name = i ? "__AMDGCN_WAVEFRONT_SIZE__" : "__AMDGCN_WAVEFRONT_SIZE";
        add_flag(flags, "-U%s", name);
        add_flag(flags, "-D%s=%d", name, device->warp_size);
    }
}

static void add_target(kiln_strings *flags, const clkiln_facts *device)
{
    if (device->implementation == CLKILN_IMPLEMENTATION_AMD && device->type == CLKILN_DEVICE_GPU)
        add_amd_target(flags, device);
    else if (device->vendor == CLKILN_VENDOR_NVIDIA && device->type == CLKILN_DEVICE_GPU)
        add_flags(flags, "--target=nvptx64-nvidia-nvcl -nogpulib");
    else
        add_flags(flags, "--target=spir64");
}

/* The facts do not list the optional features of OpenCL C 3.0, so all are allowed, except those
 * that must agree with an extension. */
static const char *features_of(const char *extensions)
{
    return format_text(
        ",+__opencl_c_images,+__opencl_c_read_write_images,+__opencl_c_generic_address_space,"
        "+__opencl_c_program_scope_global_variables,+__opencl_c_atomic_order_acq_rel,"
        "+__opencl_c_atomic_order_seq_cst,+__opencl_c_subgroups,+__opencl_c_pipes,"
        "+__opencl_c_device_enqueue%s%s",
        kiln_has_word(extensions, "cl_khr_fp64") ? ",+__opencl_c_fp64" : "",
        kiln_has_word(extensions, "cl_khr_3d_image_writes") ? ",+__opencl_c_3d_image_writes" : "");
}

/* Clang defines a macro only for the extensions that it knows. */
static void add_extensions(kiln_strings *flags, const char *extensions)
{
    const kiln_strings names = split(extensions);
    kiln_text enabled = new_text();
    for (size_t i = 0; i < names.count; i++) {
        kiln_text_format(&enabled, ",+%s", names.items[i]);
        add_flag(flags, "-D%s=1", names.items[i]);
    }
    add_flags(flags, "-Xclang");
    add_flag(flags, "-cl-ext=-all%s%s", finish_text(&enabled), features_of(extensions));
}

static void add_opencl(kiln_strings *flags, const kiln_outline *outline, const clkiln_facts *device)
{
    static const char of_translation[] =
        "cl_khr_fp64 cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
        "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "
        "cl_khr_local_int32_extended_atomics cl_khr_int64_base_atomics "
        "cl_khr_int64_extended_atomics";
    const bool is_translated = device->backend == CLKILN_BACKEND_CUDA;
    const char *standard = value_of(&outline->options, "-cl-std=", "CL1.2");
    /* Unlike the table of built-ins that is Clang's default, its header has the vendors' too. */
    add_flags(flags, "-xcl -cl-no-stdinc -Xclang -finclude-default-header -D__IMAGE_SUPPORT__=1");
    add_flag(flags, "-cl-std=%s", strcmp(standard, "CL3.1") == 0 ? "CL3.0" : standard);
    add_flag(flags, "-D__OPENCL_VERSION__=%d", is_translated ? 120 : device->c_version);
    add_target(flags, device);
    add_extensions(flags, is_translated ? of_translation : device->extensions);
}

/* Clang's own CUDA mode refuses newer toolkits, and takes a plain function for host code, which
 * NVRTC does not. So this is C++ for the GPU, with the headers that NVRTC has built in. */
static void add_cuda(kiln_strings *flags, const kiln_outline *outline, const clkiln_facts *device)
{
    add_flags(flags, "-xc++ --target=nvptx64-nvidia-cuda -nogpulib -nostdlibinc -fgnuc-version=0 "
                     "-Wno-unknown-attributes -Wno-ignored-attributes -U__clang__ -D__CUDACC__=1 "
                     "-D__CUDACC_RTC__=1 -U__CUDA_ARCH__");
    add_flag(flags, "-D__CUDA_ARCH__=%d0", device->compute_capability);
    add_flag(flags, "-std=%s",
             value_of(&outline->options, "--std=", value_of(&outline->options, "-std=", "c++17")));
    for (size_t i = 0; i < outline->toolkit_dirs.count; i++)
        add_flag(flags, "-isystem%s", outline->toolkit_dirs.items[i]);
}

kiln_strings clang_command(const kiln_outline *outline, const clkiln_facts *device)
{
    kiln_strings flags = split("clang -fsyntax-only -ferror-limit=0");
    if (outline->is_cuda)
        add_cuda(&flags, outline, device);
    else
        add_opencl(&flags, outline, device);
    add_options(&flags, &outline->options);
    /* A header is parsed as a main file. */
    add_flags(&flags, "-Wno-unknown-warning-option -Wno-pragma-once-outside-header "
                      "-Wno-include-next-outside-header");
    return flags;
}

const char *clang_declarations(const kiln_outline *outline)
{
    static const char of_nvrtc[] = "#pragma clang system_header\n"
                                   "typedef __SIZE_TYPE__ size_t;\n"
                                   "typedef __PTRDIFF_TYPE__ ptrdiff_t;\n"
                                   "typedef long clock_t;\n"
                                   "namespace std {\n"
                                   "using ::size_t;\n"
                                   "using ::ptrdiff_t;\n"
                                   "template <class T> T &&move(T &);\n"
                                   "}\n"
                                   "#if !__has_builtin(__is_nothrow_destructible)\n"
                                   "#define __is_nothrow_destructible(...) true\n"
                                   "#endif\n"
                                   "#define NULL __null\n"
                                   "#define _CRTIMP\n"
                                   "#define _ACRTIMP\n"
                                   "#define __THROW\n"
                                   "#define __CUDA_ARCH_LIST__ __CUDA_ARCH__\n"
                                   "#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)\n"
                                   "#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)\n"
                                   "#define __CUDACC_VER_BUILD__ 0\n"
                                   "#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__\n"
                                   "#define __CUDA_RUNTIME_H__\n"
                                   "#include <cuda_runtime_api.h>\n"
                                   "#include <nv/target>\n"
                                   "#include <vector_functions.h>\n"
                                   "#include <crt/device_functions.h>\n"
                                   "#include <crt/common_functions.h>\n"
                                   "#include <device_launch_parameters.h>\n";
    return outline->is_cuda ? of_nvrtc : "";
}
