/* Resources from real NVRTC, with no GPU. */
#include "cuda/cuda_support.h"
#include "support/hungry_kernels.h"
#include "support/resources.h"

#define SMALL "extern \"C\" __global__ void k(float *p) { int unused; *p = 1; }\n"
#define MEASURED(...) CLKILN_REQUEST(.flags = CLKILN_RESOURCES, __VA_ARGS__)

/* The path of the PTX or the cubin that the request compiles to. */
static const char *dump(const char *arch, const clkiln_request *request)
{
    static int count;
    const char *folder = scratch_path(format("dump-%d", count++));
    make_directory(folder);
    setenv("CLKILN_DUMP_INTERM_FILES", "1", 1);
    setenv("CLKILN_DUMP_DIR", folder, 1);
    succeeded(warm_for(arch, request));
    unsetenv("CLKILN_DUMP_INTERM_FILES");
    return RUN("find", folder, "(", "-name", "*.ptx", "-o", "-name", "*.bin", ")", "-printf", "%p")
        .out;
}

static const char *find_ptxas(void)
{
    const char *home = getenv("CUDA_HOME");
    const char *own = format("%s/bin/ptxas", home ? home : "/usr/local/cuda");
    if (!file_exists(own) && RUN("sh", "-c", "command -v ptxas").status != 0)
        skip();
    return file_exists(own) ? own : "ptxas";
}

/* Each kernel is assembled alone, so all that ptxas says is about it. */
static const clkiln_report *compare_with_ptxas(const clkiln_request *request)
{
    const char *ptxas = find_ptxas();
    const char *ptx = dump("compute_90", request);
    const clkiln_report *report = succeeded(warm_for("sm_90", request));
    assert_string_equal(report->log, "");
    for (size_t i = 0; i < report->kernel_count; i++) {
        const test_process said = RUN(ptxas, "-v", "-arch=sm_90", "--fmad=false", "-o", "out", "-e",
                                      report->kernels[i].symbol, ptx);
        assert_int_equal(said.status, 0);
        const int64_t *figures = figures_of(report, report->kernels[i].name);
        assert_int_equal(figures[CLKILN_REGISTERS], sum_before(said.err, " registers"));
        assert_int_equal(figures[CLKILN_SPILL_BYTES], sum_before(said.err, " bytes spill stores"));
        assert_int_equal(figures[CLKILN_PRIVATE_BYTES], sum_before(said.err, " bytes stack frame"));
        assert_int_equal(figures[CLKILN_LOCAL_BYTES], sum_before(said.err, " bytes smem"));
    }
    const clkiln_report *hit = succeeded(warm_for("sm_90", request));
    assert_int_equal(hit->origin, CLKILN_ORIGIN_CACHE);
    assert_string_equal(resources_text(hit), resources_text(report));
    return report;
}

CASE(cuda_kernels_have_the_figures_of_ptxas)
{
    const char *const instances[] = {"heat::holds<8>", "heat::holds<300>", "heat::holds< 8 >"};
    const clkiln_report *report =
        compare_with_ptxas(MEASURED(.source = HUNGRY_CUDA, .math = CLKILN_MATH_STRICT,
                                    .instances = instances, .instance_count = COUNT(instances)));
    assert_int_equal(report->kernel_count, 7);
    assert_true(figures_of(report, "heat::holds<300>")[CLKILN_SPILL_BYTES] > 0);
    assert_int_equal(figures_of(report, "heat::holds<300>")[CLKILN_MAX_GROUP_SIZE], 256);
    assert_true(figures_of(report, "calls")[CLKILN_SPILL_BYTES] > 0);
    assert_int_equal(figures_of(report, "indexes")[CLKILN_PRIVATE_BYTES], 400);
    assert_contains(figures_text(figures_of(report, "heat::tiled")),
                    " local_bytes=400 subgroup_size=32 max_group_size=96");
    assert_int_equal(figures_of(report, "plain")[CLKILN_MAX_GROUP_SIZE], 1024);
}

CASE(opencl_kernels_have_the_figures_of_ptxas)
{
    write_file("hungry.cl", HUNGRY_OPENCL);
    const clkiln_report *report =
        compare_with_ptxas(MEASURED(.file = "hungry.cl", .math = CLKILN_MATH_STRICT));
    assert_true(figures_of(report, "spills")[CLKILN_SPILL_BYTES] > 0);
    assert_int_equal(figures_of(report, "tiled")[CLKILN_LOCAL_BYTES], 512);
    assert_int_equal(figures_of(report, "fixed")[CLKILN_MAX_GROUP_SIZE], 64);
}

CASE(an_entry_without_figures_is_compiled_again_to_the_same_code)
{
    const char *before = dump("sm_90", CLKILN_REQUEST(.source = SMALL));
    const clkiln_report *plain = warm_for("sm_90", CLKILN_REQUEST(.source = SMALL));
    assert_null(plain->resources);
    assert_lacks(RUN("grep", "-a", "-e", "-arch", before).out, "-v ");

    const clkiln_report *measured = succeeded(warm_for("sm_90", MEASURED(.source = SMALL)));
    assert_int_equal(measured->origin, CLKILN_ORIGIN_COMPILED);
    assert_string_equal(measured->key, plain->key);
    assert_true(figures_of(measured, "k")[CLKILN_REGISTERS] > 0);
    const char *code = RUN("readelf", "-x", ".text.k", before).out;
    assert_contains(code, "0x00000010");
    assert_string_equal(
        RUN("readelf", "-x", ".text.k", dump("sm_90", MEASURED(.source = SMALL))).out, code);
    assert_string_equal(resources_text(warm_for("sm_90", CLKILN_REQUEST(.source = SMALL))),
                        resources_text(measured));
}

