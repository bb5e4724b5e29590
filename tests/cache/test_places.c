/* Where the cache is, who may write there, and building when the place is no good. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include "os/directory.h"

static void the_directory_is_private_and_where_it_should_be(void **state)
{
    (void)state;
    set_access(cache_home(), KILN_ACCESS_OTHERS_WRITE);
    assert_false(kiln_is_private(cache_home()));
    check_place(NULL, cache_directory());
    check_place(CLKILN_OPTIONS(.cache_dir = "a/é b"), "a/é b");
    set_variable("CLKILN_CACHE_DIR", "from the variable");
    check_place(CLKILN_OPTIONS(.cache_dir = "a/é b"), "from the variable");
    assert_hit(run(numbered(1)));
}

static void check_whole_life(const char *directory)
{
    set_variable("CLKILN_CACHE_DIR", directory);
    check_place(NULL, directory);
    write_file(entry_path(assert_hit(run(numbered(1))).key), "");
    assert_compiled(run(with_flags(numbered(1), CLKILN_ISOLATE)), "its entry was damaged");
    assert_hit(run(numbered(1)));
    assert_int_equal(maintain(CLKILN_CACHE_CLEAR).removed_programs, 1);
    assert_string_equal(list_tree(directory), "");
    assert_warnings(0);
}

static void the_directory_may_have_any_letters_and_a_long_path(void **state)
{
    (void)state;
    check_whole_life("Zoë's 缓存 𝄞");
    check_whole_life("one;folder %TEMP% $HOME");
    const char *path = "long";
    /* Some of these cross Windows's old limit of 260 only with the name of an entry. */
    while (strlen(path) < 400) {
        path = format("%s/%048d", path, 0);
        check_whole_life(path);
    }
}

static void a_full_disk_still_builds(void **state)
{
    (void)state;
    faults =
        (kiln_fault_plan){.full_directory = cache_directory(), .write_error = KILN_DISK_IS_FULL};
    check_builds_despite(kiln_describe_trouble(KILN_DISK_IS_FULL).text);
    faults = (kiln_fault_plan){.full_directory = cache_directory(),
                               .write_error = KILN_DISK_IS_OVER_QUOTA};
    check_builds_despite(kiln_describe_trouble(KILN_DISK_IS_OVER_QUOTA).text);
    assert_int_equal(maintain(CLKILN_CACHE_STATS).bytes, 0);
    assert_string_equal(leftovers(), "");
}

static void a_read_only_home_builds_and_an_override_restores_the_cache(void **state)
{
    (void)state;
    const char *home = copy_text(get_variable(kiln_home_variable));
    set_variable(kiln_cache_home_variable, format("%s/caches", home));
    set_access(home, KILN_ACCESS_READ_ONLY);
    kiln_obey_access(true);
    check_builds_despite("set CLKILN_CACHE_DIR");
    set_variable("CLKILN_CACHE_DIR", "elsewhere");
    assert_compiled(run(numbered(1)), "first build");
    assert_hit(run(numbered(1)));
    assert_string_equal(list_tree(home), "");
}

static void a_read_only_cache_serves_what_it_has(void **state)
{
    (void)state;
    run(numbered(9));
    set_access(format("%s/clkiln-work", cache_directory()), KILN_ACCESS_READ_ONLY);
    set_access(cache_directory(), KILN_ACCESS_READ_ONLY);
    kiln_obey_access(true);
    assert_hit(run(numbered(9)));
    assert_warnings(0);
    check_builds_despite("cannot write to the cache");
    assert_contains(run(numbered(1)).reason, "cannot write to the cache");
}

static void no_home_or_a_file_in_the_way_still_builds(void **state)
{
    (void)state;
    write_file(cache_directory(), "not a directory");
    kiln_set_cause(KILN_CAUSE_NOT_A_DIRECTORY);
    check_builds_despite(kiln_describe_cause().text);
    unset_variable(kiln_cache_home_variable);
    unset_variable(kiln_home_variable);
    check_builds_despite("there is no place for the cache");
    assert_string_equal(list_tree("."), "");
}

static void a_directory_that_vanishes_is_made_again(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln(NULL);
    build_on(kiln, gpu, numbered(1));
    remove_tree(cache_directory());
    assert_compiled(build_on(kiln, gpu, numbered(1)), "first build");
    clkiln_close(kiln);

    const clkiln_request *slow = marked("slow", "wait go");
    const test_process child = start_build(slow);
    WAIT_UNTIL(compiles_of("slow"));
    remove_tree(cache_directory());
    write_file("go", "");
    assert_int_equal(finish_child(child), CHILD_COMPILED);
    assert_hit(run(slow));
    assert_warnings(0);
}

static void check_stores_despite(kiln_fault_plan plan, size_t number)
{
    reset_faults();
    faults = plan;
    assert_compiled(run(with_flags(numbered(number), CLKILN_WARM)), "first build");
    assert_true(calls.injected > 0);
    assert_hit(run(numbered(number)));
    assert_warnings(0);
}

static void a_file_system_without_locks_still_caches(void **state)
{
    (void)state;
    check_stores_despite((kiln_fault_plan){.lock_error = KILN_LOCKS_RAN_OUT}, 1);
    check_stores_despite((kiln_fault_plan){.lock_error = KILN_CALL_IS_UNKNOWN}, 2);
    assert_string_equal(leftovers(), "");
}

