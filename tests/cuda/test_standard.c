/* The standard headers on real NVRTC, and what it says of those that it lacks. */
#include "cuda/cuda_support.h"

#include "compiler/nvrtc/nvrtc.h"
#include "source/supplied.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <unistd.h>

static const clkiln_report *warm_source(const char *source)
{
    return warm_for("sm_80", CLKILN_REQUEST(.source = source));
}

static void assert_quiet(const clkiln_report *report)
{
    assert_string_equal(succeeded(report)->log, "");
}

static void shared_source_means_what_it_does_on_the_host(void **state)
{
    (void)state;
    const test_process host = RUN("c++", "-std=c++20", "-xc++", SHARED_SOURCE, "-o", "host");
    if (host.status != 0)
        fail_msg("%s", host.err);
    assert_string_equal(RUN("./host").err, "");
    assert_quiet(warm_for("sm_80", CLKILN_REQUEST(.file = SHARED_SOURCE)));
}

#define SAME(name) format("static_assert(%s == %.17g, \"%s\");\n", #name, (double)(name), #name)

/* These headers need no libcu++, which has its own idea of int64_t. */
static void constants_have_the_hosts_values(void **state)
{
    (void)state;
    const char *checks[] = {SAME(M_E),
                            SAME(M_LOG2E),
                            SAME(M_LOG10E),
                            SAME(M_LN2),
                            SAME(M_LN10),
                            SAME(M_PI),
                            SAME(M_PI_2),
                            SAME(M_PI_4),
                            SAME(M_1_PI),
                            SAME(M_2_PI),
                            SAME(M_2_SQRTPI),
                            SAME(M_SQRT2),
                            SAME(M_SQRT1_2),
                            SAME(FP_NAN),
                            SAME(FP_INFINITE),
                            SAME(FP_ZERO),
                            SAME(FP_SUBNORMAL),
                            SAME(FP_NORMAL),
                            SAME(FLT_TRUE_MIN),
                            SAME(FLT_MIN_10_EXP),
                            SAME(FLT_MAX_10_EXP),
                            SAME(FLT_DECIMAL_DIG),
                            SAME(DBL_TRUE_MIN),
                            SAME(DBL_MIN_10_EXP),
                            SAME(DBL_MAX_10_EXP),
                            SAME(DBL_DECIMAL_DIG),
                            SAME(INT_MIN),
                            SAME(EOF),
                            SAME(EXIT_FAILURE)};
    const char *source = "typedef long int64_t;\n#include <math.h>\n#include <float.h>\n"
                         "#include <limits.h>\n#include <stddef.h>\n#include <stdio.h>\n"
                         "#include <stdlib.h>\n#include <string.h>\n#include <assert.h>\n";
    for (size_t i = 0; i < COUNT(checks); i++)
        source = format("%s%s", source, checks[i]);
    const char *const standards[] = {"-std=c++11", "-std=c++17"};
    for (size_t i = 0; i < COUNT(standards); i++)
        assert_quiet(warm_for("sm_80", CLKILN_REQUEST(.source = source, .options = standards[i],
                                                      .flags = CLKILN_NO_INTEGER_TYPES)));
}

static void all_mix_with_the_toolkits_in_either_order(void **state)
{
    (void)state;
    const char *toolkit = "#include <cuda_fp16.h>\n#include <cooperative_groups.h>\n"
                          "#include <cuda/std/cmath>\n#include <cuda/std/complex>\n"
                          "#include <cuda/std/cstdlib>\n#include <cuda/std/cstring>\n";
    const char *use = "using namespace std;\nstatic_assert(INFINITY > FLT_MAX && NAN != NAN);\n"
                      "float f(complex<float> z) { return sqrt(abs(z)) + cuda::std::sqrt(2.0f); }";
    const char *forwards = "", *backwards = "";
    for (size_t i = 0; i < kiln_standard_file_count; i++) {
        forwards = format("%s#include <%s>\n", forwards, kiln_standard_files[i].name);
        backwards = format("#include <%s>\n%s", kiln_standard_files[i].name, backwards);
    }
    assert_quiet(warm_source(format("%s%s%s", forwards, toolkit, use)));
    assert_quiet(
        warm_for("sm_80", CLKILN_REQUEST(.source = format("%s%s%s", toolkit, backwards, use),
                                         .options = "-std=c++20")));
}

static void a_projects_own_header_or_constant_wins(void **state)
{
    (void)state;
    write_file("a/math.h", "#include <cmath>\n#define OWN 1\n");
    write_file("a/cstdio", "#include_next <cstdio>\n#define WRAPPED 1\n");
    assert_quiet(warm_for(
        "sm_80", CLKILN_REQUEST(.source = "#include <math.h>\n#include <cstdio>\n"
                                          "static_assert(OWN && WRAPPED && M_PI == 3 && EOF);\n"
                                          "float f() { return std::sqrt(2.0f); }",
                                .options = "-Ia -DM_PI=3")));
    assert_contains(succeeded(warm_source("#include <cmath>\n#define NAN 0\n"))->log, "NAN");
}

