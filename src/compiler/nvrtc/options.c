/* What a request means for NVRTC's options. */
#include "compiler/nvrtc/calls.h"

#include "compiler/nvrtc/headers.h"
#include "compiler/nvrtc/jitlink.h"

#include <limits.h>
#include <string.h>

/* An option that ends in "=" passes its value on. One that only permits an optimisation, or asks
 * for what NVRTC does anyway, has no counterpart and is dropped. */
static const struct {
    const char *opencl;
    const char *nvrtc;
} counterparts[] = {
    {"-cl-fast-relaxed-math", "--use_fast_math"},
    {"-cl-denorms-are-zero", "--ftz=true"},
    {"-cl-opt-disable", "--device-debug"},
    {"-cl-nv-verbose", "--ptxas-options=-v"},
    {"-cl-nv-maxrregcount=", "--maxrregcount="},
    {"-cl-nv-opt-level=", "--ptxas-options=-O"},
    {"-g", "--generate-line-info"},
    {"-cl-mad-enable", NULL},
    {"-cl-no-signed-zeros", NULL},
    {"-cl-finite-math-only", NULL},
    {"-cl-unsafe-math-optimizations", NULL},
    {"-cl-strict-aliasing", NULL},
    {"-cl-fp32-correctly-rounded-divide-sqrt", NULL},
    {"-cl-uniform-work-group-size", NULL},
    {"-cl-kernel-arg-info", NULL},
    {"-cl-std=", NULL},
};

static bool add_raw_option(kiln_arena *arena, kiln_strings *options, const char *word,
                           clkiln_error *error)
{
    for (size_t i = 0; i < KILN_COUNT(counterparts); i++) {
        const char *known = counterparts[i].opencl;
        const char *value = kiln_after(word, known);
        if (!value || (*value && !kiln_ends_with(known, "=")))
            continue;
        if (counterparts[i].nvrtc)
            kiln_strings_format(arena, options, "%s%s", counterparts[i].nvrtc, value);
        return true;
    }
    if (kiln_starts_with(word, "-cl-"))
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "the OpenCL option %s has no counterpart in CUDA; leave it out there",
                         word);
    kiln_strings_add(arena, options, word);
    return true;
}

/* What follows the option `name` in `word`: "" or "=value". NULL if it is another option. */
static const char *after_option(const char *word, const char *name)
{
    const char *rest = kiln_after(word + strspn(word, "-"), name);
    return rest && (*rest == '\0' || *rest == '=') ? rest : NULL;
}

/* The value that `options` last give `name`, "" if it has none, or NULL if they do not name it. */
static const char *value_of(const kiln_strings *options, const char *name)
{
    for (size_t i = options->count; i-- > 0;) {
        const char *rest = after_option(options->items[i], name);
        if (rest)
            return *rest ? rest + 1 : i + 1 < options->count ? options->items[i + 1] : "";
    }
    return NULL;
}

/* What the option at `index` passes on to the assembler, or NULL. */
static const char *for_assembler(const kiln_strings *options, size_t index)
{
    static const char *const names[] = {"Xptxas", "ptxas-options"};
    for (size_t i = 0; i < KILN_COUNT(names); i++) {
        const char *joined = kiln_after(after_option(options->items[index], names[i]), "=");
        const char *before = index ? after_option(options->items[index - 1], names[i]) : NULL;
        if (joined || (before && !*before))
            return joined ? joined : options->items[index];
    }
    return NULL;
}

bool kiln_nvrtc_is_verbose(const kiln_strings *options)
{
    for (size_t i = 0; i < options->count; i++) {
        const char *passed = for_assembler(options, i);
        if (passed && (strcmp(passed, "-v") == 0 || strcmp(passed, "--verbose") == 0))
            return true;
    }
    return false;
}

/* Translates the user's options, and takes the architecture out of them. */
static bool read_raw_options(const kiln_strings *raw, kiln_arena *arena, kiln_strings *options,
                             const char **arch, clkiln_error *error)
{
    for (size_t i = 0; i < raw->count; i++) {
        const char *word = raw->items[i];
        const char *rest = after_option(word, "arch");
        rest = rest ? rest : after_option(word, "gpu-architecture");
        if (for_assembler(raw, i))
            kiln_strings_add(arena, options, word);
        else if (rest)
            *arch = *rest ? rest + 1 : ++i < raw->count ? raw->items[i] : "";
        else if (!add_raw_option(arena, options, word, error))
            return false;
    }
    kiln_arch parsed;
    return kiln_arch_parse(*arch, &parsed, error);
}

