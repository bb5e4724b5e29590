/* The parts of the CUDA back end that need neither NVRTC nor a driver. */
#include "compiler/nvrtc/calls.h"
#include "compiler/nvrtc/names.h"
#include "compiler/nvrtc/ptx.h"
#include "compiler/ptxas.h"
#include "support/resources.h"
#include "support/support.h"

#include <unistd.h>

static kiln_arena arena;
static clkiln_error error;

static const char *chosen_for(const char *gpu)
{
    int archs[] = {70, 72, 75, 80, 86, 87, 90};
    const kiln_toolkit toolkit = {.library = "/old/libnvrtc.so.12"};
    const kiln_nvrtc nvrtc = {
        .toolkit = &toolkit, .major = 12, .archs = archs, .arch_count = COUNT(archs)};
    kiln_arch arch;
    return kiln_arch_parse(gpu, &arch, &error) && kiln_arch_choose(&nvrtc, &arch, &error)
               ? kiln_arch_name(&arena, arch)
               : error.message;
}

static void chooses_own_cubin_then_nearest_then_ptx(void **state)
{
    (void)state;
    assert_string_equal(chosen_for("sm_86"), "sm_86");
    assert_string_equal(chosen_for("sm_90a"), "sm_90a");
    assert_string_equal(chosen_for("compute_80"), "compute_80");
    assert_string_equal(chosen_for("sm_120"), "compute_90");
    /* sm_87 is nearer, but a Tegra. */
    assert_string_equal(chosen_for("sm_89"), "sm_86");
    assert_string_equal(chosen_for("sm_88"), "compute_87");
}

