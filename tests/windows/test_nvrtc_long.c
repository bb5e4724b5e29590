/* Windows's NVRTC has a long of 32 bits, and OpenCL C one of 64. CUDA_PATH names NVRTC. */
#include "pipeline/local.h"
#include "pipeline/report.h"
#include "support/support.h"

#include <clkiln/cuda.h>

typedef struct outcome {
    const char *ptx; /* NULL if it did not compile */
    const char *log;
} outcome;

static outcome build(const char *file, const char *source, const char *options)
{
    clkiln *kiln = clkiln_open(NULL, NULL);
    const clkiln_target target = clkiln_cuda_arch_target("compute_80");
    const clkiln_request *request = CLKILN_REQUEST(.file = file, .source = source, .root = KERNELS,
                                                   .options = options, .flags = CLKILN_NO_CACHE);
    kiln_job *job = kiln_job_plan(kiln, &target, request, KILN_JOB_IN_BATCH, NULL);
    kiln_job_read_files(job);
    kiln_job_advance(job, &(kiln_worker){0}, false);
    const kiln_bytes code = job->artifact.binary;
    const char *ptx = code.size ? format("%.*s", (int)code.size, code.data) : NULL;
    kiln_job_finish(job);
    const outcome result = {ptx, format("%s\n%s", job->report.error.message, job->report.log)};
    kiln_job_free(job);
    clkiln_close(kiln);
    return result;
}

static const char *ptx_of(const char *file, const char *source, const char *options)
{
    const outcome result = build(file, source, options);
    if (!result.ptx || strstr(result.log, "warning"))
        fail_msg("%s", result.log);
    return result.ptx;
}

static const char *in_kernel(const char *statements)
{
    return format("kernel void k(global long *p, long a, ulong b, int i)\n{\n%s\n}\n", statements);
}

static void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no \"%s\" in:\n%s", part, text);
}

static void a_long_has_64_bits_however_it_is_made(void **state)
{
    (void)state;
    const char *ptx = ptx_of("a.cl",
                             in_kernel("#define JOIN(a, b) a##b\n"
                                       "#define VECTOR(type, width) JOIN(type, width)\n"
                                       "static_assert(sizeof(VECTOR(T, 4)) == 32 && -1L < 1U);\n"
                                       "p[0] = JOIN(1, L) << 40;\n"
                                       "p[1] = ONE << 41;\n"
                                       "p[2] = LONG_MAX;\n"
                                       "atom_max(p + 3, a);\n"),
                             "-DT=long -DONE=1UL");
    static const char *const parts[] = {".u64 k_param_1",        ".u64 k_param_2",
                                        " 1099511627776;",       " 2199023255552;",
                                        " 9223372036854775807;", ".max.s64"};
    for (size_t i = 0; i < COUNT(parts); i++)
        assert_holds(ptx, parts[i]);
}

/* A call whose types are not those of NVRTC's library goes through a pointer. */
static void the_header_calls_nothing_that_has_a_short_long(void **state)
{
    (void)state;
    static const char *const files[] = {"longs.cl", "integers.cl", "math.cl", "memory.cl"};
    for (size_t i = 0; i < COUNT(files); i++)
        assert_null(strstr(ptx_of(files[i], NULL, NULL), ".callprototype"));
}

/* The bytes of a string, as PTX lists them. */
static const char *listed(const char *text)
{
    const char *list = format("{%d", *text);
    while (*++text)
        list = format("%s, %d", list, *text);
    return list;
}

static void printf_asks_the_driver_for_long_long(void **state)
{
    (void)state;
    const char *ptx =
        ptx_of("a.cl",
               in_kernel("#define WIDE \"l\"\n"
                         "printf(\"%ld %%ld %-#8.3\" WIDE \"X old %lf\", a, b, 1.0);\n"
                         "printf(\"plain\");\n"
                         "printf(i ? \"%d\" : \"%i\", i);\n"),
               NULL);
    assert_holds(ptx, listed("%lld %%ld %-#8.3llX old %lf"));
    assert_holds(ptx, listed("plain"));
}

static void what_would_cut_a_long_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"printf(i ? \"%ld\" : \"%li\", a);", "printf of a long needs a string literal"},
        {"#undef printf\n#line 3\nprintf(\"%lu\", b);", "printf of a long needs a string literal"},
        {"*p = labs(a);", "CUDA's labs is not covered on Windows"},
        {"*p = __shfl_sync(~0U, a, 0);", "CUDA's __shfl_sync of a long is not covered"},
        {"*p = __ldg((global const ulong *)p);", "CUDA's __ldg of a long is not covered"}};
    (void)ptx_of("a.cl", in_kernel("*p = __shfl_sync(~0U, i, 0) + __ldg((global int *)p);"), NULL);
    for (size_t i = 0; i < COUNT(cases); i++) {
        const outcome result = build("a.cl", in_kernel(cases[i][0]), NULL);
        assert_null(result.ptx);
        assert_holds(result.log, cases[i][1]);
        assert_holds(result.log, "a.cl(3): error");
    }
}

/* Before C++17 the limits are clkiln's own, and since then libcu++'s if the toolkit has it. */
static void cuda_keeps_its_short_long(void **state)
{
    (void)state;
    static const char source[] =
        "#include <inttypes.h>\n#include <limits.h>\n"
        "static_assert(sizeof(long) == 4 && sizeof(int64_t) == 8 && sizeof(intptr_t) == 8, \"\");\n"
        "static_assert(ULONG_MAX == ~0UL && LONG_MAX == ~0UL >> 1 && LONG_MIN == ~LONG_MAX, "
        "\"\");\n"
        "static_assert(SIZE_MAX == ~size_t(0) && PTRDIFF_MAX == INT64_MAX, \"\");\n"
        "static_assert(PTRDIFF_MIN == INT64_MIN && INT64_C(1) << 40 == 0x10000000000, \"\");\n"
        "static_assert(UINT64_MAX == ~0ULL && sizeof PRId64 == sizeof \"lld\", \"\");\n";
    (void)ptx_of("a.cu", source, "--std=c++14");
    (void)ptx_of("a.cu", source, "--std=c++17");
}

int main(void)
{
    set_variable("CLKILN_JOBS", "0");
    const struct CMUnitTest tests[] = {
        TEST(a_long_has_64_bits_however_it_is_made),
        TEST(the_header_calls_nothing_that_has_a_short_long),
        TEST(printf_asks_the_driver_for_long_long),
        TEST(what_would_cut_a_long_is_refused),
        TEST(cuda_keeps_its_short_long),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
