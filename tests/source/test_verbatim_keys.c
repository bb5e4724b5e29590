/* What the key of a verbatim build covers, and when its entry is stored. */
#include "opencl/fixture.h"
#include "source/editor.h"

#define V_FROM(header) "#include " header "\n" KERNEL("V")
#define VERBATIM(...) TRY(PLAIN, .flags = CLKILN_VERBATIM, __VA_ARGS__)

static const char *text_to_driver(const char *source, const char *options)
{
    const test_device device = current_device();
    cl_program program = clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
    const bool is_built = clBuildProgram(program, 0, NULL, options, NULL, NULL) == CL_SUCCESS;
    const char *text = is_built ? compiled_text(program) : "it fails";
    clReleaseProgram(program);
    return text;
}

static const char *random_header(test_random *random, size_t level)
{
    static const char *const forms[] = {"#include \"h%zu.h\"\n", "#include <h%zu.h>\n",
                                        "#include \"../b/h%zu.h\"\n", "#include NAME(h%zu.h)\n",
                                        "#if __has_include(<h%zu.h>)\nint found;\n#endif\n"};
    const char *include = format(forms[random_below(random, COUNT(forms))], level + 1);
    return format("int v%zu = %zu;\n%s", level, random_below(random, 2), level < 2 ? include : "");
}

CASE(no_sequence_of_edits_gives_a_stale_program)
{
    enum { STEPS = ON_WINDOWS ? 100 : 250 };
    static const char *const folders[] = {".", "../a", "../b"};
    const char *source = "#include \"h0.h\"\n" ANY_KERNEL;
    const char *options = format("-I../a -I %s -DNAME(x)=#x", scratch_path("b"));
    make_directory("run");
    enter_directory("run");
    test_random random = {11};
    size_t hits = 0;
    size_t misses = 0;
    for (size_t step = 0; step < STEPS; step++) {
        const size_t level = random_below(&random, 3);
        const char *path = format("%s/h%zu.h", folders[random_below(&random, 3)], level);
        if (random_below(&random, 2))
            write_file(path, random_header(&random, level));
        else
            kiln_remove_path(path);
        const outcome built = VERBATIM(.source = source, .options = options);
        assert_string_equal(built.program ? compiled_text(built.program) : "it fails",
                            text_to_driver(source, options));
        *(built.report->origin == CLKILN_ORIGIN_CACHE ? &hits : &misses) += built.program != NULL;
    }
    assert_true(hits > STEPS * 2 / 25 && misses > STEPS * 2 / 25);
}