static void names_an_architecture_that_cannot_be_served(void **state)
{
    (void)state;
    assert_contains(chosen_for("sm_61"), "NVRTC 12.0 (/old/libnvrtc.so.12) does not know sm_61");
    assert_contains(chosen_for("sm_61"), "an older toolkit");
    assert_contains(chosen_for("sm_100a"), "a newer toolkit");
    const char *const bad[] = {"", "90", "sm_", "sm_9", "sm_090", "sm_9000", "sm_90x", "sm_90 -G"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_contains(chosen_for(bad[i]), "is not a CUDA architecture");
}

static void reads_names_from_symbols(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"plain", "plain"},
                                    {"_Z4stepPf", "step"},
                                    {"_ZL4stepPf", "step"},
                                    {"_Z4step6Params", "step"},
                                    {"_ZN4heat2v24stepEPf", "heat::v2::step"},
                                    {"_ZN4heatL4stepEPf", "heat::step"},
                                    {"_ZN12_GLOBAL__N_14stepEv", "step"},
                                    {"_Z3sumIfLi256EEvPT_", "sum"},
                                    {"_ZN4heat3sumIfEEvPT_", "heat::sum"},
                                    {"_Z99cut", "_Z99cut"},
                                    {"_ZN4heat", "_ZN4heat"},
                                    {"_Z99999999999999999999999x", "_Z99999999999999999999999x"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(kiln_kernel_name(&arena, cases[i][0]), cases[i][1]);
}

static void lists_only_the_entries_that_ptx_defines(void **state)
{
    (void)state;
    const kiln_ptx_symbols symbols = kiln_ptx_read_symbols(
        &arena, "// .entry comment() {\n"
                ".extern .entry elsewhere();\n"
                ".visible .entry child\n(\n)\n;\n"
                ".weak .func (.param .b64 r) helper(.param .align 4 .b8 a[12],\n.param .b32 b) {}\n"
                ".visible .entry child(\n)\n{\n}\n"
                ".extern .shared .align 4 .b8 dynamic[];\n"
                ".extern .const .align 4 .b8 open[];\n"
                ".global .attribute(.managed) .align 8 .u64 table[2] = {1, child};\n"
                ".entry local()\n.maxntid 1\n{\n}");
    kiln_text listed = {.arena = &arena};
    for (const kiln_ptx_symbol *each = symbols.items; each < symbols.items + symbols.count; each++)
        kiln_text_format(&listed, "%c%c %s %s|", "VWEL"[each->linkage], "KFGC"[each->kind],
                         each -> name, each -> shape ? each -> shape : "?");
    assert_string_equal(listed.data, "EK elsewhere |WF helper 8:12,4,|VK child |EC open ?|"
                                     "LG table 16:|LK local |");
}

/* Early releases give no times, and no prefix to the line of a frame. */
static void reads_the_log_of_an_early_assembler(void **state)
{
    (void)state;
    static const char advice[] = "ptxas info    : (C7510) Potential Performance Loss\n";
    const char *log = format("ptxas info    : 0 bytes gmem\n%s"
                             "ptxas info    : Compiling entry function 'k' for 'sm_62'\n"
                             "ptxas info    : Function properties for k\n"
                             "    8 bytes stack frame, 4 bytes spill stores, 12 bytes spill loads\n"
                             "ptxas info    : Used 69 registers, 64 bytes smem, 328 bytes cmem[0]\n"
                             "ptxas info    : Function properties for helper\n"
                             "    0 bytes stack frame, 16 bytes spill stores, 16 bytes spill loads",
                             advice);
    const kiln_strings kernels = {.items = (const char *[]){"k", "k", "lost", "lost"}, .count = 4};
    clkiln_resources *rows = kiln_untold_resources(&arena, 2);
    kiln_ptxas_read_resources(log, ".target sm_62\n", &kernels, rows, &arena);
    assert_string_equal(figures_text(rows[0].figures),
                        "registers=69 spill_bytes=20 private_bytes=8 "
                        "local_bytes=64 subgroup_size=32 max_group_size=384");
    assert_string_equal(figures_text(rows[1].figures), "");
    rows = kiln_untold_resources(&arena, 2);
    kiln_ptxas_read_resources(log, ".target sm_62, debug\n.entry k()\n{\n\tcall.uni helper;\n}\n",
                              &kernels, rows, &arena);
    assert_int_equal(rows[0].figures[CLKILN_SPILL_BYTES], CLKILN_NOT_TOLD);
    assert_string_equal(kiln_ptxas_quiet_log(log, &arena).data, advice);
}

/* The options, or the message. */
static const char *options_for(kiln_settings settings, const char *raw)
{
    char *rest = keep(strdup(raw));
    for (const char *word; (word = strtok_r(rest, " ", &rest));)
        kiln_strings_add(&arena, &settings.raw_options, word);
    kiln_compiler_setup dialect;
    const kiln_device device = {.arch = "", .nvrtc_arch = "sm_80", .extra = &(kiln_nvrtc_state){0}};
    return kiln_nvrtc_set_up(&device, &settings, &arena, &dialect, &error)
               ? kiln_strings_join(&arena, &dialect.options, " ")
               : error.message;
}

#define ALWAYS " -default-device --std=c++17"
#define PLAIN KILN_ARCH_OPTION "sm_80" ALWAYS

static void turns_settings_into_options(void **state)
{
    (void)state;
    const kiln_settings strict = {.math = CLKILN_MATH_STRICT};
    assert_string_equal(options_for((kiln_settings){.math = CLKILN_MATH_DEFAULT}, ""), PLAIN);
    assert_string_equal(options_for(strict, ""), PLAIN " --fmad=false");
    assert_string_equal(options_for(strict, "-fmad=true"), PLAIN " -fmad=true");
    assert_string_equal(options_for((kiln_settings){.math = CLKILN_MATH_FAST}, ""),
                        PLAIN " --use_fast_math");
    assert_string_equal(options_for((kiln_settings){.debug = true, .verbose = true}, ""),
                        PLAIN " --generate-line-info --ptxas-options=-v");
    assert_string_equal(options_for((kiln_settings){.debug = true, .no_optimization = true}, ""),
                        PLAIN " --device-debug");
}

static void translates_or_refuses_opencl_options(void **state)
{
    (void)state;
    const kiln_settings none = {0};
    assert_string_equal(
        options_for(none,
                    "-cl-std=CL1.2 -cl-mad-enable -cl-nv-maxrregcount=40 -w -cl-denorms-are-zero"),
        PLAIN " --maxrregcount=40 -w --ftz=true");
    assert_string_equal(options_for(none, "-Xptxas -g"), PLAIN " -Xptxas -g");
    assert_contains(options_for(none, "-cl-single-precision-constant"), "no counterpart in CUDA");
}

static void lets_raw_options_name_the_architecture(void **state)
{
    (void)state;
    const kiln_settings none = {0};
    assert_string_equal(options_for(none, "-arch=sm_90a"), KILN_ARCH_OPTION "sm_90a" ALWAYS);
    assert_string_equal(options_for(none, "--gpu-architecture compute_75 -std=c++20"),
                        KILN_ARCH_OPTION "compute_75 -default-device -std=c++20");
    assert_contains(options_for(none, "-arch"), "is not a CUDA architecture");
}

static kiln_toolkit describe(const char *home)
{
    const kiln_strings places = kiln_toolkit_places(&arena, scratch_path(home));
    kiln_toolkit toolkit;
    assert_true(kiln_toolkit_describe(&toolkit, &arena, kiln_nvrtc_in(&arena, &places), NULL));
    assert_contains(toolkit.library, home);
    return toolkit;
}

/* Nothing loads these files, so any text will do. */
static kiln_toolkit install(const char *home, const char *nvrtc, const char *builtins,
                            const char *header)
{
    write_file(format("%s/lib/libnvrtc.so.12.4.127", home), nvrtc);
    assert_int_equal(symlink("libnvrtc.so.12.4.127", format("%s/lib/libnvrtc.so.12", home)), 0);
    write_file(format("%s/lib/libnvrtc-builtins.so.12.4", home), builtins);
    write_file(format("%s/include/cuda_runtime_api.h", home), header);
    return describe(home);
}

static void tells_toolkits_apart_by_content_not_place(void **state)
{
    (void)state;
    const kiln_toolkit first = install("first node", "nvrtc 1", "builtins 1", "12040");
    const kiln_toolkit copy = install("second node", "nvrtc 1", "builtins 1", "12040");
    assert_true(kiln_hash_equal(first.compiler, copy.compiler));
    assert_true(kiln_hash_equal(first.headers, copy.headers));
    assert_false(kiln_hash_equal(first.compiler,
                                 install("new nvrtc", "nvrtc 2", "builtins 1", "12040").compiler));
    assert_false(kiln_hash_equal(
        first.compiler, install("new builtins", "nvrtc 1", "builtins 2", "12040").compiler));
    assert_false(kiln_hash_equal(first.headers,
                                 install("new headers", "nvrtc 1", "builtins 1", "12050").headers));
}

static void refuses_a_toolkit_that_changed_or_cannot_load(void **state)
{
    (void)state;
    const kiln_toolkit toolkit = install("cuda", "nvrtc 1", "builtins 1", "12040");
    kiln_nvrtc nvrtc;
    assert_false(kiln_nvrtc_open(&nvrtc, &toolkit, &arena, &error));
    assert_int_equal(error.status, CLKILN_ERROR_NO_DEVICE);
    assert_contains(error.message, "set CUDA_HOME");
    write_file(toolkit.library, "nvrtc 2");
    assert_false(kiln_nvrtc_open(&nvrtc, &toolkit, &arena, &error));
    assert_contains(error.message, "changed while this program ran");
}

static void finds_headers_beside_a_wheel_and_passes_over_stubs(void **state)
{
    (void)state;
    write_file("nvidia/cuda_nvrtc/lib/libnvrtc.so.12", "nvrtc");
    write_file("nvidia/cuda_runtime/include/cuda_runtime_api.h", "");
    write_file("nvidia/cuda_cccl/include/cuda/std/version", "");
    const kiln_toolkit toolkit = describe("nvidia/cuda_nvrtc");
    assert_int_equal(toolkit.include_dirs.count, 2);
    assert_contains(toolkit.include_dirs.items[1], "nvidia/cuda_cccl/include");

    write_file("stubs/libnvrtc.so", "stub");
    kiln_strings places = {0};
    kiln_strings_add(&arena, &places, scratch_path("stubs"));
    assert_null(kiln_nvrtc_in(&arena, &places));
}

static void knows_the_toolkits_headers_by_name(void **state)
{
    (void)state;
    const char *const own[] = {
        "cuda_fp16.h",      "cuda_fp8.hpp",       "cuda/std/limits",
        "cuda_runtime.h",   "curand_kernel.h",    "sm_61_intrinsics.h",
        "math_constants.h", "vector_functions.h", "cooperative_groups/reduce.h"};
    const char *const foreign[] = {"cuda_utils.h", "cudnn.h",         "vector_math.h",
                                   "nvshmem.h",    "cubature/rule.h", "mine/cuda.h"};
    for (size_t i = 0; i < COUNT(own); i++)
        assert_true(kiln_is_toolkit_name(own[i]));
    for (size_t i = 0; i < COUNT(foreign); i++)
        assert_false(kiln_is_toolkit_name(foreign[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(chooses_own_cubin_then_nearest_then_ptx),
        TEST(names_an_architecture_that_cannot_be_served),
        TEST(reads_names_from_symbols),
        TEST(lists_only_the_entries_that_ptx_defines),
        TEST(reads_the_log_of_an_early_assembler),
        TEST(turns_settings_into_options),
        TEST(translates_or_refuses_opencl_options),
        TEST(lets_raw_options_name_the_architecture),
        TEST(tells_toolkits_apart_by_content_not_place),
        TEST(refuses_a_toolkit_that_changed_or_cannot_load),
        TEST(finds_headers_beside_a_wheel_and_passes_over_stubs),
        TEST(knows_the_toolkits_headers_by_name),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    kiln_arena_free(&arena);
    return failures;
}
