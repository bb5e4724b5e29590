/* Whatever changes the code is a miss, and the miss says what it was. */
#include "cache/fixture.h"

static const clkiln_request *const main_file = CLKILN_REQUEST(.file = "main.cl", .root = "k");

static void write_tree(void)
{
    write_file("k/main.cl", "#include \"outer.h\"\nkernel void k(global int *out) {}\n");
    write_file("k/outer.h", "#include \"sub/inner.h\"\n");
    write_file("k/sub/inner.h", "#define VALUE 1\n");
}

static void a_second_run_compiles_nothing_and_keeps_the_log(void **state)
{
    (void)state;
    const outcome first = assert_compiled(run(marked("k", "warning mind the gap")), "first build");
    const outcome second = assert_hit(run(marked("k", "warning mind the gap")));
    assert_int_equal(compiles_of(""), 1);
    assert_string_equal(second.text, first.text);
    assert_contains(second.log, "mind the gap");
    assert_string_equal(second.log, first.log);
    assert_string_equal(leftovers(), "");
}

static void an_edit_and_a_flag_each_rebuild(void **state)
{
    (void)state;
    write_tree();
    assert_compiled(run(main_file), "first build");
    write_file("k/main.cl", "#include \"outer.h\"\nkernel void edited(global int *out) {}\n");
    assert_contains(assert_compiled(run(main_file), "main.cl changed").text, "edited");
    set_variable("CLKILN_BUILD_OPTIONS", "-cl-mad-enable");
    assert_compiled(run(main_file), "the options changed");
    assert_contains(journal_last("compile", "edited").options, "-cl-mad-enable");
}

static void a_nested_edit_that_keeps_size_and_date_is_seen(void **state)
{
    (void)state;
    write_tree();
    clkiln *kiln = open_kiln(NULL);
    build_on(kiln, gpu, main_file);
    const struct timespec date = file_status("k/sub/inner.h").modified;
    write_file("k/sub/inner.h", "#define VALUE 2\n");
    set_modified("k/sub/inner.h", date);
    assert_contains(assert_compiled(build_on(kiln, gpu, main_file), "sub/inner.h changed").text,
                    "VALUE 2");
    write_file("k/sub/inner.h", "#define VALUE 1\n");
    assert_contains(assert_hit(build_on(kiln, gpu, main_file)).text, "VALUE 1");
    clkiln_close(kiln);
}

static const char *token_in(const char *text)
{
    const char *token = strstr(text, "clkiln_key_");
    assert_non_null(token);
    return format("%.*s", (int)strcspn(token, ";"), token);
}

/* A driver's cache may look at the main source alone, so that has to change with any header. */
static void no_cache_of_a_driver_can_answer_with_an_old_header(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_CPP", "1");
    const test_device nvidia = open_fake_device("nvidia");
    write_tree();
    write_file("k/outer.h", "#include \"sub/inner.h\"\nconstant int value = VALUE;\n");
    const outcome first = run_on(nvidia, main_file);
    write_file("k/sub/inner.h", "#define VALUE 2\n");
    const outcome edited = run_on(nvidia, main_file);
    assert_contains(edited.text, "value = 2");
    assert_string_not_equal(token_in(edited.text), token_in(first.text));
    /* Nor may NVIDIA's answer for the same program, as it would give no log. */
    assert_string_not_equal(token_in(run_on(nvidia, with_flags(main_file, CLKILN_NO_CACHE)).text),
                            token_in(edited.text));
    const outcome on_amd = run(main_file);
    assert_string_equal(token_in(on_amd.text), format("clkiln_key_%s", on_amd.key));
    remove_file("k/sub/inner.h");
    const outcome deleted = run_on(nvidia, main_file);
    assert_int_equal(deleted.error.status, CLKILN_ERROR_COMPILE);
    assert_contains(deleted.log, "inner.h");
    close_device(nvidia);
}

static void another_driver_version_is_never_offered_the_old_entry(void **state)
{
    (void)state;
    run(numbered(1));
    set_variable("FAKE_ICD_VERSION", "9999.0");
    assert_compiled(run(numbered(1)), "the driver version changed");
    assert_int_equal(journal_count("load", ""), 0);
    unset_variable("FAKE_ICD_VERSION");
    assert_hit(run(numbered(1)));
}

static void a_device_or_a_variable_of_the_driver_is_named(void **state)
{
    (void)state;
    run(numbered(1));
    const test_device other = open_fake_device("amd-cdna");
    assert_compiled(run_on(other, numbered(1)), "the device changed");
    set_variable("AMD_OCL_BUILD_OPTIONS_APPEND", "-O1");
    assert_compiled(run_on(other, numbered(1)), "AMD_OCL_BUILD_OPTIONS_APPEND is new");
    set_variable("AMD_OCL_BUILD_OPTIONS_APPEND", "-O2");
    assert_compiled(run_on(other, numbered(1)), "AMD_OCL_BUILD_OPTIONS_APPEND changed");
    close_device(other);
    const test_device unlike = open_fake_device("nvidia");
    assert_contains(run_on(unlike, numbered(1)).reason, "the device changed, the platform changed");
    close_device(unlike);
}

static void an_include_that_leads_to_another_of_the_same_files_is_named(void **state)
{
    (void)state;
    write_file("k/main.cl", "#include \"a/x.h\"\n#include \"b/x.h\"\n#include <x.h>\n");
    write_file("k/a/x.h", "int a;\n");
    write_file("k/b/x.h", "int b;\n");
    set_variable("CLKILN_BUILD_OPTIONS", "-Ia -Ib");
    run(main_file);
    set_variable("CLKILN_BUILD_OPTIONS", "-Ib -Ia");
    assert_compiled(run(main_file), "what an include leads to changed");
}