#define WARNED_BY_PTXAS "__global__ void __launch_bounds__(128, 64) eager() {}\n"
#define REFUSED_BY_PTXAS                                                                           \
    "__global__ void huge(int *p) { __shared__ int s[100000]; s[*p] = 1; *p = s[2]; }\n"

static const char *log_of(const char *source, const char *options, unsigned flags)
{
    setenv("CLKILN_CACHE_DIR", scratch_path(format("cache-%u", flags)), 1);
    return warm_for("sm_90", CLKILN_REQUEST(.source = source, .options = options, .flags = flags))
        ->log;
}

CASE(measuring_leaves_the_log_as_it_was)
{
    const char *const cases[][3] = {
        {SMALL WARNED_BY_PTXAS, "", "ptxas warning"},
        {SMALL WARNED_BY_PTXAS, "--maxrregcount=32 -G", "never referenced"},
        {REFUSED_BY_PTXAS, "", "too much shared data"},
        {WARNED_BY_PTXAS REFUSED_BY_PTXAS, "", "too much shared data"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *log = log_of(cases[i][0], cases[i][1], 0);
        assert_contains(log, cases[i][2]);
        assert_string_equal(log_of(cases[i][0], cases[i][1], CLKILN_RESOURCES), log);
    }
}

CASE(the_users_own_verbose_option_keeps_its_lines)
{
    const char *const spellings[] = {"-cl-nv-verbose", "-Xptxas -v", "-Xptxas=-v -Xptxas=-O2",
                                     "--ptxas-options --verbose"};
    for (size_t i = 0; i < COUNT(spellings); i++)
        assert_contains(log_of(SMALL, spellings[i], CLKILN_RESOURCES), " registers");
    assert_lacks(log_of(SMALL, "-Xptxas -O2", CLKILN_RESOURCES), " registers");
    assert_contains(log_of(REFUSED_BY_PTXAS, "-Xptxas -v", 0), "too much shared data");
}

CASE(what_the_assembler_cannot_know_is_not_told)
{
    static const char source[] =
        "__device__ __noinline__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
        "__global__ void k(int *p) { *p = fib(*p); }\n";
    const int64_t *whole = figures_of(warm_for("sm_90", MEASURED(.source = source)), "k");
    assert_int_equal(whole[CLKILN_PRIVATE_BYTES], CLKILN_NOT_TOLD);
    assert_true(whole[CLKILN_SPILL_BYTES] > 0);
    const char *const apart[] = {"-G", "-rdc=true"};
    for (size_t i = 0; i < COUNT(apart); i++) {
        const clkiln_report *report =
            warm_for("sm_90", MEASURED(.source = format("%s__global__ void alone() {}\n", source),
                                       .options = apart[i]));
        assert_int_equal(figures_of(report, "k")[CLKILN_SPILL_BYTES], CLKILN_NOT_TOLD);
        assert_true(figures_of(report, "k")[CLKILN_REGISTERS] > 0);
        assert_contains(figures_text(figures_of(report, "alone")), "spill_bytes=0 private_bytes=0");
    }
    for (int run = 0; run < 2; run++) {
        const clkiln_report *ptx = warm_for("compute_90", MEASURED(.source = source));
        assert_int_equal(ptx->origin, run ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        assert_string_equal(resources_text(ptx), "k: \n");
    }
}

CASE(nvrtc_compiles_for_the_architectures_that_it_lists)
{
    const clkiln_compiler *nvrtc = clkiln_find_compiler(open_kiln(), CLKILN_VENDOR_NVIDIA, NULL);
    assert_non_null(nvrtc);
    assert_true(nvrtc->arch_count > 1);
    const clkiln_request *request =
        CLKILN_REQUEST(.source = format("static_assert(__CUDACC_VER_MAJOR__ == %ld);\n",
                                        strtol(nvrtc->version, NULL, 10)));
    /* For one that it does not know, the log would have a note. */
    for (size_t i = 0; i < nvrtc->arch_count; i += nvrtc->arch_count - 1)
        assert_lacks(succeeded(warm_for(nvrtc->archs[i], request))->log, "does not know");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CUDA_TEST(cuda_kernels_have_the_figures_of_ptxas),
        CUDA_TEST(opencl_kernels_have_the_figures_of_ptxas),
        CUDA_TEST(an_entry_without_figures_is_compiled_again_to_the_same_code),
        CUDA_TEST(measuring_leaves_the_log_as_it_was),
        CUDA_TEST(the_users_own_verbose_option_keeps_its_lines),
        CUDA_TEST(what_the_assembler_cannot_know_is_not_told),
        CUDA_TEST(nvrtc_compiles_for_the_architectures_that_it_lists),
    };
    return has_nvrtc() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
