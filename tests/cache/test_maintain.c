/* clkiln_cache_maintain(). */
#include "cache/faults.h"
#include "cache/fixture.h"

#define DIGITS "0123456789abcdef0123456789abcdef"

static const clkiln_cache_action actions[] = {CLKILN_CACHE_STATS, CLKILN_CACHE_VERIFY,
                                              CLKILN_CACHE_TRIM, CLKILN_CACHE_CLEAR};

static void a_cache_that_does_not_exist_is_empty_and_is_not_made(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(actions); i++) {
        const clkiln_cache_stats stats = maintain(actions[i]);
        assert_string_equal(stats.directory, cache_directory());
        assert_int_equal(stats.size_cap, 1 << 30);
        assert_int_equal(stats.programs + stats.bytes + stats.removed_bytes, 0);
    }
    assert_false(file_exists(cache_directory()));
}

static void clearing_removes_all_that_was_counted(void **state)
{
    (void)state;
    run(numbered(1));
    run(CLKILN_REQUEST(.source = "int lanes = CLKILN_WARP_SIZE;"));
    set_variable("CLKILN_NO_CACHE", "1");
    const clkiln_cache_stats before = maintain(CLKILN_CACHE_STATS);
    assert_int_equal(before.programs, 2);
    const clkiln_cache_stats cleared = maintain(CLKILN_CACHE_CLEAR);
    assert_int_equal(cleared.removed_programs, 2);
    assert_int_equal(cleared.removed_bytes, before.bytes);
    assert_int_equal(cleared.programs + cleared.bytes, 0);
    assert_string_equal(list_tree(cache_directory()), "");
}

static void verifying_removes_the_damaged_alone(void **state)
{
    (void)state;
    run(numbered(1));
    const char *path = entry_path(run(numbered(2)).key);
    write_file(path, "");
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, 2);
    const clkiln_cache_stats stats = maintain(CLKILN_CACHE_VERIFY);
    assert_int_equal(stats.damaged, 1);
    assert_int_equal(stats.programs, 1);
    assert_false(file_exists(path));
    assert_hit(run(numbered(1)));
}

static void the_files_of_others_are_never_touched(void **state)
{
    (void)state;
    static const char *const foreign[] = {"thesis.tex",
                                          "notes.clkiln",
                                          DIGITS,
                                          DIGITS ".clkiln.bak",
                                          DIGITS "0.clkiln",
                                          DIGITS ".clkiln/inside",
                                          "sub/" DIGITS ".clkiln",
                                          "clkiln-work/partial-results",
                                          "clkiln-work/Cargo.lock",
                                          "clkiln-work/" DIGITS ".old.lock"};
    set_variable("CLKILN_CACHE_DIR", ".");
    for (size_t i = 0; i < COUNT(foreign); i++)
        write_file(foreign[i], "precious");
    const char *before = list_tree(".");
    set_variable("CLKILN_CACHE_SIZE", "2000");
    for (size_t i = 0; i < 8; i++)
        run(numbered(i));
    if (has_links())
        make_link(DIGITS ".clkiln-warp", "thesis.tex");
    make_hard_link(DIGITS ".clkiln-history", "thesis.tex");
    for (size_t i = 0; i < COUNT(actions); i++)
        maintain(actions[i]);
    assert_string_equal(list_tree("."), before);
    assert_string_equal(read_file("thesis.tex", NULL), "precious");
}

static void clearing_leaves_a_running_build_its_lock(void **state)
{
    (void)state;
    const clkiln_request *slow = marked("slow", "wait go");
    const test_process child = start_build(slow);
    WAIT_UNTIL(compiles_of("slow"));
    maintain(CLKILN_CACHE_CLEAR);
    assert_contains(leftovers(), ".lock");
    write_file("go", "");
    assert_int_equal(finish_child(child), CHILD_COMPILED);
    assert_hit(run(slow));
}

static void check_refusal(clkiln_cache_action action, clkiln_status status, const char *cause)
{
    clkiln *kiln = open_kiln(NULL);
    clkiln_error error;
    assert_int_equal(clkiln_cache_maintain(kiln, action, NULL, &error), status);
    assert_contains(error.message, cause);
    clkiln_close(kiln);
}

static void what_cannot_be_done_is_an_error(void **state)
{
    (void)state;
    run(numbered(1));
    check_refusal((clkiln_cache_action)4, CLKILN_ERROR_INPUT, "not a clkiln_cache_action");
    faults.unlink_error = KILN_DISK_IS_READ_ONLY;
    check_refusal(CLKILN_CACHE_CLEAR, CLKILN_ERROR_CACHE,
                  kiln_describe_trouble(KILN_DISK_IS_READ_ONLY).text);
    faults = (kiln_fault_plan){.is_another_user = true};
    check_refusal(CLKILN_CACHE_CLEAR, CLKILN_ERROR_CACHE, "another user");
    reset_faults();
    assert_hit(run(numbered(1)));
    unset_variable(kiln_cache_home_variable);
    unset_variable(kiln_home_variable);
    check_refusal(CLKILN_CACHE_STATS, CLKILN_ERROR_CACHE, "there is no place for the cache");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_cache_that_does_not_exist_is_empty_and_is_not_made),
        FAKE_TEST(clearing_removes_all_that_was_counted),
        FAKE_TEST(verifying_removes_the_damaged_alone),
        FAKE_TEST(the_files_of_others_are_never_touched),
        FAKE_TEST(clearing_leaves_a_running_build_its_lock),
        FAKE_TEST(what_cannot_be_done_is_an_error),
    };
    OFFER_ROLES(ROLE(build_in_child));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
