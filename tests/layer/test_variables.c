/* The CLKILN_ variables act on a program that knows nothing of them. */
#include "layer/served.h"

#define OPTIONS "-cl-fast-relaxed-math -DA=1"
#define SOURCE ("#pragma fake warning mind this\n" KERNEL("k"))

static int setup(void **state)
{
    const int failure = scratch_setup(state);
    setenv("FAKE_ICD_DEVICES", "nvidia", 1);
    setenv("CLKILN_CACHE_DIR", scratch_path("store"), 1);
    return failure;
}
#define VARIABLE_TEST(function) cmocka_unit_test_setup_teardown(function, setup, scratch_teardown)

/* Returns what was printed on standard error. */
static const char *build(const char *origin)
{
    start_journal();
    const test_process ran = run_served(NULL, WORDS("given_source", SOURCE, OPTIONS, "k"));
    assert_contains(ran.out, "create kernel k: 0\n");
    assert_string_equal(of_each_program(latest_report(), "origin"), origin);
    return ran.err;
}

static void changed_options_reach_the_driver_and_the_key(void **state)
{
    (void)state;
    static const struct {
        const char *name, *value, *options;
    } changes[] = {{"CLKILN_NOOPT", "0", OPTIONS},
                   {"CLKILN_NOOPT", "1", OPTIONS " -cl-opt-disable"},
                   {"CLKILN_BUILD_OPTIONS", "-DB='x'", OPTIONS " -DB='x'"},
                   {"CLKILN_DISABLE_FASTMATH", "1", " -DA=1"},
                   {"CLKILN_VERBOSE", "1", OPTIONS " -cl-nv-verbose"}};
    for (size_t i = 0; i < COUNT(changes); i++) {
        setenv(changes[i].name, changes[i].value, 1);
        build("compiled");
        assert_string_equal(journal_last("compile", "").options, changes[i].options);
        build("cache");
        assert_string_equal(journal_last("load", "").options, changes[i].options);
        unsetenv(changes[i].name);
    }
}

static void debug_builds_from_source(void **state)
{
    (void)state;
    build("compiled");
    setenv("CLKILN_DEBUG", "1", 1);
    for (int round = 0; round < 2; round++) {
        build("driver");
        assert_string_equal(journal_last("compile", "").options, OPTIONS " -nv-line-info");
    }
}

static void logs_are_shown_only_when_asked_for(void **state)
{
    (void)state;
    assert_string_equal(build("compiled"), "");
    assert_string_equal(build("cache"), "");
    setenv("CLKILN_DUMP_LOG", "1", 1);
    assert_contains(build("cache"), "mind this");
    unsetenv("CLKILN_DUMP_LOG");
    setenv("CLKILN_VERBOSE", "1", 1);
    assert_contains(build("compiled"), "compiled in");
    const char *told = build("cache");
    assert_contains(told, "from the cache");
    assert_contains(told, "mind this");
}

static void files_are_dumped_on_a_miss_and_on_a_hit(void **state)
{
    (void)state;
    setenv("CLKILN_DUMP_INTERM_FILES", "1", 1);
    const char *const origins[] = {"compiled", "cache"};
    for (size_t i = 0; i < COUNT(origins); i++) {
        make_directory(origins[i]);
        setenv("CLKILN_DUMP_DIR", origins[i], 1);
        assert_contains(build(origins[i]), "dumped to");
        const char *const parts[][2] = {{"cl", SOURCE},
                                        {"options", OPTIONS},
                                        {"log", "mind this"},
                                        {"[pb][ti][xn]", "void k("}};
        for (size_t j = 0; j < COUNT(parts); j++)
            assert_contains(
                RUN("sh", "-c", format("cat %s/*.%s | tr -d '\\0'", origins[i], parts[j][0])).out,
                parts[j][1]);
    }
}

static void no_cache_neither_reads_nor_writes(void **state)
{
    (void)state;
    setenv("CLKILN_NO_CACHE", "1", 1);
    build("compiled");
    assert_false(file_exists("store"));
    unsetenv("CLKILN_NO_CACHE");
    build("compiled");
    setenv("CLKILN_NO_CACHE", "1", 1);
    build("compiled");
}

static void a_site_cache_is_read_and_left_as_it_is(void **state)
{
    (void)state;
    build("compiled");
    const char *before = list_tree("store");
    setenv("CLKILN_CACHE_PATH", "store", 1);
    setenv("CLKILN_CACHE_DIR", "own", 1);
    build("cache");
    assert_string_equal(list_tree("store"), before);
}

/* A short run on PoCL ends before its program is stored. */
static void warm_stores_a_costly_binary(void **state)
{
    (void)state;
    setenv("FAKE_ICD_DEVICES", "pocl", 1);
    setenv("CLKILN_JOBS", "0", 1);
    build("compiled");
    build("compiled");
    unsetenv("CLKILN_JOBS");
    setenv("CLKILN_WARM", "1", 1);
    assert_string_equal(build("compiled"), "");
    /* Workers compile it twice more: for the plain binary, and to take in what was launched. */
    assert_int_equal(journal_count("compile", ""), 3);
    unsetenv("CLKILN_WARM");
    build("cache");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        VARIABLE_TEST(changed_options_reach_the_driver_and_the_key),
        VARIABLE_TEST(debug_builds_from_source),
        VARIABLE_TEST(logs_are_shown_only_when_asked_for),
        VARIABLE_TEST(files_are_dumped_on_a_miss_and_on_a_hit),
        VARIABLE_TEST(no_cache_neither_reads_nor_writes),
        VARIABLE_TEST(a_site_cache_is_read_and_left_as_it_is),
        VARIABLE_TEST(warm_stores_a_costly_binary),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
