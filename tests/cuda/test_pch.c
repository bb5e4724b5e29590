/* Precompiled headers, on real NVRTC. The oracle is a handle that has them switched off. */
#include "cuda/cuda_support.h"

#include "compiler/nvrtc/calls.h"
#include "pipeline/local.h"
#include "pipeline/report.h"

#include <clkiln/batch.h>

#include <dlfcn.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define HALF "#include <cuda_fp16.h>\n"
#define KERNEL(value) "extern \"C\" __global__ void k(float *out) { *out = " value "; }\n"

static clkiln *with, *without;

static int open_handles(void **state)
{
    scratch_setup(state);
    setenv("CLKILN_NO_CACHE", "1", 1);
    setenv("CLKILN_JOBS", "0", 1);
    with = open_kiln();
    setenv("CLKILN_NO_PCH", "1", 1);
    without = open_kiln();
    unsetenv("CLKILN_NO_PCH");
    return 0;
}

#define PCH_TEST(function) cmocka_unit_test_setup_teardown(function, open_handles, cuda_teardown)

static kiln_nvrtc_state *nvrtc_of(clkiln *kiln)
{
    const clkiln_facts *facts = clkiln_device_facts(kiln, clkiln_cuda_arch_target("sm_80"), NULL);
    return ((const kiln_device *)((const char *)facts - offsetof(kiln_device, facts)))->extra;
}

typedef struct outcome {
    clkiln_status status;
    kiln_hash key, code;
    char log[8192];
} outcome;

/* It compiles in this process, as a single build does, but needs no GPU and keeps hold of the code.
 */
static outcome build(clkiln *kiln, const clkiln_request *request)
{
    const clkiln_target target = clkiln_cuda_arch_target("sm_80");
    kiln_job *job = kiln_job_plan(kiln, &target, request, KILN_JOB_IN_BATCH, NULL);
    kiln_job_read_files(job);
    kiln_job_advance(job, &(kiln_worker){0}, false);
    outcome result = {job->report.error.status, job->key, kiln_hash_of(job->artifact.binary), ""};
    kiln_job_finish(job);
    snprintf(result.log, sizeof result.log, "%s", job->report.log);
    kiln_job_free(job);
    return result;
}

static outcome compare(const clkiln_request *request)
{
    const outcome plain = build(without, request);
    const outcome fast = build(with, request);
    assert_string_equal(fast.log, plain.log);
    assert_int_equal(fast.status, plain.status);
    assert_true(kiln_hash_equal(fast.key, plain.key));
    if (!kiln_hash_equal(fast.code, plain.code))
        fail_msg("other code with %s:\n%s", request->options, request->source);
    assert_int_equal(nvrtc_of(without)->pch.made, 0);
    return fast;
}

/* Builds variants that differ in VARIANT. Returns whether the last one used a header. */
static bool sweep(const char *source, const char *options, int count, outcome *last)
{
    static int variant;
    size_t used = 0;
    for (int i = 0; i < count; i++) {
        used = nvrtc_of(with)->pch.used;
        *last = compare(CLKILN_REQUEST(.source = source,
                                       .options = format("-DVARIANT=%d %s", ++variant, options)));
    }
    return nvrtc_of(with)->pch.used > used;
}

static bool sweep_uses_header(const char *source, const char *options, int count)
{
    outcome last;
    const bool has_used = sweep(source, options, count, &last);
    if (last.status != CLKILN_OK)
        fail_msg("%s", last.log);
    return has_used;
}