static void defines_are_named(void **state)
{
    (void)state;
    static const char *const steps[][2] = {
        {"-DA=1", "first build"},
        {"-DA=2", "define A changed"},
        {"-DA=2 -DB", "define B is new"},
        {"-DB", "define A is gone"},
        {"-DB -DC -DD -DE -DF -DG",
         "define C is new, define D is new, define E is new, and 2 more"},
    };
    for (size_t i = 0; i < COUNT(steps); i++)
        assert_compiled(run(CLKILN_REQUEST(.source = "int x;", .options = steps[i][0])),
                        steps[i][1]);
}

static void a_header_that_shadows_another_is_named(void **state)
{
    (void)state;
    write_file("k/main.cl", "#include \"value.h\"\n");
    write_file("k/far/value.h", "#define FAR\n");
    set_variable("CLKILN_BUILD_OPTIONS", "-Ifar");
    run(main_file);
    write_file("k/value.h", "#define NEAR\n");
    const outcome built = assert_compiled(run(main_file), "value.h is new, far/value.h is gone");
    assert_contains(built.text, "NEAR");
}

static void a_removed_entry_and_a_cache_that_is_off_are_named(void **state)
{
    (void)state;
    remove_file(entry_path(run(numbered(1)).key));
    assert_compiled(run(numbered(1)), "its entry was removed, or could not be stored");
    const char *before = list_tree(cache_directory());
    assert_compiled(run(with_flags(numbered(1), CLKILN_NO_CACHE)), "the cache is off");
    set_variable("CLKILN_NO_CACHE", "1");
    assert_compiled(run(numbered(1)), "the cache is off");
    assert_compiled(run(numbered(2)), "the cache is off");
    assert_string_equal(list_tree(cache_directory()), before);
}

static void what_cannot_be_pinned_is_compiled_each_time(void **state)
{
    (void)state;
    set_variable("AMD_OCL_BUILD_OPTIONS_APPEND", "-I/somewhere");
    clkiln *kiln = open_kiln(NULL);
    for (int i = 0; i < 2; i++)
        assert_compiled(
            build_on(kiln, gpu, numbered(1)),
            "unpinned: AMD_OCL_BUILD_OPTIONS_APPEND names an include file or directory");
    clkiln_close(kiln);
    assert_int_equal(compiles_of("p001"), 2);
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, 0);
}

static void a_failure_is_not_stored(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_ON_COMPILE", "fail");
    assert_int_equal(run(numbered(1)).error.status, CLKILN_ERROR_COMPILE);
    unset_variable("FAKE_ICD_ON_COMPILE");
    assert_compiled(run(numbered(1)), "first build");
}

static void warming_improves_an_entry_that_a_build_left(void **state)
{
    (void)state;
    const test_device nvidia = open_fake_device("nvidia");
    const clkiln_request *warm = with_flags(numbered(1), CLKILN_WARM);
    run_on(nvidia, numbered(1));
    assert_compiled(run_on(nvidia, warm), "its entry was not warmed yet");
    assert_hit(run_on(nvidia, warm));
    close_device(nvidia);
}

/* The system's headers are in no key, so what was made with one must not be kept. */
static void a_header_that_only_the_compiler_finds_is_used_but_not_cached(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_CPP", "1");
    set_variable("C_INCLUDE_PATH", scratch_path("system"));
    static const char *const sources[] = {
        "#include <vendor.h>\n", "#define NAME <vendor.h>\n#include NAME\n",
        "#if __has_include(<vendor.h>)\n#include <vendor.h>\n#endif\n"};
    for (size_t i = 0; i < 2 * COUNT(sources); i++) {
        write_file("system/vendor.h", format("int release_%zu;\n", i));
        const outcome built = run(CLKILN_REQUEST(.source = sources[i / 2]));
        assert_compiled(built, "unpinned: the compiler found an included file that clkiln did not");
        assert_contains(built.text, format("int release_%zu;", i));
    }
    const clkiln_request *dead = CLKILN_REQUEST(.source = "#if 0\n#include <vendor.h>\n#endif\n");
    assert_compiled(run(dead), "first build");
    assert_hit(run(dead));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_second_run_compiles_nothing_and_keeps_the_log),
        FAKE_TEST(an_edit_and_a_flag_each_rebuild),
        FAKE_TEST(a_nested_edit_that_keeps_size_and_date_is_seen),
        FAKE_TEST(no_cache_of_a_driver_can_answer_with_an_old_header),
        FAKE_TEST(another_driver_version_is_never_offered_the_old_entry),
        FAKE_TEST(a_device_or_a_variable_of_the_driver_is_named),
        FAKE_TEST(an_include_that_leads_to_another_of_the_same_files_is_named),
        FAKE_TEST(defines_are_named),
        FAKE_TEST(a_header_that_shadows_another_is_named),
        FAKE_TEST(a_removed_entry_and_a_cache_that_is_off_are_named),
        FAKE_TEST(what_cannot_be_pinned_is_compiled_each_time),
        FAKE_TEST(a_failure_is_not_stored),
        FAKE_TEST(warming_improves_an_entry_that_a_build_left),
        FAKE_TEST(a_header_that_only_the_compiler_finds_is_used_but_not_cached),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
