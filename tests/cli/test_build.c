/* `build` and `warm`: results, paths, and what wins over what. */
#include "harness.h"

static void json_has_the_promised_shape(void **state)
{
    (void)state;
    write_file("k/pme.cl", "#include \"consts.h\"\n" KERNEL("spread"));
    write_file("k/consts.h", "\n#pragma fake warning careful\n");
    json_t *run = CLKILN_JSON(0, "build", "--device=intel", "--root=k", "pme.cl");
    assert_true(json_real_value(at(run, "ms")) > 0);
    assert_at(run, "programs/0/name", "pme.cl");
    assert_at(run, "programs/0/ok", "true");
    assert_at(run, "programs/0/origin", "compiled");
    assert_at(run, "programs/0/kernels", "[\"spread\"]");
    assert_contains(text_at(run, "programs/0/log"), "careful");
    assert_at(run, "programs/0/diagnostics",
              format("[{\"file\":\"%s\",\"line\":2,\"column\":%d,\"severity\":\"warning\","
                     "\"message\":\"careful\"}]",
                     scratch_path("k/consts.h"), FAKE_COLUMN));
    assert_no_temporary_files();
}

static void warm_fills_the_cache_and_a_miss_says_why(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "pocl");
    write_file("a.cl", "#include \"consts.h\"\n" KERNEL("a"));
    write_file("consts.h", "#define N 1\n");
    expect(0, CLKILN("warm", "a.cl"));
    assert_at(CLKILN_JSON(0, "build", "a.cl"), "programs/0/origin", "cache");
    assert_at(CLKILN_JSON(0, "build", "--no-cache", "a.cl"), "programs/0/origin", "compiled");
    write_file("consts.h", "#define N 2\n");
    assert_contains(text_at(CLKILN_JSON(0, "build", "a.cl"), "programs/0/reason"), "consts.h");
}

static void oclgrind_gets_one_call_at_a_time(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "oclgrind");
    set_variable("FAKE_ICD_ON_LOAD", "sleep 50");
    write_file("a.cl", KERNEL("a"));
    write_file("m.json",
               "{\"programs\": [{\"file\": \"a.cl\", \"matrix\": {\"N\": [1, 2, 3, 4]}}]}");
    expect(0, CLKILN("warm", "--jobs=4", "--manifest=m.json"));
    json_t *run = CLKILN_JSON(0, "build", "--jobs=4", "--manifest=m.json");
    assert_string_equal(of_each_program(run, "origin"), "cache | cache | cache | cache");
}

static void warm_fails_when_it_cannot_store(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    write_file("file", "");
    assert_at(CLKILN_JSON(1, "warm", "--cache-dir=file/c", "a.cl"), "programs/0/ok", "false");
    assert_contains(expect(0, CLKILN("build", "--cache-dir=file/c", "a.cl")).err, "warning: ");
}

static void a_failure_leaves_the_other_programs_built(void **state)
{
    (void)state;
    write_file("slow.cl", "#pragma fake sleep 100\n" KERNEL("a"));
    write_file("wrong.cl", "#pragma fake error no\n");
    write_file("crash.cl", "#pragma fake crash\n");
    json_t *run = CLKILN_JSON(1, "build", "-j3", "slow.cl", "wrong.cl", "crash.cl");
    assert_string_equal(of_each_program(run, "name"), "slow.cl | wrong.cl | crash.cl");
    assert_string_equal(of_each_program(run, "status"),
                        "absent | CLKILN_ERROR_COMPILE | CLKILN_ERROR_CRASH");
    assert_at(CLKILN_JSON(1, "build", "crash.cl"), "programs/0/status", "CLKILN_ERROR_CRASH");
    run = CLKILN_JSON(2, "build", "wrong.cl", "missing.cl", "slow.cl");
    assert_string_equal(of_each_program(run, "ok"), "false | false | true");
}

static void bad_input_is_status_two(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "qualcomm");
    write_file("k/a.cl", KERNEL("a"));
    assert_contains(expect(2, CLKILN("build", "missing.cl")).out, "missing.cl");
    assert_contains(expect(2, CLKILN("build", "k")).out, "directory");
    assert_contains(expect(2, CLKILN("build", "--root=nowhere", "k/a.cl")).out, "nowhere");
    assert_contains(expect(2, CLKILN("build", "-D1X", "k/a.cl")).out, "1X");
    assert_contains(expect(2, CLKILN("build", "--as=toaster", "k/a.cl")).out, "amd-gpu");
    assert_contains(expect(2, CLKILN("build", "--precision=double", "k/a.cl")).out, "double");
}

static void a_kernel_that_cannot_be_created_fails_its_program(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    set_variable("FAKE_ICD_FAIL", "clCreateKernelsInProgram:0");
    assert_at(CLKILN_JSON(1, "build", "a.cl"), "programs/0/driver_error", "CL_OUT_OF_RESOURCES");
}