static size_t count_matches(const char *pattern)
{
    glob_t found = {0};
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void variants_share_the_header_that_the_second_makes(void **state)
{
    (void)state;
    const char *source =
        HALF "#include <cooperative_groups.h>\n#include <cuda/std/complex>\n" KERNEL(
            "abs(cuda::std::complex<float>(*out, VARIANT)) + __half2float(__float2half(*out)) + "
            "cooperative_groups::this_thread_block().thread_rank()");
    assert_false(sweep_uses_header(source, "", 1));
    assert_int_equal(nvrtc_of(with)->pch.made, 0);
    assert_true(sweep_uses_header(source, "", 2));
    assert_int_equal(nvrtc_of(with)->pch.made, 1);
    assert_int_equal(nvrtc_of(with)->pch.used, 2);
    assert_no_temporary_files();
}

static void a_define_still_acts_on_the_toolkits_headers(void **state)
{
    (void)state;
    const char *source =
        HALF "template <class T> constexpr auto adds(int) -> decltype(operator+(T(), T()), 1)\n"
             "{ return 1; }\n"
             "template <class T> constexpr int adds(...) { return 0; }\n"
             "static_assert(adds<__half2>(0) == ADDS, \"\");\n" KERNEL("VARIANT");
    const char *off = "-D__CUDA_NO_HALF2_OPERATORS__ -DADDS=0";
    assert_true(sweep_uses_header(source, "-DADDS=1", 2));
    assert_true(sweep_uses_header(source, off, 2));
    assert_true(sweep_uses_header(source, "-DADDS=1", 1));
    assert_true(sweep_uses_header(format("#define __CUDA_NO_HALF2_OPERATORS__\n%s", source),
                                  "-DADDS=0", 2));
}

/* Nothing about these names suggests that a header uses them. */
static void a_define_that_a_header_meets_is_not_postponed(void **state)
{
    (void)state;
    const char *source = "#include <cuComplex.h>\n#undef cuCrealf\n" KERNEL(
        "VARIANT + my_real_part(cuFloatComplex())");
    assert_true(sweep_uses_header(source, "-DcuCrealf=my_real_part", 3));

    write_file("paste.h", "#define JOIN(a, b) a##b\n#define INDIRECT JOIN(WID, TH_OF_IT)\n"
                          "#if INDIRECT == 2\ntypedef char chosen[2];\n"
                          "#else\ntypedef char chosen[1];\n#endif\n" HALF);
    source =
        "#include \"paste.h\"\nstatic_assert(sizeof(chosen) == WANTED, \"\");\n" KERNEL("VARIANT");
    assert_true(sweep_uses_header(source, "-I. -DWANTED=1", 2));
    assert_true(sweep_uses_header(source, "-I. -DWANTED=2 -DWIDTH_OF_IT=2", 2));
}

static void an_edit_before_the_headers_is_seen(void **state)
{
    (void)state;
    const char *source =
        "#include \"types.h\"\nstatic_assert(sizeof(number) == WANTED, \"\");\n" KERNEL("VARIANT");
    write_file("types.h", "#pragma once\ntypedef float number;\n" HALF);
    assert_true(sweep_uses_header(source, "-I. -DWANTED=4", 2));
    write_file("types.h", "#pragma once\ntypedef double number;\n" HALF);
    assert_true(sweep_uses_header(source, "-I. -DWANTED=8", 2));
}

static void a_projects_own_copy_of_a_header_is_seen(void **state)
{
    (void)state;
    const char *source = "#include <cuda/std/cstddef>\n" KERNEL("VARIANT");
    assert_true(sweep_uses_header(source, "", 2));
    write_file("own/cuda/std/version", "#error the project's own\n");
    outcome last;
    assert_false(sweep(source, "-Iown", 2, &last));
    assert_contains(last.log, "the project's own");
}

static void warnings_and_errors_are_the_same(void **state)
{
    (void)state;
    outcome last;
    assert_true(sweep(HALF "\n" KERNEL("VARIANT + 1 / 0"), "", 2, &last));
    assert_contains(last.log, "<string>(3)");
    sweep(HALF "\n\n" KERNEL("unknown"), "", 1, &last);
    assert_contains(last.log, "<string>(4)");
    /* A header would not repeat this one. */
    assert_false(sweep("#pragma unheard_of\n" HALF KERNEL("VARIANT"), "", 3, &last));
    assert_contains(last.log, "<string>(1)");
}

static void opencl_programs_share_our_header(void **state)
{
    (void)state;
    write_file("k.cl", "kernel void k(global float4 *out) {\n"
                       "    int unused; out[get_global_id(0)] = sqrt(out[0].wzyx) * VARIANT; }\n");
    for (int i = 0; i < 3; i++)
        assert_int_equal(
            compare(CLKILN_REQUEST(.file = "k.cl", .options = format("-DVARIANT=%d", i))).status,
            CLKILN_OK);
    /* The header makes this an error. */
    write_file("bad.cl", "__attribute__((unheard_of)) kernel void k(void) {}\n");
    assert_int_equal(compare(CLKILN_REQUEST(.file = "bad.cl")).status, CLKILN_ERROR_COMPILE);
    assert_int_equal(nvrtc_of(with)->pch.made, 1);
    assert_int_equal(nvrtc_of(with)->pch.used, 2);
}

static const char *random_lines(test_random *random, size_t count)
{
    static const char *const lines[] = {
        "\n/* a comment\n#include <none> */\n",
        "#define TILE_SIZE \\\n 16\n",
        "#undef TILE_SIZE\n",
        "#ifndef TILE_SIZE\n#define TILE_SIZE 16\n#endif\n",
        "#ifdef VARIANT\n#define EXTRA __LINE__\n#else\n#error no variant\n#endif\n",
        "#ifdef UNSET\n#include <none>\n#else\n#include <cuda_fp16.h>\n#endif\n",
        "#if VARIANT > 0\n#include <cuComplex.h>\n#endif\n",
        "#ifdef __CUDACC__\n#include <stdint.h>\n#endif\n",
        "#ifdef __CUDACC__\n#include \"plain.h\"\n#endif\n",
        "#if 0\n#include \"plain.h\"\n#else\n#include \"line.h\"\n#endif\n",
        "#define NDEBUG\n",
        "#define __CUDA_NO_HALF_CONVERSIONS__\n",
        "#pragma pack(2)\n",
        "#pragma nv_diag_suppress 39\n",
        "#line 500 \"elsewhere.cu\"\n",
        "namespace early { __device__ int declared(); }\n",
        "#include \"once.h\"\n",
        "#include \"guarded.h\"\n",
        "#include \"plain.h\"\n",
        "#include <cuComplex.h>\n",
        HALF};
    const char *text = "";
    for (; count > 0; count--)
        text = format("%s%s", text, lines[random_below(random, COUNT(lines))]);
    return text;
}

static void write_headers(void)
{
    write_file("once.h", "#pragma once\n__device__ int counter = __LINE__;\n" HALF
                         "__device__ int once() { return VARIANT + __LINE__ + counter++; }\n");
    write_file("guarded.h", "#ifndef _GUARDED_H\n#define _GUARDED_H\n"
                            "template <class T> T twice(T x) { return x + x + __LINE__; }\n"
                            "#include \"once.h\"\n#include <cuComplex.h>\n"
                            "static __constant__ int table[2] = {VARIANT};\n#endif\n");
    write_file("line.h",
               "#if 0\n#include \"plain.h\"\n#endif\nstatic_assert(__LINE__ == 4, \"\");\n");
    write_file("plain.h", "#include <stddef.h>\nextern __device__ int declared_again();");
}

static void random_programs_are_the_same(void **state)
{
    (void)state;
    static const char *const options[] = {
        "", "-lineinfo", "-G", "-arch=compute_80", "-use_fast_math", "-rdc=true", "-dlto"};
    static const char body[] =
        "#include \"guarded.h\"\n#ifndef TILE_SIZE\n#define TILE_SIZE 1\n#endif\n"
        "#ifndef EXTRA\n#define EXTRA 0\n#endif\nstruct padded { char a; double b; };\n"
        "#ifdef __COUNTER__\nenum { count = __COUNTER__ };\n#else\nenum { count };\n#endif\n"
        "namespace { __device__ float hidden; }\n"
        "template <int Factor> __global__ void scale(__half *x) { *x = __float2half(Factor); "
        "}\n" KERNEL(
            "twice(*out) + once() + table[1] + hidden++ + TILE_SIZE + EXTRA + __LINE__ + count + "
            "sizeof(padded) + __FILE__[(int)*out] + 1 / 0");
    const char *instance = "scale<VARIANT>";
    const char *wanted = getenv("PCH_ROUNDS");
    const size_t rounds = wanted ? strtoul(wanted, NULL, 10) : 15;
    write_headers();
    for (size_t round = 0; round < rounds; round++) {
        test_random random = {round + 1};
        const char *source = format("%s%s", random_lines(&random, 6), body);
        /* The headers of earlier rounds are to give way at once. */
        nvrtc_of(with)->pch.clock += 100;
        for (int variant = 1; variant <= 3; variant++) {
            const outcome result =
                compare(CLKILN_REQUEST(.source = source, .flags = round % 2 ? CLKILN_RESOURCES : 0,
                                       .instances = &instance, .instance_count = 1,
                                       .options = format("-I. -DVARIANT=%d %s", variant,
                                                         options[round % COUNT(options)])));
            if (result.status != CLKILN_OK)
                fail_msg("%s\n%s", source, result.log);
        }
    }
    assert_in_range(nvrtc_of(with)->pch.used, rounds, 3 * rounds);
}

static void the_include_level_is_the_same(void **state)
{
    (void)state;
    write_file("level.h", "#ifdef __INCLUDE_LEVEL__\nenum { level = __INCLUDE_LEVEL__ };\n#else\n"
                          "enum { level };\n#endif\n" HALF);
    assert_false(sweep_uses_header("#include \"level.h\"\n" KERNEL("VARIANT + level"), "-I.", 2));
}

static void many_prefixes_keep_few_files(void **state)
{
    (void)state;
    assert_true(sweep_uses_header(HALF KERNEL("VARIANT"), "", 2));
    const size_t descriptors = count_matches("/proc/self/fd/*");
    for (int i = 0; i < 3 * KILN_MOST_PCHS; i++)
        sweep_uses_header(format("typedef int type%d;\n" HALF KERNEL("VARIANT"), i), "", 2);
    assert_in_range(nvrtc_of(with)->pch.made, KILN_MOST_PCHS + 1, 3 * KILN_MOST_PCHS);
    assert_int_equal(count_matches("/proc/self/fd/*"), descriptors + KILN_MOST_PCHS - 1);
}

static void set_heap_size(size_t size)
{
    void *library = dlopen(nvrtc_of(with)->toolkit.library, RTLD_NOW);
    int (*set)(size_t) = NULL;
    *(void **)&set = dlsym(library, "nvrtcSetPCHHeapSize");
    assert_int_equal(set(size), 0);
}

static void a_heap_that_is_too_small_costs_only_time(void **state)
{
    (void)state;
    assert_true(sweep_uses_header(HALF KERNEL("VARIANT"), "", 2));
    set_heap_size(4096);
    const bool has_used_old = sweep_uses_header(HALF KERNEL("VARIANT"), "", 2);
    const bool has_used_new =
        sweep_uses_header("#include <cuComplex.h>\n" KERNEL("VARIANT"), "", 3);
    set_heap_size(256 << 20);
    assert_false(has_used_old || has_used_new);
    assert_no_temporary_files();
}

static void no_room_for_a_file_costs_only_time(void **state)
{
    (void)state;
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4 << 20, before.rlim_max});
    const bool has_used = sweep_uses_header(HALF KERNEL("VARIANT"), "", 3);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(has_used);
    assert_no_temporary_files();
}