/* NVRTC warns of an option that is given two values, so ours is left out if the user gave one. */
static void add_own_options(const kiln_settings *settings, const kiln_strings *raw,
                            kiln_arena *arena, kiln_strings *options)
{
    kiln_strings_add(arena, options, "-default-device");
    /* NVRTC's own default depends on its version. */
    if (!value_of(raw, "std"))
        kiln_strings_add(arena, options, "--std=c++17");
    if (settings->math == CLKILN_MATH_STRICT && !value_of(raw, "fmad"))
        kiln_strings_add(arena, options, "--fmad=false");
    if (settings->math == CLKILN_MATH_FAST)
        kiln_strings_add(arena, options, "--use_fast_math");
    /* Only this option turns off both the optimizer and the assembler's. It implies line info. */
    if (settings->no_optimization)
        kiln_strings_add(arena, options, "--device-debug");
    else if (settings->debug)
        kiln_strings_add(arena, options, "--generate-line-info");
    if (settings->verbose)
        kiln_strings_add(arena, options, "--ptxas-options=-v");
}

/* NVRTC's long is the host's, which on Windows is too short for OpenCL C. Only its front end can
 * change that for every literal and for whatever macros paste together. The macro picks the size_t
 * of NVRTC's built-in header. Returns the name of the header that goes with the options. */
static const char *ask_for_64_bit_long(kiln_arena *arena, kiln_strings *options)
{
    if (sizeof(long) == sizeof(int64_t))
        return "clkiln/opencl_as_cuda.h";
    kiln_strings_add(arena, options, "-Xcudafe=--force-lp64");
    kiln_strings_add(arena, options, "-D__LP64__=1");
    /* The header names make_long4, at which CUDA 13 warns of its own long4, heeding no pragma. */
    kiln_strings_add(arena, options, "-D__NV_NO_VECTOR_DEPRECATION_DIAG");
    return "clkiln/opencl_as_cuda/windows.h";
}

/* Each file must be translated, so NVRTC may read none of the toolkit's by itself. */
static void set_up_opencl_c(kiln_arena *arena, kiln_compiler_setup *setup)
{
    kiln_strings *options = &setup->options;
    const char *header = ask_for_64_bit_long(arena, options);
    /* NVRTC's char is the host's too, which on Arm has no sign. */
    if (CHAR_MIN == 0)
        kiln_strings_add(arena, options, "-Xcudafe=--signed_chars");
    const char *contraction = value_of(options, "fmad");
    setup->unit_flags = KILN_UNIT_OPENCL_AS_CUDA;
    setup->prologue = kiln_format(
        arena, "%s%s#include <%s>\n",
        contraction && strcmp(contraction, "false") == 0 ? "#define __KILN_NO_CONTRACTION 1\n" : "",
        value_of(options, "use_fast_math") ? "#define __FAST_RELAXED_MATH__ 1\n" : "", header);
}

static void set_up_cuda(unsigned request_flags, kiln_compiler_setup *setup)
{
    if (!(request_flags & CLKILN_NO_INTEGER_TYPES)) {
        setup->unit_flags = KILN_UNIT_INTEGER_TYPES;
        setup->prologue = kiln_cuda_integer_types;
    }
    setup->supplied.supply = kiln_nvrtc_supply(setup->unit_flags);
}

/* `names` ends with NULL. */
static bool has_any(const kiln_strings *options, const char *const *names, const char *value)
{
    for (; *names; names++) {
        const char *given = value_of(options, *names);
        if (given && (!value || strcmp(given, value) == 0))
            return true;
    }
    return false;
}

static bool leaves_symbols_open(const kiln_strings *options)
{
    static const char *const switches[] = {
        "dc", "device-c", "dlto", "dlink-time-opt", "ewp", "extensible-whole-program", NULL};
    for (size_t i = 0; i < options->count; i++) {
        const char *passed = for_assembler(options, i);
        if (passed && kiln_has_word("-c --compile-only -ewp --extensible-whole-program", passed))
            return true;
    }
    return has_any(options, switches, NULL) ||
           has_any(options, (const char *[]){"rdc", "relocatable-device-code", NULL}, "true");
}