static void options_reach_the_compiler(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    json_t *run = CLKILN_JSON(0, "build", "a.cl", "-DA", "-D", "F(x)=x == 'a'", "-DE=", "-DG",
                              "-UG", "--options", "-DA=2 -w", "--options=-DB", "--math=fast",
                              "--precision=complex-single", "--c-version=1.2",
                              "--conventions=clblast", "--routine=GEMM");
    const char *const wanted[][2] = {{"A", "1"},           {"F(x)", "x == 'a'"},  {"E", ""},
                                     {"G", "absent"},      {"PRECISION", "3232"}, {"B", "1"},
                                     {"ROUTINE_GEMM", "1"}};
    for (size_t i = 0; i < COUNT(wanted); i++)
        assert_at(run, format("programs/0/defines/%s", wanted[i][0]), wanted[i][1]);
    const char *options = text_at(run, "programs/0/options");
    assert_contains(options, "-w");
    assert_contains(options, "-cl-fast-relaxed-math");
    assert_contains(options, "-cl-std=CL1.2");
}

static void werror_fails_a_warning_even_from_the_cache(void **state)
{
    (void)state;
    write_file("a.cl", "#pragma fake warning careful\n" KERNEL("a"));
    expect(0, CLKILN("warm", "a.cl"));
    assert_contains(expect(1, CLKILN("build", "--werror", "a.cl")).out, "careful");
}

static void as_builds_once_for_each_device(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "pocl");
    write_file("a.cl", KERNEL("a"));
    json_t *run = CLKILN_JSON(0, "build", "--as=amd-gpu,arm-gpu", "--as=intel-gpu", "a.cl");
    assert_string_equal(of_each_program(run, "name"),
                        "a.cl as amd-gpu | a.cl as arm-gpu | a.cl as intel-gpu");
    assert_string_equal(of_each_program(run, "defines/CLKILN_VENDOR_ARM"), "absent | 1 | absent");
}

static void typed_flags_beat_variables(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "amd,nvidia");
    write_file("a.cl", KERNEL("a"));
    set_variable("GMX_OCL_DEVICE", "0");
    set_variable("MY_JOBS", "many");
    set_variable("CLKILN_NO_CACHE", "0");
    json_t *run = CLKILN_JSON(0, "build", "--conventions=gromacs", "--device=1", "a.cl");
    assert_at(run, "programs/0/defines/CLKILN_VENDOR_NVIDIA", "1");
    assert_refused("MY_JOBS", "build", "--env-prefix=MY_", "a.cl");
    expect(0, CLKILN("build", "--env-prefix=MY_", "--jobs=1", "a.cl"));
    assert_at(CLKILN_JSON(0, "build", "--no-cache", "a.cl"), "programs/0/origin", "compiled");

    write_file("hang.cl", "#pragma fake hang\n");
    set_variable("CLKILN_TIMEOUT", "1000");
    run = CLKILN_JSON(1, "build", "--timeout=0.2", "hang.cl");
    assert_at(run, "programs/0/status", "CLKILN_ERROR_TIMEOUT");
}

static void typed_paths_mean_what_the_shell_user_means(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("here"));
    write_file("k/a.cl", KERNEL("in_root"));
    write_file("other/a.cl", KERNEL("overridden"));
    json_t *run = CLKILN_JSON(0, "build", "--root=k", "a.cl", "k/a.cl", "./a.cl");
    assert_string_equal(of_each_program(run, "kernels/0"), "in_root | in_root | here");
    assert_string_equal(text_at(run, "programs/0/key"), text_at(run, "programs/1/key"));

    write_file("k/b.cl", "#include <x.h>\n#include <y.h>\n");
    write_file("k/inside/x.h", KERNEL("x"));
    write_file("outside/y.h", KERNEL("y"));
    run = CLKILN_JSON(0, "build", "--root=k", "-Iinside", "-Ioutside", "b.cl");
    assert_at(run, "programs/0/kernels", "[\"x\",\"y\"]");

    set_variable("CLKILN_FILE_PATH", "other");
    assert_at(CLKILN_JSON(0, "build", "--root=k", "a.cl"), "programs/0/kernels/0", "overridden");
}

static void a_programs_time_leaves_out_the_queue(void **state)
{
    (void)state;
    write_file("slow.cl", "#pragma fake sleep 200\n");
    write_file("next.cl", "\n");
    json_t *run = CLKILN_JSON(0, "build", "-j1", "slow.cl", "next.cl");
    /* One thread slept within the whole, and not within the second program. */
    assert_true(json_number_value(at(run, "programs/1/ms")) + 200 <=
                json_number_value(at(run, "ms")));
}