static void a_temporary_directory_that_fills_up_costs_only_time(void **state)
{
    (void)state;
    assert_true(sweep_uses_header(HALF KERNEL("VARIANT"), "", 2));
    assert_int_equal(kiln_room_in("/proc"), 0);
    setenv("TMPDIR", "/proc", 1);
    assert_false(sweep_uses_header(HALF KERNEL("VARIANT"), "", 1));
}

enum { THREADS = 4, EACH = 4 };

static outcome build_variant(clkiln *kiln, int variant)
{
    const clkiln_define define = clkiln_define_integer("VARIANT", variant);
    return build(kiln,
                 CLKILN_REQUEST(.source = variant % 2 ? HALF KERNEL("VARIANT")
                                                      : "#include <stdint.h>\n" KERNEL("VARIANT"),
                                .defines = &define, .define_count = 1));
}

static outcome outcomes[THREADS * EACH];

static void *build_some(void *first)
{
    for (outcome *each = first; each < (outcome *)first + EACH; each++)
        *each = build_variant(with, (int)(each - outcomes));
    return NULL;
}

static void threads_share_headers(void **state)
{
    (void)state;
    kiln_thread threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_true(kiln_thread_start(&threads[i], build_some, &outcomes[i * EACH]));
    for (size_t i = 0; i < THREADS; i++)
        kiln_thread_join(threads[i]);
    for (int i = 0; i < THREADS * EACH; i++) {
        assert_int_equal(outcomes[i].status, CLKILN_OK);
        assert_true(kiln_hash_equal(outcomes[i].code, build_variant(without, i).code));
    }
    assert_int_equal(nvrtc_of(with)->pch.made, 2);
    assert_int_equal(nvrtc_of(with)->pch.used, THREADS * EACH - 2);
}

