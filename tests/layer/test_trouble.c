/* Trouble never breaks the application: it prints what it would alone. */
#include "layer/served.h"

#include <glob.h>

#define BUILDING(source, options) WORDS("given_source", (source), options, "k")
#define PLAIN BUILDING("#pragma fake warning mind this\n" KERNEL("k"), "-DA=1")

static int setup(void **state)
{
    const int failure = scratch_setup(state);
    setenv("FAKE_ICD_DEVICES", "amd", 1);
    setenv("CLKILN_CACHE_DIR", scratch_path("store"), 1);
    return failure;
}
#define TROUBLE_TEST(function) cmocka_unit_test_setup_teardown(function, setup, scratch_teardown)

/* Returns what was printed on standard error. The journal has this run's events only. */
static const char *check(const char *const *words, const char *origin, const char *reason)
{
    const char *alone = run_alone(words).out;
    start_journal();
    const test_process served = run_served(NULL, words);
    assert_same_transcript("the run", alone, served.out);
    assert_string_equal(of_each_program(latest_report(), "origin"), origin);
    assert_contains(of_each_program(latest_report(), "reason"), reason);
    assert_int_equal(journal_count("compile", ""), strcmp(origin, "cache") != 0);
    return served.err;
}

static const char *only_entry(void)
{
    glob_t found;
    assert_int_equal(glob("store/*.clkiln", 0, NULL, &found), 0);
    const char *entry = NULL;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size = 0;
        const char *bytes = read_file(found.gl_pathv[i], &size);
        if (memmem(bytes, size, "mind this", strlen("mind this")))
            entry = format("%s", found.gl_pathv[i]);
    }
    globfree(&found);
    assert_non_null(entry);
    return entry;
}

/* The fake driver aborts if it is given a damaged binary. */
static void a_damaged_entry_is_replaced(void **state)
{
    (void)state;
    check(PLAIN, "compiled", "");
    size_t size = 0;
    const char *entry = only_entry();
    char *bytes = read_file(entry, &size);
    bytes[size / 2] ^= 1;
    const size_t sizes[] = {size, size / 2, 0};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        write_bytes(entry, bytes, sizes[i]);
        assert_string_equal(check(PLAIN, "compiled", "damaged"), "");
        check(PLAIN, "cache", "");
    }
}

static void an_entry_that_the_driver_refuses_is_built_from_source(void **state)
{
    (void)state;
    check(PLAIN, "compiled", "");
    setenv("FAKE_ICD_ON_LOAD", "fail", 1);
    assert_string_equal(check(PLAIN, "compiled", "refused"), "");
    unsetenv("FAKE_ICD_ON_LOAD");
    setenv("FAKE_ICD_FAIL", "clCreateProgramWithBinary:0", 1);
    assert_string_equal(check(PLAIN, "compiled", "could not be loaded"), "");
    unsetenv("FAKE_ICD_FAIL");
    check(PLAIN, "cache", "");
}

/* The program itself makes none of these calls. */
static void the_layers_own_calls_may_fail(void **state)
{
    (void)state;
    const char *const calls[] = {"clGetProgramInfo", "clCreateKernelsInProgram"};
    const char *alone = run_alone(PLAIN).out;
    for (size_t i = 0; i < COUNT(calls); i++) {
        for (int count = 0; count < 10; count++) {
            remove_tree(scratch_path("store"));
            setenv("FAKE_ICD_FAIL", format("%s:%d", calls[i], count), 1);
            assert_same_transcript("a miss", alone, run_served(NULL, PLAIN).out);
            assert_same_transcript("the next run", alone, run_served(NULL, PLAIN).out);
            unsetenv("FAKE_ICD_FAIL");
            assert_same_transcript("a run without faults", alone, run_served(NULL, PLAIN).out);
        }
    }
}

/* A path through a file is closed to root too. */
static void an_unwritable_cache_is_named_only_when_asked(void **state)
{
    (void)state;
    write_file("file", "");
    setenv("CLKILN_CACHE_DIR", scratch_path("file/store"), 1);
    assert_string_equal(check(PLAIN, "compiled", ""), "");
    setenv("CLKILN_VERBOSE", "1", 1);
    assert_contains(check(PLAIN, "compiled", ""), "file/store");
}

static void use_lone_layer(void)
{
    make_directory("lone");
    expect(0, RUN("cp", LAYER_LIBRARY, "lone"));
    const char *layer = scratch_path("lone/libclkiln-layer.so");
    setenv("OPENCL_LAYERS", layer, 1);
    setenv("OCL_ICD_FILENAMES", layer, 1);
    start_journal();
}