static void set_up_linking(const kiln_toolkit *toolkit, bool has_parts, kiln_arena *arena,
                           kiln_compiler_setup *setup)
{
    if (has_parts) {
        kiln_strings_add(arena, &setup->options, "--device-c");
        setup->unit_flags |= KILN_UNIT_HAS_SIBLINGS;
    }
    /* Or else link-time optimization would merge the parts' inline functions before it inlines. */
    if (has_parts && (setup->unit_flags & KILN_UNIT_OPENCL_AS_CUDA))
        kiln_strings_add(arena, &setup->options, "--gen-opt-lto");
    if (kiln_has_option(&setup->options, KILN_ARCH_OPTION "compute_"))
        setup->unit_flags |= KILN_UNIT_STAYS_PTX;
    setup->needs_link = leaves_symbols_open(&setup->options);
    if (!setup->needs_link)
        return;
    const kiln_linker_files files = kiln_linker_find(toolkit, arena);
    setup->linker = kiln_linker_identity(&files, arena);
}

static void add_assembler_options(const kiln_strings *options, kiln_arena *arena,
                                  kiln_strings *list)
{
    const char *most_registers = value_of(options, "maxrregcount");
    if (most_registers)
        kiln_strings_format(arena, list, "-maxrregcount=%s", most_registers);
    for (size_t i = 0; i < options->count; i++)
        if (for_assembler(options, i))
            kiln_strings_format(arena, list, "-Xptxas=%s", for_assembler(options, i));
    kiln_strings_add(arena, list, "-Xptxas=-v");
}

/* LTO IR does not keep its math options. */
static void add_optimizer_options(const kiln_strings *options, kiln_arena *arena,
                                  kiln_strings *list)
{
    static const struct {
        const char *nvrtc;
        const char *linker;
        bool by_default;
        bool in_fast_math;
    } switches[] = {{"ftz", "ftz", false, true},
                    {"prec-div", "prec-div", true, false},
                    {"prec-sqrt", "prec-sqrt", true, false},
                    {"fmad", "fma", true, true}};
    const bool is_fast = value_of(options, "use_fast_math");
    kiln_strings_add(arena, list, "-lto");
    kiln_strings_add(arena, list, "-ptx");
    for (size_t i = 0; i < KILN_COUNT(switches); i++) {
        const char *given = value_of(options, switches[i].nvrtc);
        const bool implied = is_fast ? switches[i].in_fast_math : switches[i].by_default;
        kiln_strings_format(arena, list, "-%s=%d", switches[i].linker,
                            given ? strcmp(given, "true") == 0 : implied);
    }
}

void kiln_nvrtc_add_link_options(const kiln_strings *options, bool optimizes, bool assembles,
                                 kiln_arena *arena, kiln_strings *list)
{
    if (has_any(options, (const char *[]){"G", "device-debug", NULL}, NULL))
        kiln_strings_add(arena, list, "-g");
    else if (has_any(options, (const char *[]){"lineinfo", "generate-line-info", NULL}, NULL))
        kiln_strings_add(arena, list, "-lineinfo");
    if (assembles)
        add_assembler_options(options, arena, list);
    if (optimizes)
        add_optimizer_options(options, arena, list);
}

bool kiln_nvrtc_set_up(const kiln_device *device, const kiln_settings *settings, kiln_arena *arena,
                       kiln_compiler_setup *setup, clkiln_error *error)
{
    /* The toolkit was found when the device was described. */
    const kiln_nvrtc_state *state = device->extra;
    const char *arch = device->nvrtc_arch;
    kiln_strings raw = {0};
    if (!read_raw_options(&settings->raw_options, arena, &raw, &arch, error))
        return false;
    *setup = (kiln_compiler_setup){.prologue = "", .supplied.dirs = state->toolkit.include_dirs};
    kiln_strings_format(arena, &setup->options, KILN_ARCH_OPTION "%s", arch);
    if (*device->arch && strcmp(arch, device->nvrtc_arch) != 0)
        kiln_strings_format(arena, &setup->notes,
                            "the options name %s, so the verdict and figures are not those of %s",
                            arch, device->arch);
    add_own_options(settings, &raw, arena, &setup->options);
    kiln_strings_add_all(arena, &setup->options, &raw);

    /* OpenCL C has no int32_t, so its programs declare their own. */
    if (settings->is_opencl_source && !(settings->request_flags & CLKILN_NO_OPENCL_SHIM))
        set_up_opencl_c(arena, setup);
    else
        set_up_cuda(settings->request_flags, setup);
    set_up_linking(&state->toolkit, settings->has_parts, arena, setup);
    return kiln_arena_ok(arena, error);
}