static void a_header_for_the_host_is_called_that(void **state)
{
    (void)state;
    write_file("k.cu", "\n#include <iostream>\n");
    assert_contains(
        warm_for("sm_80", CLKILN_REQUEST(.file = "k.cu"))->error.message,
        "k.cu:2: cannot open source file \"iostream\": <iostream> is a header for host");
    assert_contains(warm_source("#include <chrono>\n")->error.message, "or use <cuda/std/chrono>");
    assert_contains(warm_for("sm_80", CLKILN_REQUEST(.source = "#include <stdint.h>\n",
                                                     .flags = CLKILN_NO_INTEGER_TYPES))
                        ->error.message,
                    "CLKILN_NO_INTEGER_TYPES");
    assert_lacks(warm_source("#include <own.h>\n")->error.message, "host");
    assert_lacks(warm_source("#include <cuda/std/misspelt>\n")->error.message, "Install");
}

static void install(const char *name)
{
    const kiln_strings *dirs = &bare_nvrtc()->toolkit->include_dirs;
    for (size_t i = 0; i < dirs->count; i++)
        if (file_exists(format("%s/%s", dirs->items[i], name))) {
            write_file(format("prefix/include/%s", name),
                       read_file(format("%s/%s", dirs->items[i], name), NULL));
            return;
        }
    fail_msg("the toolkit lacks %s", name);
}

static void says_which_headers_to_install(void **state)
{
    (void)state;
    install_nvrtc_alone();
    assert_quiet(warm_source("#include <math.h>\n#include <stdint.h>\n#include <cstring>\n"));
    const char *said = warm_source("#include <cuda_fp16.h>\n")->error.message;
    assert_contains(said, "the headers of the CUDA runtime are not installed");
    assert_contains(said, "conda: cuda-cccl cuda-crt cuda-cudart-dev)");
    assert_contains(said, " nvidia-cuda-runtime");
    assert_lacks(said, "no directories");

    install("cuda_runtime_api.h");
    install("mma.h");
    assert_contains(warm_source("#include <mma.h>\n")->error.message, "of CUDA's crt are not");
    install("crt/host_defines.h");
    said = warm_source("#include <type_traits>\n")->error.message;
    assert_contains(said, "of CCCL (libcu++) are not");
    assert_contains(said, "conda: cuda-cccl)");
    assert_contains(warm_source("#include <curand_kernel.h>\n")->error.message, "libcurand-dev");
}

/* It is laid out as that of CUDA 12.4. */
static void an_old_libcudacxx_finds_its_own_neighbours(void **state)
{
    (void)state;
    install_nvrtc_alone();
    write_file("prefix/include/cuda_runtime_api.h", "");
    write_file("prefix/include/cuda/std/detail/libcxx/include/stdlib.h", "");
    write_file("prefix/include/cuda/std/complex", "#include \"cmath\"\n");
    write_file("prefix/include/cuda/std/cmath", "#define NEIGHBOUR 1\n");
    assert_quiet(warm_source("#include <cuda/std/complex>\n#include <math.h>\n#include <cstdio>\n"
                             "static_assert(NEIGHBOUR && M_PI > 3 && EOF);\n"));
}

/* They are in no key, so that a program which names one in a dead branch has the key of 0.1.0. */
static void the_headers_are_those_that_stored_programs_had(void **state)
{
    (void)state;
    kiln_arena arena = {0};
    kiln_text all = {.arena = &arena};
    for (size_t i = 0; i < kiln_standard_file_count; i++)
        kiln_text_format(&all, "%s\n%s", kiln_standard_files[i].name, kiln_standard_files[i].text);
    const kiln_hex hash = kiln_hash_hex(kiln_hash_of(kiln_text_bytes(&all)));
    kiln_arena_free(&arena);
    if (strcmp(hash.text, "7851f43382323e45d390857cbd76f6b3") != 0)
        fail_msg("cl/standard/ has changed. If a program could now mean something else, give those "
                 "that name the header an ingredient in src/task/key.c. Then pin \"%s\" here",
                 hash.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CUDA_TEST(shared_source_means_what_it_does_on_the_host),
        CUDA_TEST(constants_have_the_hosts_values),
        CUDA_TEST(all_mix_with_the_toolkits_in_either_order),
        CUDA_TEST(a_projects_own_header_or_constant_wins),
        CUDA_TEST(a_header_for_the_host_is_called_that),
        CUDA_TEST(says_which_headers_to_install),
        CUDA_TEST(an_old_libcudacxx_finds_its_own_neighbours),
        CUDA_TEST(the_headers_are_those_that_stored_programs_had),
    };
    return has_nvrtc() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