/* On PoCL it is a worker that stores a program. Only warming can do without one. */
static void a_missing_worker_costs_only_speed(void **state)
{
    (void)state;
    setenv("FAKE_ICD_DEVICES", "pocl", 1);
    const char *alone = run_alone(PLAIN).out;
    use_lone_layer();
    assert_same_transcript("a miss", alone, run_alone(PLAIN).out);
    setenv("CLKILN_WARM", "1", 1);
    assert_same_transcript("warming", alone, run_alone(PLAIN).out);
    unsetenv("CLKILN_WARM");
    start_journal();
    assert_same_transcript("a hit", alone, run_alone(PLAIN).out);
    assert_int_equal(journal_count("compile", ""), 0);
}

static void a_crash_in_making_a_costly_binary_spares_the_application(void **state)
{
    (void)state;
    setenv("FAKE_ICD_DEVICES", "pocl", 1);
    setenv("FAKE_ICD_ON_BINARY", "crash", 1);
    const char *alone = run_alone(PLAIN).out;
    const test_process warming = run_served("--warm", PLAIN);
    assert_same_transcript("warming", alone, warming.out);
    assert_contains(warming.err, "not stored");
    setenv("CLKILN_DUMP_DIR", scratch_path("dumps"), 1);
    assert_same_transcript("dumping", alone, run_served(NULL, PLAIN).out);
}

static void a_fetched_binary_is_stored_without_a_worker(void **state)
{
    (void)state;
    setenv("FAKE_ICD_DEVICES", "pocl", 1);
    setenv("CLKILN_JOBS", "0", 1);
    for (int round = 0; round < 2; round++) {
        check(PLAIN, "compiled", "");
        assert_int_equal(journal_count("binary", ""), 0);
    }
    check(WORDS("binaries"), "compiled", "");
    check(WORDS("binaries"), "cache", "");
}

static void a_bad_variable_leaves_all_to_the_driver(void **state)
{
    (void)state;
    const char *alone = run_alone(WORDS("callbacks")).out;
    use_lone_layer();
    setenv("CLKILN_CACHE_SIZE", "plenty", 1);
    const test_process served = run_alone(WORDS("callbacks"));
    assert_same_transcript("the run", alone, served.out);
    assert_int_equal(count_occurrences(served.err, "CLKILN_CACHE_SIZE"), 1);
    assert_int_equal(journal_count("load", ""), 0);
    assert_false(file_exists("store"));
}

static void what_cannot_be_cached_goes_to_the_driver(void **state)
{
    (void)state;
    for (int round = 0; round < 2; round++) {
        check(BUILDING("constant char t[] = __TIME__;\n" KERNEL("k"), ""), "driver", "__TIME__");
        check(BUILDING("#define TEXT(x) #x\n#define NAME(x) TEXT(x)\n#include "
                       "NAME(__OPENCL_VERSION__)\n" KERNEL("k"),
                       ""),
              "driver", "unpinned");
        assert_string_equal(check(BUILDING(KERNEL("k"), "-g"), "driver", "debug"), "");
    }
}

static void a_program_that_links_the_library_is_cached_once(void **state)
{
    (void)state;
    const char *const origins[] = {"compiled", "cache"};
    for (size_t i = 0; i < COUNT(origins); i++) {
        const test_process ran =
            expect(0, CLKILN("run", "--report=report.json", APPLICATION, "plain"));
        assert_string_equal(ran.out, format("%s ", origins[i]));
        assert_string_equal(of_each_program(latest_report(), "name"), "plain");
        assert_string_equal(of_each_program(CLKILN_JSON(0, "cache", "list"), "name"), "plain");
    }
}

/* There a binary is loaded with other options than those of its source. */
static void the_options_are_the_programs_own_on_rocm(void **state)
{
    (void)state;
    const char *alone = run_alone(WORDS("callbacks")).out;
    assert_contains(alone, "CL_PROGRAM_BUILD_OPTIONS: 0   -D VALUE=4   -w \\0");
    start_journal();
    assert_same_transcript("the run", alone, run_served(NULL, WORDS("callbacks")).out);
    assert_true(journal_count("load", "VALUE") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TROUBLE_TEST(a_damaged_entry_is_replaced),
        TROUBLE_TEST(an_entry_that_the_driver_refuses_is_built_from_source),
        TROUBLE_TEST(the_layers_own_calls_may_fail),
        TROUBLE_TEST(an_unwritable_cache_is_named_only_when_asked),
        TROUBLE_TEST(a_missing_worker_costs_only_speed),
        TROUBLE_TEST(a_crash_in_making_a_costly_binary_spares_the_application),
        TROUBLE_TEST(a_fetched_binary_is_stored_without_a_worker),
        TROUBLE_TEST(a_bad_variable_leaves_all_to_the_driver),
        TROUBLE_TEST(what_cannot_be_cached_goes_to_the_driver),
        TROUBLE_TEST(a_program_that_links_the_library_is_cached_once),
        TROUBLE_TEST(the_options_are_the_programs_own_on_rocm),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
