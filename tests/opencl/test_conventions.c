/* The vendor table, as the compiler sees it. */
#include "opencl/fixture.h"

#define FAST "-cl-fast-relaxed-math -cl-denorms-are-zero"

/* Builds a program that marks which of `names` the compiler finds to be 1. Without `or_zero`, the
 * others must be undefined. */
static cl_program mark_names(clkiln *kiln, clkiln_request request, const char *names, bool or_zero)
{
    const char *source = ANY_KERNEL;
    for (char *rest = copy_text(names), *name; (name = cut_at(&rest, ' '));)
        source = format("%s#if %s == 1\nset \"%s\"\n#elif %sdefined(%s)\n#error %s\n#endif\n",
                        source, name, name, or_zero ? "!" : "", name, name);
    request.size = sizeof request;
    request.source = source;
    return check_built(try_build(kiln, &request), __FILE__, __LINE__).program;
}

/* With spaces between them. */
static const char *marked_names(cl_program program)
{
    const char *set = "";
    for (const char *at = compiled_text(program); (at = strstr(at, "set \""));) {
        at += strlen("set \"");
        set = format("%s%s%.*s", set, *set ? " " : "", (int)strcspn(at, "\""), at);
    }
    return set;
}

static const char *names_set(clkiln *kiln, clkiln_request request, const char *names, bool or_zero)
{
    return marked_names(mark_names(kiln, request, names, or_zero));
}

typedef const char *const table_row[2];

static void check_table(const table_row *rows, size_t count, const char *(*find)(clkiln_request))
{
    for (size_t i = 0; i < count; i++) {
        use_model(rows[i][0]);
        assert_string_equal(format("%s: %s", rows[i][0], find((clkiln_request){0})),
                            format("%s: %s", rows[i][0], rows[i][1]));
    }
}

static const char *identity(clkiln_request request)
{
    return names_set(PLAIN, request,
                     "CLKILN_VENDOR_AMD CLKILN_VENDOR_NVIDIA CLKILN_VENDOR_INTEL CLKILN_VENDOR_ARM "
                     "CLKILN_VENDOR_QUALCOMM CLKILN_VENDOR_APPLE CLKILN_VENDOR_UNKNOWN "
                     "CLKILN_DEVICE_CPU CLKILN_DEVICE_GPU CLKILN_DEVICE_ACCELERATOR",
                     false);
}

static const char *choices(clkiln_request request)
{
    return names_set(PLAIN, request,
                     "CLKILN_USE_INLINE CLKILN_USE_MAD CLKILN_USE_STAGGERED_INDICES "
                     "CLKILN_USE_GLOBAL_FENCE",
                     true);
}

static const char *clblast(clkiln_request request)
{
    if (!request.precision)
        request.precision = CLKILN_PRECISION_SINGLE;
    return names_set(OPEN(.conventions = CLKILN_CONVENTIONS_CLBLAST), request,
                     "USE_INLINE_KEYWORD USE_CL_MAD USE_STAGGERED_INDICES GLOBAL_MEM_FENCE "
                     "RELAX_WORKGROUP_SIZE USE_SUBGROUP_SHUFFLING SUBGROUP_SHUFFLING_INTEL "
                     "SUBGROUP_SHUFFLING_NVIDIA_PRE_VOLTA SUBGROUP_SHUFFLING_NVIDIA_POST_VOLTA",
                     false);
}

static const char *gromacs(clkiln_request request)
{
    cl_program program =
        mark_names(OPEN(.conventions = CLKILN_CONVENTIONS_GROMACS), request,
                   "_AMD_SOURCE_ _NVIDIA_SOURCE_ _INTEL_SOURCE_ _APPLE_SOURCE_", false);
    return format("%s|%s", marked_names(program), compiled_options(program));
}

