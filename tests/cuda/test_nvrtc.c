/* Real NVRTC, with no GPU. */
#include "cuda/cuda_support.h"

#include "compiler/nvrtc/nvrtc.h"

#include <sys/resource.h>

#define KERNEL "extern \"C\" __global__ void one(int *out) { *out = 1; }\n"

static const clkiln_report *warm_source(const char *source)
{
    return warm_for("sm_80", CLKILN_REQUEST(.source = source));
}

static void assert_quiet(const clkiln_report *report)
{
    assert_string_equal(succeeded(report)->log, "");
}

static void compiles_then_hits(void **state)
{
    (void)state;
    const clkiln_report *cold = succeeded(warm_source(KERNEL));
    const clkiln_report *warm = succeeded(warm_source(KERNEL));
    assert_int_equal(cold->origin, CLKILN_ORIGIN_COMPILED);
    assert_int_equal(warm->origin, CLKILN_ORIGIN_CACHE);
    assert_int_equal(warm->kernel_count, 1);
    assert_string_equal(warm->kernels[0].name, "one");
    assert_int_equal(warm->warp_size, 32);
    assert_no_temporary_files();
}

static void reads_past_the_last_letter_of_latin_1(void **state)
{
    (void)state;
    const char *source = "// \xff\nstatic_assert('\xff' == '\\xff', \"\xff\");\n" KERNEL;
    assert_int_equal(succeeded(warm_source(source))->kernel_count, 1);
    assert_contains(warm_source("const char *raw = R\"(\xff)\";\n" KERNEL)->error.message, "0xFF");
}

static void gives_each_architecture_its_own_entry(void **state)
{
    (void)state;
    const clkiln_request *request = CLKILN_REQUEST(.source = KERNEL);
    const clkiln_report *first = succeeded(warm_for("sm_80", request));
    const clkiln_report *second = succeeded(warm_for("sm_86", request));
    assert_int_equal(second->origin, CLKILN_ORIGIN_COMPILED);
    assert_string_not_equal(first->key, second->key);
    assert_int_equal(warm_for("sm_80", request)->origin, CLKILN_ORIGIN_CACHE);
    assert_int_equal(warm_for("sm_86", request)->origin, CLKILN_ORIGIN_CACHE);
    assert_int_equal(warm_for("hopper", request)->error.status, CLKILN_ERROR_INPUT);
}

static void sees_nvrtcs_own_variable(void **state)
{
    (void)state;
    const char *key = succeeded(warm_source(KERNEL))->key;
    setenv("NVRTC_APPEND_FLAGS", "--fmad=false", 1);
    assert_string_not_equal(warm_source(KERNEL)->key, key);
}

static void takes_defines_preamble_and_includes(void **state)
{
    (void)state;
    write_file("my kernels/a.cu",
               "#include \"sub/b.cuh\"\n"
               "static_assert(FROM_C == 3 && COUNT == -7 && HALF == 0.5f && twice(2) == 4, \"\");\n"
               "static_assert(sizeof LABEL == 6 && CLKILN_WARP_SIZE == 32, \"\");\n"
               "int undecorated() { return 1; }\n"
               "__global__ void k(int *out) { *out = undecorated(); }\n");
    write_file("my kernels/sub/b.cuh", "#pragma once\n#include \"c.cuh\"\n#include \"b.cuh\"\n");
    write_file("my kernels/sub/c.cuh", "\xEF\xBB\xBF#define FROM_C 3\r\n");
    const clkiln_define defines[] = {clkiln_define_integer("COUNT", -7),
                                     clkiln_define_float("HALF", 0.5F),
                                     clkiln_define_string("LABEL", "a \"b\"")};
    const clkiln_request *request =
        CLKILN_REQUEST(.file = "my kernels/a.cu", .defines = defines, .define_count = 3,
                       .preamble = "constexpr int twice(int x) { return 2 * x; }");
    assert_quiet(warm_for("sm_80", request));
    write_file("my kernels/sub/c.cuh", "\xEF\xBB\xBF#define FROM_C 4\r\n");
    assert_int_equal(warm_for("sm_80", request)->error.status, CLKILN_ERROR_COMPILE);
}

static void maps_an_error_to_the_users_file(void **state)
{
    (void)state;
    write_file("k/a.cu", "\n#include \"b.cuh\"\n");
    write_file("k/b.cuh", "\n\nint f() { return nothing; }\n");
    const clkiln_report *report =
        warm_for("sm_80", CLKILN_REQUEST(.file = "k/a.cu", .flags = CLKILN_SHOW_SOURCE));
    assert_int_equal(report->error.status, CLKILN_ERROR_COMPILE);
    assert_string_equal(report->error.driver_error, "NVRTC_ERROR_COMPILATION");
    assert_int_equal(report->diagnostic_count, 1);
    assert_contains(report->diagnostics[0].file, "k/b.cuh");
    assert_int_equal(report->diagnostics[0].line, 3);
    assert_int_equal(report->diagnostics[0].column, 18);
    assert_contains(report->source, "return nothing;");
}