CASE(the_key_is_pinned_and_ignores_where_the_process_runs)
{
    const char *key = ON_WINDOWS ? NULL : "1112b7ac91cee5af8066baf06698b287";
    for (int i = 0; i < 2; i++) {
        write_file("there/inc/v.h", "#define V 1\n");
        enter_directory("there");
        const outcome built = VERBATIM(.source = V_FROM("<v.h>"), .options = "-Iinc -DA=1");
        key = key ? key : built.report->key;
        assert_string_equal(built.report->key, key);
        assert_origin(built, i ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
    }
}

CASE(a_header_that_names_itself_ties_the_key_to_the_directory)
{
    const char *keys[2];
    for (size_t i = 0; i < COUNT(keys); i++) {
        write_file("there/v.h", "#define V sizeof(__FILE__)\n");
        enter_directory("there");
        keys[i] = VERBATIM(.source = V_FROM("\"v.h\"")).report->key;
    }
    assert_string_not_equal(keys[0], keys[1]);
}

CASE(the_directories_that_clang_adds_are_covered)
{
    set_variable("CPATH", PATH_LIST("/nowhere", scratch_path("site")));
    for (int value = 1; value <= 2; value++) {
        write_file("site/v.h", format("#define V %d\n", value));
        const outcome built = VERBATIM(.source = V_FROM("<v.h>"));
        assert_means(built, format("%d", value));
        assert_int_equal(built.report->file_count, 1);
    }
}

CASE(the_systems_headers_in_a_dead_branch_do_not_stop_caching)
{
    const char *source = "#if 0\n#include <stdio.h>\n#include <stdint.h>\n#include <math.h>\n"
                         "#include <assert.h>\n#include <stdlib.h>\n#endif\n" ANY_KERNEL;
    assert_string_equal(VERBATIM(.source = source).report->reason, "first build");
    assert_origin(VERBATIM(.source = source), CLKILN_ORIGIN_CACHE);
}

CASE(nothing_is_stored_if_a_file_changed_during_the_build)
{
    edit edits[] = {{.path = "inc/v.h", .texts = {"#define V 2\n"}},
                    {.path = "inc/v.h", .texts = {"#define V 2\n", "#define V 1\n"}},
                    {.path = "v.h", .texts = {"#define V 2\n"}}};
    for (size_t i = 0; i < COUNT(edits); i++) {
        write_file("inc/v.h", "#define V 1\n");
        start_edit(&edits[i]);
        const outcome built = TRY(PLAIN, .source = V_FROM("<v.h>"), .options = "-Iinc",
                                  .flags = CLKILN_VERBATIM | CLKILN_WARM);
        finish_edit(&edits[i]);
        assert_refused(built, CLKILN_ERROR_CACHE, "v.h changed during the build");
        assert_lacks(list_tree(cache_home()), ".clkiln\n");
    }
}

CASE(what_cannot_be_known_is_not_cached)
{
    static const char *const rows[][3] = {
        {KERNEL("sizeof __TIME__"), "", "__TIME__"},
        {KERNEL("sizeof NOW"), "-DNOW=__DATE__", "__DATE__"},
        {"#if 0\n#include X(__VENDOR)\n#endif\n" ANY_KERNEL, "-DX(x)=S(x) -DS(x)=#x", "anything"},
        {ANY_KERNEL, "-g", "debug info"},
    };
    for (size_t i = 0; i < 2 * COUNT(rows); i++) {
        const char *const *row = rows[i / 2];
        const outcome built = VERBATIM(.source = row[0], .options = row[1]);
        assert_origin(built, CLKILN_ORIGIN_COMPILED);
        assert_contains(built.report->reason, row[2]);
    }
    static const char *const options[] = {
        "-isystem",       "-c-isystem",         "-cxx-isystem", "-resource-dir",
        "-chain-include", "-working-directory", "-remap-file",  "-F"};
    for (size_t i = 0; i < COUNT(options); i++)
        assert_contains(
            VERBATIM(.source = ANY_KERNEL, .options = format("%s x", options[i])).report->reason,
            format("the option %s can name", options[i]));
}

CASE(what_a_drivers_own_cache_could_hide_is_not_cached)
{
    static const char *const rows[][5] = {
        {"rusticl", V_FROM("\"v.h\""), "", V_FROM("\"v.h\""), "-I."},
        {"intel-gpu", "# include \"v.h\"\n" KERNEL("V"), "-I.", V_FROM("\"v.h\""), ""},
    };
    write_file("v.h", "#define V 1\n");
    for (size_t i = 0; i < COUNT(rows); i++) {
        use_model(rows[i][0]);
        assert_contains(VERBATIM(.source = rows[i][1], .options = rows[i][2]).report->reason,
                        "own cache");
        VERBATIM(.source = rows[i][3], .options = rows[i][4]);
        assert_origin(VERBATIM(.source = rows[i][3], .options = rows[i][4]), CLKILN_ORIGIN_CACHE);
    }
}

CASE(bad_requests_are_refused)
{
    assert_refused(VERBATIM(.file = "a.cl"), CLKILN_ERROR_INPUT, "needs `source`");
    assert_refused(VERBATIM(.source = ANY_KERNEL, .root = "/"), CLKILN_ERROR_INPUT, "`files`");
    assert_refused(VERBATIM(.source = ANY_KERNEL, .math = CLKILN_MATH_FAST), CLKILN_ERROR_INPUT,
                   "only its source and options");
    assert_refused(VERBATIM(.source = ANY_KERNEL, FILES({.name = "a.h", .same_as = "b.h"})),
                   CLKILN_ERROR_INPUT, "not an earlier file");
    assert_refused(VERBATIM(.source = V_FROM("\"../../v.h\""), .root = "/gone",
                            FILES({.name = "../../v.h", .text = "#define V 1\n"})),
                   CLKILN_ERROR_INPUT, "above the root");
}

CASE(a_recording_that_needs_a_worker_says_so)
{
    set_variable("CLKILN_JOBS", "0");
    assert_refused(VERBATIM(.source = V_FROM("\"v.h\""), .root = "/gone",
                            FILES({.name = "v.h", .text = "#define V 1\n"})),
                   CLKILN_ERROR_SYSTEM, "CLKILN_JOBS");
    write_file("v.h", "#define V 1\n");
    assert_means(VERBATIM(.source = V_FROM("\"v.h\""), .root = "/gone",
                          FILES({.name = "v.h", .text = "#define V 1\n"})),
                 "1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(no_sequence_of_edits_gives_a_stale_program),
        FAKE_TEST(the_key_is_pinned_and_ignores_where_the_process_runs),
        FAKE_TEST(a_header_that_names_itself_ties_the_key_to_the_directory),
        FAKE_TEST(the_directories_that_clang_adds_are_covered),
        FAKE_TEST(the_systems_headers_in_a_dead_branch_do_not_stop_caching),
        FAKE_TEST(nothing_is_stored_if_a_file_changed_during_the_build),
        FAKE_TEST(what_cannot_be_known_is_not_cached),
        FAKE_TEST(what_a_drivers_own_cache_could_hide_is_not_cached),
        FAKE_TEST(bad_requests_are_refused),
        FAKE_TEST(a_recording_that_needs_a_worker_says_so),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