CASE(names_one_vendor_and_one_type)
{
    static const table_row rows[] = {
        {"amd", "CLKILN_VENDOR_AMD CLKILN_DEVICE_GPU"},
        {"nvidia", "CLKILN_VENDOR_NVIDIA CLKILN_DEVICE_GPU"},
        {"intel-gpu", "CLKILN_VENDOR_INTEL CLKILN_DEVICE_GPU"},
        {"arm", "CLKILN_VENDOR_ARM CLKILN_DEVICE_GPU"},
        {"qualcomm", "CLKILN_VENDOR_QUALCOMM CLKILN_DEVICE_GPU"},
        {"apple", "CLKILN_VENDOR_APPLE CLKILN_DEVICE_GPU"},
        {"pocl", "CLKILN_VENDOR_AMD CLKILN_DEVICE_CPU"},
        {"unknown", "CLKILN_VENDOR_UNKNOWN CLKILN_DEVICE_ACCELERATOR"},
    };
    check_table(rows, COUNT(rows), identity);
}

CASE(makes_each_vendors_choices)
{
    static const table_row rows[] = {
        {"amd", "CLKILN_USE_MAD CLKILN_USE_STAGGERED_INDICES"},
        {"nvidia", "CLKILN_USE_INLINE"},
        {"arm", "CLKILN_USE_INLINE CLKILN_USE_GLOBAL_FENCE"},
        {"qualcomm", "CLKILN_USE_INLINE CLKILN_USE_MAD CLKILN_USE_GLOBAL_FENCE"},
        {"intel-gpu", ""},
        {"apple", ""},
        {"pocl", ""},
        {"unknown", ""},
    };
    check_table(rows, COUNT(rows), choices);
}

CASE(clblast_names_follow_the_device)
{
    static const table_row rows[] = {
        {"amd", "USE_CL_MAD USE_STAGGERED_INDICES"},
        {"nvidia",
         "USE_INLINE_KEYWORD USE_SUBGROUP_SHUFFLING SUBGROUP_SHUFFLING_NVIDIA_POST_VOLTA"},
        {"nvidia-pascal",
         "USE_INLINE_KEYWORD USE_SUBGROUP_SHUFFLING SUBGROUP_SHUFFLING_NVIDIA_PRE_VOLTA"},
        {"apple-nvidia", "USE_INLINE_KEYWORD"},
        {"intel-gpu", "USE_SUBGROUP_SHUFFLING SUBGROUP_SHUFFLING_INTEL"},
        {"arm", "USE_INLINE_KEYWORD GLOBAL_MEM_FENCE"},
        {"qualcomm", "USE_INLINE_KEYWORD USE_CL_MAD GLOBAL_MEM_FENCE RELAX_WORKGROUP_SIZE"},
        {"intel-cpu", ""},
        {"apple", ""},
        {"pocl", ""},
        {"oclgrind", ""},
        {"unknown", ""},
    };
    check_table(rows, COUNT(rows), clblast);
}

CASE(clblast_shuffles_depend_on_the_precision)
{
    use_model("nvidia");
    assert_lacks(clblast((clkiln_request){.precision = CLKILN_PRECISION_DOUBLE}), "SHUFFLING");
    use_model("intel-gpu");
    assert_contains(clblast((clkiln_request){.precision = CLKILN_PRECISION_HALF}), "_INTEL");
    assert_lacks(clblast((clkiln_request){.precision = CLKILN_PRECISION_COMPLEX_SINGLE}), "_INTEL");
}

CASE(clblast_gets_precision_routine_and_version)
{
    clkiln *kiln = OPEN(.conventions = CLKILN_CONVENTIONS_CLBLAST);
    outcome built = BUILD(kiln, .source = KERNEL("PRECISION + ROUTINE_GEMM"), .routine = "GEMM",
                          .precision = CLKILN_PRECISION_COMPLEX_DOUBLE);
    assert_means(built, "6464 + 1");
    assert_string_equal(compiled_options(built.program), "-cl-std=CL1.1");
    built = BUILD(kiln, .source = ANY_KERNEL, .c_version = 200);
    assert_string_equal(compiled_options(built.program), "-cl-std=CL2.0");
    built = BUILD(kiln, .source = ANY_KERNEL, .options = "-cl-std=CL1.2");
    assert_string_equal(compiled_options(built.program), "-cl-std=CL1.2");
    use_model("intel-gpu");
    built = BUILD(kiln, .source = ANY_KERNEL);
    assert_string_equal(compiled_options(built.program), "-cl-std=CL1.2");
}