static void points_at_the_use_of_a_template_that_fails(void **state)
{
    (void)state;
    write_file("t.cuh", "template <int N> void f() { static_assert(N > 0, \"\"); }\n");
    write_file("a.cu", "#include \"t.cuh\"\n__global__ void k() { f<0>(); }\n");
    const clkiln_report *report = warm_for("sm_80", CLKILN_REQUEST(.file = "a.cu"));
    assert_int_equal(report->diagnostic_count, 2);
    assert_int_equal(report->diagnostics[1].severity, CLKILN_SEVERITY_NOTE);
    assert_contains(report->diagnostics[1].file, "a.cu");
    assert_int_equal(report->diagnostics[1].line, 2);
}

static void never_reads_the_working_directory(void **state)
{
    (void)state;
    write_file("stray.h", "#define STRAY_WAS_READ 1\n");
    write_file("root/direct.cu", "#include \"stray.h\"\n");
    write_file("root/nested.cu", "#include \"inner.h\"\n");
    write_file("root/chosen.cu", "#define PICK \"other.h\"\n#undef PICK\n"
                                 "#define PICK \"inner.h\"\n#include PICK\n");
    write_file("root/inner.h", "#include \"stray.h\"\n");
    write_file("root/other.h", "\n");
    const char *const files[] = {"direct.cu", "nested.cu", "chosen.cu"};
    for (size_t i = 0; i < COUNT(files); i++) {
        const clkiln_report *report =
            warm_for("sm_80", CLKILN_REQUEST(.file = files[i], .root = "root"));
        assert_int_equal(report->error.status, CLKILN_ERROR_COMPILE);
        assert_contains(report->log, "stray.h");
    }
}

static void takes_an_include_that_cannot_be_foreseen_but_not_in_opencl_c(void **state)
{
    (void)state;
    const char *source = "#define TEXT(name) #name\n#define HEADER(name) TEXT(name)\n"
                         "#define JOIN(a, b) a##b\n#define NUMBERED(n) JOIN(part, n)\n"
                         "#include HEADER(NUMBERED(__LINE__).h)\n";
    write_file("my kernels/part5.h", "\n");
    write_file("my kernels/k.cu", source);
    write_file("my kernels/k.cl", source);
    clkiln_batch *batch = clkiln_batch_open(open_kiln(), NULL, NULL, NULL);
    clkiln_batch_add(batch, clkiln_cuda_arch_target("sm_80"),
                     CLKILN_REQUEST(.file = "my kernels/k.cu"));
    clkiln_batch_add(batch, clkiln_cuda_arch_target("sm_80"),
                     CLKILN_REQUEST(.file = "my kernels/k.cl"));
    succeeded(clkiln_batch_wait(batch, 0));
    assert_contains(clkiln_batch_wait(batch, 1)->error.message, "must know every included file");
    clkiln_batch_close(batch);
}

#define STANDARD_HEADERS                                                                           \
    "#include <stdint.h>\n#include <cstdint>\n#include <stddef.h>\n#include <cstddef>\n"           \
    "#include <limits.h>\n#include <climits>\n#include <float.h>\n#include <cfloat>\n"             \
    "#include <stdbool.h>\n"

static void supplies_integer_types_and_their_headers(void **state)
{
    (void)state;
    assert_quiet(warm_source("static_assert(sizeof(int64_t) == 8 && uint8_t(-1) == 255, \"\");"));
    const char *source = STANDARD_HEADERS
        "struct pair { std::int8_t a; std::uint64_t b; };\n"
        "static_assert(offsetof(pair, b) == std::size_t(8), \"\");\n"
        "static_assert(UINT64_C(1) << 63 == uint64_t(INT64_MAX) + 1 && SIZE_MAX + 1 == 0, \"\");\n"
        "static_assert(INT32_MIN == -2147483648LL && UINT16_MAX == 65535 && CHAR_BIT == 8, \"\");\n"
        "static_assert(FLT_EPSILON * 8388608 == 1 && DBL_EPSILON * 4503599627370496 == 1, \"\");\n"
        "static_assert(FLT_MAX * FLT_MIN == 4 - 2 * FLT_EPSILON, \"\");\n"
        "static_assert(DBL_MAX * DBL_MIN == 4 - 2 * DBL_EPSILON, \"\");\n";
    assert_quiet(warm_source(source));
    /* Before C++17 the toolkit's libcu++ is left out, as it is where there is none. */
    assert_quiet(warm_for("sm_80", CLKILN_REQUEST(.source = source, .options = "--std=c++11")));
}