static void wait_for_lock(void *lock, const clkiln_progress *progress)
{
    (void)progress;
    kiln_mutex_lock(lock);
    kiln_mutex_unlock(lock);
}

/* The batch's one thread is held after a first program, until all variants are added. */
static void build_in_batch(clkiln *kiln, const char *source, int count)
{
    const clkiln_target target = clkiln_cuda_arch_target("sm_80");
    kiln_mutex lock;
    kiln_mutex_init(&lock);
    kiln_mutex_lock(&lock);
    clkiln_batch *batch = clkiln_batch_open(kiln, wait_for_lock, &lock, NULL);
    clkiln_batch_add(batch, target, CLKILN_REQUEST(.source = KERNEL("0")));
    for (int i = 0; i < count; i++)
        clkiln_batch_add(batch, target,
                         CLKILN_REQUEST(.source = source, .options = format("-DVARIANT=%d", i)));
    kiln_mutex_unlock(&lock);
    succeeded(clkiln_batch_wait(batch, (size_t)count));
    clkiln_batch_close(batch);
    kiln_mutex_destroy(&lock);
}

static void a_batch_makes_a_header_at_once_if_variants_follow(void **state)
{
    (void)state;
    build_in_batch(with, "#include <stdint.h>\n" KERNEL("VARIANT"), 2);
    assert_int_equal(nvrtc_of(with)->pch.made, 0);
    build_in_batch(with, HALF KERNEL("VARIANT"), 3);
    assert_int_equal(nvrtc_of(with)->pch.made, 1);
    assert_int_equal(nvrtc_of(with)->pch.used, 3);
}