static void the_quirks_of_a_network_file_system_fail_nothing(void **state)
{
    (void)state;
    check_stores_despite((kiln_fault_plan){.unlink_error = KILN_FILE_IS_BUSY}, 1);
    check_stores_despite((kiln_fault_plan){.renames_lie = true}, 2);
    reset_faults();
    faults.renames_vanish = true;
    assert_contains(run(with_flags(numbered(3), CLKILN_ISOLATE)).text, "p003");
    assert_true(calls.injected > 0);
    assert_string_equal(leftovers(), "");
}

static void a_cache_that_others_can_write_or_own_is_not_used(void **state)
{
    (void)state;
    run(numbered(1));
    const char *before = list_tree(cache_directory());
    set_access(cache_directory(), KILN_ACCESS_OTHERS_WRITE);
    assert_contains(run(numbered(1)).reason, "other users can write");
    check_builds_despite("other users can write");
    set_access(cache_directory(), KILN_ACCESS_OTHERS_READ);
    faults.is_another_user = true;
    assert_contains(run(numbered(1)).reason, "belongs to another user");
    check_builds_despite("belongs to another user");
    assert_string_equal(list_tree(cache_directory()), before);
}

static void an_entry_that_others_can_write_is_replaced(void **state)
{
    (void)state;
    set_access(entry_path(run(numbered(1)).key), KILN_ACCESS_OTHERS_WRITE);
    assert_compiled(run(numbered(1)), "its entry was damaged");
    assert_hit(run(numbered(1)));
}

/* Returns the path of the entry. */
static const char *make_site(const clkiln_request *request)
{
    set_variable("CLKILN_CACHE_DIR", "site");
    const char *path = entry_path(run(request).key);
    unset_variable("CLKILN_CACHE_DIR");
    set_variable("CLKILN_CACHE_PATH", "site");
    return path;
}

static void a_site_is_searched_first_and_never_written(void **state)
{
    (void)state;
    const char *own = entry_path(run(numbered(1)).key);
    const char *entry = make_site(numbered(1));
    const char *before = list_tree("site");
    write_file(own, "it would be found damaged");
    make_directory("empty");
    set_variable("CLKILN_CACHE_PATH", PATH_LIST("", "empty", "", scratch_path("site"), ""));
    assert_hit(run(numbered(1)));
    assert_true(file_exists(own));
    assert_compiled(run(numbered(2)), "first build");
    maintain(CLKILN_CACHE_CLEAR);
    assert_string_equal(list_tree("site"), before);
    assert_string_equal(list_tree("empty"), "");
    assert_true(file_exists(entry));
    assert_warnings(0);
}

static void a_site_may_be_another_users_and_explains_a_miss(void **state)
{
    (void)state;
    make_site(numbered(1));
    faults.is_another_user = true;
    assert_hit(run(numbered(1)));
    faults.is_another_user = false;
    set_variable("FAKE_ICD_VERSION", "9999.0");
    assert_compiled(run(numbered(1)), "the driver version changed");
}

static void a_damaged_site_entry_is_left_and_costs_later_hits_no_lock(void **state)
{
    (void)state;
    const char *entry = make_site(numbered(1));
    write_file(entry, "damaged");
    assert_compiled(run(numbered(1)), "its entry was damaged");
    reset_faults();
    assert_hit(run(numbered(1)));
    assert_int_equal(calls.locks, 0);
    assert_string_equal(read_file(entry, NULL), "damaged");
}

static void check_site_is_passed_over(const char *trouble)
{
    heard = (test_log){0};
    maintain(CLKILN_CACHE_CLEAR);
    assert_compiled(run(numbered(1)), "first build");
    assert_warnings(1);
    assert_contains(heard.text, trouble);
}

static void a_site_that_is_unsafe_closed_or_missing_is_said_once(void **state)
{
    (void)state;
    make_site(numbered(1));
    set_access("site", KILN_ACCESS_OTHERS_WRITE);
    check_site_is_passed_over("other users can write");
    set_access("site", KILN_ACCESS_NONE);
    kiln_obey_access(true);
    check_site_is_passed_over(kiln_how_to_let_readers_in);
    set_variable("CLKILN_CACHE_PATH", "misspelt");
    check_site_is_passed_over("misspelt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(the_directory_is_private_and_where_it_should_be),
        FAKE_TEST(the_directory_may_have_any_letters_and_a_long_path),
        FAKE_TEST(a_full_disk_still_builds),
        FAKE_TEST(a_read_only_home_builds_and_an_override_restores_the_cache),
        FAKE_TEST(a_read_only_cache_serves_what_it_has),
        FAKE_TEST(no_home_or_a_file_in_the_way_still_builds),
        FAKE_TEST(a_directory_that_vanishes_is_made_again),
        FAKE_TEST(a_file_system_without_locks_still_caches),
        FAKE_TEST(the_quirks_of_a_network_file_system_fail_nothing),
        FAKE_TEST(a_cache_that_others_can_write_or_own_is_not_used),
        FAKE_TEST(an_entry_that_others_can_write_is_replaced),
        FAKE_TEST(a_site_is_searched_first_and_never_written),
        FAKE_TEST(a_site_may_be_another_users_and_explains_a_miss),
        FAKE_TEST(a_damaged_site_entry_is_left_and_costs_later_hits_no_lock),
        FAKE_TEST(a_site_that_is_unsafe_closed_or_missing_is_said_once),
    };
    OFFER_ROLES(ROLE(build_in_child));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