static void lets_a_project_bring_its_own_types_and_shim(void **state)
{
    (void)state;
    const char *own_types = "typedef long int64_t;\n" KERNEL;
    assert_int_equal(warm_source(own_types)->error.status, CLKILN_ERROR_COMPILE);
    assert_quiet(
        warm_for("sm_80", CLKILN_REQUEST(.source = own_types, .flags = CLKILN_NO_INTEGER_TYPES)));

    write_file("own.cl", "kernel void k(global float4 *out) { *out = make_float4(1, 2, 3, 4); }");
    assert_quiet(warm_for("sm_80", CLKILN_REQUEST(.file = "own.cl", .flags = CLKILN_NO_OPENCL_SHIM,
                                                  .preamble = "#define kernel __global__\n"
                                                              "#define global\n")));
}

static void works_beside_the_toolkits_headers(void **state)
{
    (void)state;
    if (warm_source(
            "#if !__has_include(<nv/target>) || !__has_include(<crt/mma.h>)\n#error\n#endif")
            ->error.status != CLKILN_OK)
        skip();
    const char *toolkit = "#include <cuda_fp16.h>\n#include <cooperative_groups.h>\n"
                          "#include <cuda/std/cstdint>\n#include <cuda/std/limits>\n";
    const char *kernel = "__global__ void k(__half *x, cuda::std::int64_t *y) {\n"
                         "  int64_t *same = y; *same = INT64_MAX;\n"
                         "  cooperative_groups::this_thread_block().sync(); *x = __hadd(*x, *x); }";
    assert_quiet(warm_source(format("%s%s%s", STANDARD_HEADERS, toolkit, kernel)));
    assert_quiet(warm_source(format("%s%s%s", toolkit, STANDARD_HEADERS, kernel)));
}

/* Real NVRTC in a prefix that other projects share. */
static void install_shared_prefix(void)
{
    install_nvrtc_alone();
    write_file("prefix/include/cuda_runtime_api.h", "");
    write_file("prefix/include/vector_types.h", "#define FROM_TOOLKIT 1\n");
    write_file("prefix/include/stdint.h", "#error the host's\n");
}

static void assert_sees_an_edit(const char *options, const char *name)
{
    const clkiln_request *request =
        CLKILN_REQUEST(.source =
                           format("#include <stdint.h>\n#include <vector_types.h>\n#include <%s>\n"
                                  "static_assert(THEIRS == FROM_TOOLKIT, \"\");\n",
                                  name),
                       .options = options);
    write_file("prefix/include/project/cuda_utils.h", "#define THEIRS 1\n");
    assert_quiet(warm_for("sm_80", request));
    const clkiln_report *again = warm_for("sm_80", request);
    assert_int_equal(again->origin, CLKILN_ORIGIN_CACHE);
    for (size_t i = 0; i < again->file_count; i++)
        assert_lacks(again->files[i].file.name, "vector_types.h");
    write_file("prefix/include/project/cuda_utils.h", "#define THEIRS 2\n");
    assert_contains(warm_for("sm_80", request)->log, "static assertion failed");
}

static void leaves_only_the_toolkits_own_headers_unscanned(void **state)
{
    (void)state;
    install_shared_prefix();
    assert_sees_an_edit("-Iprefix/include/project", "cuda_utils.h");
    assert_sees_an_edit("-Iprefix/include", "project/cuda_utils.h");

    assert_quiet(warm_source("#include <stdint.h>\n#include <vector_types.h>\n"
                             "#if __has_include(<project/cuda_utils.h>)\n#error\n#endif\n"));
    const clkiln_request *const refused[] = {
        CLKILN_REQUEST(.source = "#include <project/cuda_utils.h>\n"),
        CLKILN_REQUEST(.source = "#include <stdint.h>\n", .flags = CLKILN_NO_INTEGER_TYPES),
        CLKILN_REQUEST(.source = "#include <vector_types.h>\n", .file = "a.cl")};
    for (size_t i = 0; i < COUNT(refused); i++)
        assert_contains(warm_for("sm_80", refused[i])->log, "include has one, but is not searched");
}

static void compiles_opencl_c_and_its_options(void **state)
{
    (void)state;
    write_file("k.cl", "#ifndef __FAST_RELAXED_MATH__\n#error not fast\n#endif\n"
                       "typedef ulong uint64_t;\n"
                       "kernel void fill(global uint64_t *out) { out[get_global_id(0)] = 1; }\n");
    const clkiln_report *report = succeeded(warm_for(
        "sm_80", CLKILN_REQUEST(.file = "k.cl", .options = "-cl-std=CL1.2 -cl-fast-relaxed-math")));
    assert_int_equal(report->kernel_count, 1);
    assert_string_equal(report->kernels[0].symbol, "fill");
}