static void a_host_that_is_killed_leaves_no_file(void **state)
{
    (void)state;
    setenv("CLKILN_JOBS", "1", 1);
    const char *made = format("%s/clkiln-work-*", getenv("TMPDIR"));
    const pid_t host = fork();
    if (host == 0) {
        build_in_batch(open_kiln(), "#include <cuda/std/complex>\n", 3);
        _exit(0);
    }
    while (!count_matches(made)) {
        assert_int_equal(waitpid(host, NULL, WNOHANG), 0);
        usleep(5000);
    }
    kill(host, SIGKILL);
    waitpid(host, NULL, 0);
    for (int tries = 0; tries < 2000 && count_matches(made); tries++)
        usleep(5000);
    assert_no_temporary_files();
}

static bool has_precompiled_headers(void)
{
    kiln_arena arena = {0};
    kiln_toolkit toolkit;
    kiln_nvrtc nvrtc;
    const bool has_them =
        kiln_toolkit_describe(&toolkit, &arena, kiln_nvrtc_find(&arena, getenv("CUDA_HOME"), NULL),
                              NULL) &&
        kiln_nvrtc_open(&nvrtc, &toolkit, &arena, NULL) && nvrtc.major * 100 + nvrtc.minor >= 1208;
    kiln_arena_free(&arena);
    if (!has_them)
        puts("skipped, NVRTC is older than 12.8");
    return has_them;
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        PCH_TEST(variants_share_the_header_that_the_second_makes),
        PCH_TEST(a_define_still_acts_on_the_toolkits_headers),
        PCH_TEST(a_define_that_a_header_meets_is_not_postponed),
        PCH_TEST(an_edit_before_the_headers_is_seen),
        PCH_TEST(a_projects_own_copy_of_a_header_is_seen),
        PCH_TEST(warnings_and_errors_are_the_same),
        PCH_TEST(opencl_programs_share_our_header),
        PCH_TEST(random_programs_are_the_same),
        PCH_TEST(the_include_level_is_the_same),
        PCH_TEST(many_prefixes_keep_few_files),
        PCH_TEST(a_heap_that_is_too_small_costs_only_time),
        PCH_TEST(no_room_for_a_file_costs_only_time),
        PCH_TEST(a_temporary_directory_that_fills_up_costs_only_time),
        PCH_TEST(threads_share_headers),
        PCH_TEST(a_batch_makes_a_header_at_once_if_variants_follow),
        PCH_TEST(a_host_that_is_killed_leaves_no_file),
    };
    if (!has_nvrtc() || !has_precompiled_headers())
        return EXIT_SKIPPED;
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