static void the_warp_probe_is_isolated_too(void **state)
{
    (void)state;
    write_file("a.cl", "int warp = CLKILN_WARP_SIZE;\n");
    set_variable("FAKE_ICD_DEVICES", "amd-cdna");
    set_variable("FAKE_ICD_ON_COMPILE", "crash");
    assert_at(CLKILN_JSON(1, "build", "a.cl"), "programs/0/status", "CLKILN_ERROR_CRASH");
    set_variable("FAKE_ICD_ON_COMPILE", "hang");
    assert_at(CLKILN_JSON(1, "build", "--timeout=0.1", "a.cl"), "programs/0/status",
              "CLKILN_ERROR_TIMEOUT");
    unset_variable("FAKE_ICD_ON_COMPILE");
    assert_at(CLKILN_JSON(0, "build", "a.cl"), "programs/0/warp_size", "64");
}

static const char *why_unreachable(const char *path)
{
    assert_false(kiln_exists(path) || kiln_cause_is_absence());
    return format("%s", kiln_describe_cause().text);
}

static void a_file_out_of_reach_is_not_called_missing(void **state)
{
    (void)state;
    make_link("loop.cl", "loop.cl");
    assert_contains(expect(2, CLKILN("build", "loop.cl")).out, why_unreachable("loop.cl"));
}

static void a_file_out_of_reach_does_not_let_another_take_its_place(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("here"));
    write_file("k/m.json", "{\"programs\": [{\"file\": \"a.cl\"}]}");
    make_link("k/a.cl", "a.cl");
    assert_contains(expect(2, CLKILN("build", "--root=k", "a.cl")).out, why_unreachable("k/a.cl"));
    assert_contains(expect(2, CLKILN("build", "--manifest=k/m.json")).out,
                    why_unreachable("k/a.cl"));

    write_file("k/b.cl", KERNEL("in_root"));
    make_link("b.cl", "b.cl");
    assert_contains(expect(2, CLKILN("build", "--root=k", "./b.cl")).out, why_unreachable("b.cl"));
}

static void a_missing_file_points_to_root(void **state)
{
    (void)state;
    assert_contains(expect(2, CLKILN("build", "a.cl")).out, "--root DIR");
    assert_contains(text_at(CLKILN_JSON(2, "warm", "a.cl"), "programs/0/error"), "--root DIR");
    assert_contains(expect(2, CLKILN("embed", "a.cl", "-ot.c")).err, "--root DIR");
    assert_lacks(expect(2, CLKILN("build", scratch_path("a.cl"))).out, "--root");
    set_variable("CLKILN_FILE_PATH", ".");
    assert_lacks(expect(2, CLKILN("build", "a.cl")).out, "--root");
}

static void text_lists_the_caches_variables_only_when_verbose(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    set_variable("CLKILN_CACHE_DIR", "c");
    set_variable("CLKILN_JOBS", "1");
    set_variable("CLKILN_NOOPT", "1");
    const char *quiet =
        format("%s%s", CLKILN("build", "a.cl").out, CLKILN("info", "--device=0").out);
    assert_int_equal(count_occurrences(quiet, "CLKILN_NOOPT=1"), 2);
    assert_lacks(quiet, "CACHE_DIR");
    assert_lacks(quiet, "JOBS");
    assert_contains(text_at(CLKILN_JSON(0, "build", "a.cl"), "programs/0/overrides"), "CACHE_DIR");
    assert_contains(text_at(CLKILN_JSON(0, "info"), "devices/0/overrides"), "CACHE_DIR");
    set_variable("CLKILN_VERBOSE", "1");
    assert_contains(CLKILN("build", "a.cl").out, "CLKILN_CACHE_DIR=c\n");
    assert_contains(CLKILN("info").out, "CLKILN_CACHE_DIR=c\n");
}

static void opencl_c_3_1_reaches_the_library(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    write_file("m.json", "{\"c_version\": 3.1, \"programs\": [{\"file\": \"a.cl\"}]}");
    assert_contains(expect(2, CLKILN("build", "--c-version=3.1", "a.cl")).out, ", not 3.1");
    assert_contains(expect(2, CLKILN("build", "--manifest=m.json")).out, ", not 3.1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(json_has_the_promised_shape),
        TEST(warm_fills_the_cache_and_a_miss_says_why),
        TEST(oclgrind_gets_one_call_at_a_time),
        TEST(warm_fails_when_it_cannot_store),
        TEST(a_failure_leaves_the_other_programs_built),
        TEST(bad_input_is_status_two),
        TEST(a_kernel_that_cannot_be_created_fails_its_program),
        TEST(options_reach_the_compiler),
        TEST(werror_fails_a_warning_even_from_the_cache),
        TEST(as_builds_once_for_each_device),
        TEST(typed_flags_beat_variables),
        TEST(typed_paths_mean_what_the_shell_user_means),
        TEST(a_programs_time_leaves_out_the_queue),
        TEST(the_warp_probe_is_isolated_too),
        TEST(a_file_out_of_reach_is_not_called_missing),
        TEST(a_file_out_of_reach_does_not_let_another_take_its_place),
        TEST(a_missing_file_points_to_root),
        TEST(text_lists_the_caches_variables_only_when_verbose),
        TEST(opencl_c_3_1_reaches_the_library),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