static void refuses_options_that_yield_no_code(void **state)
{
    (void)state;
    const clkiln_report *report =
        warm_for("sm_80", CLKILN_REQUEST(.source = KERNEL, .options = "--no-such-option"));
    assert_int_equal(report->error.status, CLKILN_ERROR_COMPILE);
    assert_contains(report->log, "--no-such-option");
    report = warm_for("sm_80", CLKILN_REQUEST(.source = KERNEL, .options = "-optix-ir"));
    assert_contains(report->error.message, "nothing to load");
}

static void obeys_the_debugging_variables(void **state)
{
    (void)state;
    setenv("CLKILN_NOOPT", "1", 1);
    setenv("CLKILN_VERBOSE", "1", 1);
    const clkiln_report *report =
        warm_source("#ifndef __CUDACC_DEBUG__\n#error optimized\n#endif\n" KERNEL);
    assert_contains(succeeded(report)->log, "registers");
    assert_int_equal(report->diagnostic_count, 0);
}

static void compiles_a_batch_and_an_isolated_program(void **state)
{
    (void)state;
    enum { PROGRAMS = 6 };
    struct rlimit before;
    struct rlimit after;
    assert_int_equal(getrlimit(RLIMIT_STACK, &before), 0);
    clkiln_batch *batch = clkiln_batch_open(open_kiln(), NULL, NULL, NULL);
    for (int i = 0; i < PROGRAMS; i++)
        clkiln_batch_add(batch, clkiln_cuda_arch_target("sm_80"),
                         CLKILN_REQUEST(.source = format("__global__ void k%d() {}", i),
                                        .flags = i == 0 ? CLKILN_ISOLATE : 0));
    for (size_t i = 0; i < PROGRAMS; i++) {
        const clkiln_report *report = succeeded(clkiln_batch_wait(batch, i));
        assert_string_equal(report->kernels[0].name, format("k%zu", i));
        assert_null(clkiln_batch_take_module(batch, i));
    }
    clkiln_batch_close(batch);
    assert_int_equal(getrlimit(RLIMIT_STACK, &after), 0);
    assert_int_equal(after.rlim_cur, before.rlim_cur);
}

/* In a new process, which has not loaded NVRTC yet. */
static int report_what_a_build_loads(void)
{
    clkiln *kiln = clkiln_open(NULL, NULL);
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    clkiln_batch_add(batch, clkiln_cuda_arch_target("sm_80"), CLKILN_REQUEST(.source = KERNEL));
    const clkiln_status status = clkiln_batch_wait_all(batch);
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int byte; maps && (byte = fgetc(maps)) != EOF;)
        putchar(byte);
    clkiln_batch_close(batch);
    clkiln_close(kiln);
    return status != CLKILN_OK || !maps || fclose(maps) != 0;
}

static void loads_nvrtc_only_to_compile_and_never_the_driver(void **state)
{
    (void)state;
    const test_process cold = RUN("/proc/self/exe", "maps");
    const test_process warm = RUN("/proc/self/exe", "maps");
    assert_int_equal(cold.status | warm.status, 0);
    assert_contains(cold.out, "libnvrtc");
    assert_lacks(cold.out, "libcuda.");
    /* Where only the loader's cache knows NVRTC, it must be loaded to be found. */
    if (getenv("CUDA_HOME"))
        assert_lacks(warm.out, "libnvrtc");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        CUDA_TEST(compiles_then_hits),
        CUDA_TEST(reads_past_the_last_letter_of_latin_1),
        CUDA_TEST(gives_each_architecture_its_own_entry),
        CUDA_TEST(sees_nvrtcs_own_variable),
        CUDA_TEST(takes_defines_preamble_and_includes),
        CUDA_TEST(maps_an_error_to_the_users_file),
        CUDA_TEST(points_at_the_use_of_a_template_that_fails),
        CUDA_TEST(never_reads_the_working_directory),
        CUDA_TEST(takes_an_include_that_cannot_be_foreseen_but_not_in_opencl_c),
        CUDA_TEST(supplies_integer_types_and_their_headers),
        CUDA_TEST(lets_a_project_bring_its_own_types_and_shim),
        CUDA_TEST(works_beside_the_toolkits_headers),
        CUDA_TEST(leaves_only_the_toolkits_own_headers_unscanned),
        CUDA_TEST(compiles_opencl_c_and_its_options),
        CUDA_TEST(refuses_options_that_yield_no_code),
        CUDA_TEST(obeys_the_debugging_variables),
        CUDA_TEST(compiles_a_batch_and_an_isolated_program),
        CUDA_TEST(loads_nvrtc_only_to_compile_and_never_the_driver),
    };
    if (argc > 1 && strcmp(argv[1], "maps") == 0)
        return report_what_a_build_loads();
    return has_nvrtc() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