CASE(no_optimization_turns_inline_off)
{
    use_model("nvidia");
    set_variable("CLKILN_NOOPT", "1");
    assert_string_equal(choices((clkiln_request){0}), "");
    assert_lacks(clblast((clkiln_request){0}), "INLINE");
}

CASE(gromacs_names_and_math_follow_the_device)
{
    static const table_row rows[] = {
        {"amd", "_AMD_SOURCE_|" FAST},
        {"nvidia", "_NVIDIA_SOURCE_|" FAST},
        {"apple", "_APPLE_SOURCE_|" FAST},
        {"intel-gpu", "_INTEL_SOURCE_|"},
        {"intel-cpu", "|"},
        {"arm", "|" FAST},
        {"qualcomm", "|" FAST},
        {"pocl", "|" FAST},
        {"oclgrind", "|" FAST},
    };
    check_table(rows, COUNT(rows), gromacs);
}

CASE(gromacs_defaults_yield_to_the_caller)
{
    assert_string_equal(gromacs((clkiln_request){.math = CLKILN_MATH_DEFAULT}), "_AMD_SOURCE_|");
    set_variable("GMX_OCL_DISABLE_FASTMATH", "1");
    clkiln *own = OPEN(.conventions = CLKILN_CONVENTIONS_GROMACS, .env_prefix = "FORK_");
    assert_string_equal(BUILD(own, .source = ANY_KERNEL).report->options, FAST);
    clkiln *kiln = OPEN(.conventions = CLKILN_CONVENTIONS_GROMACS);
    outcome built = BUILD(kiln, .source = KERNEL("WARP_SIZE_TEST"));
    assert_string_equal(built.report->options, "");
    assert_means(built, "32");
}

CASE(as_takes_another_devices_choices)
{
    static const char *const models[] = {"amd", "nvidia", "intel-gpu", "arm", "qualcomm", "apple"};
    for (size_t i = 0; i < COUNT(models); i++) {
        use_model(models[i]);
        clkiln_request request = {0};
        const char *own = format("%s %s %s", identity(request), choices(request), gromacs(request));
        use_model("pocl");
        request.as_device = format("%.*s-gpu", (int)strcspn(models[i], "-"), models[i]);
        assert_string_equal(
            format("%s %s %s", identity(request), choices(request), gromacs(request)), own);
    }
}

CASE(as_leaves_out_what_the_real_driver_lacks)
{
    use_model("pocl");
    assert_string_equal(clblast((clkiln_request){.as_device = "nvidia-gpu"}), "USE_INLINE_KEYWORD");
    set_variable("CLKILN_VERBOSE", "1");
    static test_log log;
    clkiln *kiln =
        OPEN(.conventions = CLKILN_CONVENTIONS_CLBLAST, .log = collect_log, .log_user = &log);
    outcome built = BUILD(kiln, .source = KERNEL("CLKILN_WARP_SIZE"), .as_device = "nvidia-gpu",
                          .precision = CLKILN_PRECISION_SINGLE);
    assert_means(built, "32");
    assert_lacks(compiled_options(built.program), "-cl-nv");
    assert_contains(notes_of(built), "SHUFFLING");
    assert_int_equal(journal_count("probe", ""), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(names_one_vendor_and_one_type),
        FAKE_TEST(makes_each_vendors_choices),
        FAKE_TEST(clblast_names_follow_the_device),
        FAKE_TEST(clblast_shuffles_depend_on_the_precision),
        FAKE_TEST(clblast_gets_precision_routine_and_version),
        FAKE_TEST(no_optimization_turns_inline_off),
        FAKE_TEST(gromacs_names_and_math_follow_the_device),
        FAKE_TEST(gromacs_defaults_yield_to_the_caller),
        FAKE_TEST(as_takes_another_devices_choices),
        FAKE_TEST(as_leaves_out_what_the_real_driver_lacks),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
