/* Where the cache is, who may write there, and building when the place is no good. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/stat.h>

/* The trouble is said once, builds go on and are remembered in memory, and warming fails. */
static void check_builds_despite(const char *trouble)
{
    heard = (test_log){0};
    clkiln *kiln = open_kiln(NULL);
    assert_contains(build_on(kiln, gpu, numbered(1)).text, "p001");
    assert_contains(build_on(kiln, gpu, numbered(2)).text, "p002");
    assert_contains(assert_hit(build_on(kiln, gpu, numbered(1))).text, "p001");
    assert_warnings(1);
    assert_contains(heard.text, trouble);
    const outcome warmed = build_on(kiln, gpu, with_flags(numbered(1), CLKILN_WARM));
    assert_int_equal(warmed.error.status, CLKILN_ERROR_CACHE);
    assert_contains(warmed.error.message, trouble);
    clkiln_close(kiln);
}

static void check_place(const clkiln_options *options, const char *directory)
{
    clkiln *kiln = open_kiln(options);
    const outcome built = assert_compiled(build_on(kiln, gpu, numbered(1)), "first build");
    clkiln_close(kiln);
    assert_true(file_exists(format("%s/%s.clkiln", directory, built.key)));
    struct stat status;
    assert_int_equal(stat(directory, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0700);
}

static void the_directory_is_private_and_where_it_should_be(void **state)
{
    (void)state;
    const mode_t mask = umask(0);
    check_place(NULL, cache_directory());
    setenv("XDG_CACHE_HOME", "not/absolute", 1);
    check_place(NULL, format("%s/.cache/clkiln", getenv("HOME")));
    check_place(CLKILN_OPTIONS(.cache_dir = "a/é b"), "a/é b");
    setenv("CLKILN_CACHE_DIR", "from the variable", 1);
    check_place(CLKILN_OPTIONS(.cache_dir = "a/é b"), "from the variable");
    assert_hit(run(numbered(1)));
    umask(mask);
}

static void a_full_disk_still_builds(void **state)
{
    (void)state;
    faults = (fault_plan){.full_directory = cache_directory(), .write_error = ENOSPC};
    check_builds_despite(strerror(ENOSPC));
    faults = (fault_plan){.full_directory = cache_directory(), .close_error = EDQUOT};
    check_builds_despite(strerror(EDQUOT));
    assert_int_equal(maintain(CLKILN_CACHE_STATS).bytes, 0);
    assert_string_equal(leftovers(), "");
}

static int build_with_small_files(const void *request)
{
    unsetenv("FAKE_ICD_JOURNAL");
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
    return !is_made_from(clkiln_build(open_kiln(NULL), gpu.context, gpu.id, request, NULL),
                         request);
}

static void a_limit_on_file_size_does_not_kill_the_host(void **state)
{
    (void)state;
    assert_int_equal(finish_child(start_child(build_with_small_files, numbered(1))), 0);
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, 0);
}

static void a_read_only_home_builds_and_an_override_restores_the_cache(void **state)
{
    (void)state;
    unsetenv("XDG_CACHE_HOME");
    const char *home = format("%s", getenv("HOME"));
    chmod(home, 0500);
    obey_file_modes();
    check_builds_despite("set CLKILN_CACHE_DIR");
    setenv("CLKILN_CACHE_DIR", "elsewhere", 1);
    assert_compiled(run(numbered(1)), "first build");
    assert_hit(run(numbered(1)));
    assert_string_equal(list_tree(home), "");
}

static void a_read_only_cache_serves_what_it_has(void **state)
{
    (void)state;
    run(numbered(9));
    chmod(format("%s/clkiln-work", cache_directory()), 0500);
    chmod(cache_directory(), 0500);
    obey_file_modes();
    assert_hit(run(numbered(9)));
    assert_warnings(0);
    check_builds_despite("cannot write to the cache");
    assert_contains(run(numbered(1)).reason, "cannot write to the cache");
}

static void no_home_or_a_file_in_the_way_still_builds(void **state)
{
    (void)state;
    write_file(cache_directory(), "not a directory");
    check_builds_despite(strerror(ENOTDIR));
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    check_builds_despite("set HOME or CLKILN_CACHE_DIR");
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
    const pid_t child = start_child(build_in_child, slow);
    WAIT_UNTIL(compiles_of("slow"));
    remove_tree(cache_directory());
    write_file("go", "");
    assert_int_equal(finish_child(child), CHILD_COMPILED);
    assert_hit(run(slow));
    assert_warnings(0);
}

static void check_stores_despite(fault_plan plan, size_t number)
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
    check_stores_despite((fault_plan){.lock_error = ENOLCK}, 1);
    check_stores_despite((fault_plan){.lock_error = ENOSYS}, 2);
    assert_string_equal(leftovers(), "");
}

static void the_quirks_of_a_network_file_system_fail_nothing(void **state)
{
    (void)state;
    check_stores_despite((fault_plan){.unlink_error = EBUSY}, 1);
    check_stores_despite((fault_plan){.renames_lie = true}, 2);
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
    static const mode_t modes[] = {0770, 0702, 01777};
    for (size_t i = 0; i < COUNT(modes); i++) {
        chmod(cache_directory(), modes[i]);
        assert_contains(run(numbered(1)).reason, "other users can write");
        check_builds_despite("chmod go-w");
    }
    chmod(cache_directory(), 0755);
    faults.is_another_user = true;
    assert_contains(run(numbered(1)).reason, "belongs to another user");
    check_builds_despite("belongs to another user");
    assert_string_equal(list_tree(cache_directory()), before);
}

static void an_entry_that_others_can_write_is_replaced(void **state)
{
    (void)state;
    chmod(entry_path(run(numbered(1)).key), 0666);
    assert_compiled(run(numbered(1)), "its entry was damaged");
    assert_hit(run(numbered(1)));
}

/* Returns the path of the entry. */
static const char *make_site(const clkiln_request *request)
{
    setenv("CLKILN_CACHE_DIR", "site", 1);
    const char *path = entry_path(run(request).key);
    unsetenv("CLKILN_CACHE_DIR");
    setenv("CLKILN_CACHE_PATH", "site", 1);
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
    setenv("CLKILN_CACHE_PATH", ":empty::site:", 1);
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
    setenv("FAKE_ICD_VERSION", "9999.0", 1);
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
    chmod("site", 0775);
    check_site_is_passed_over("other users can write");
    chmod("site", 0);
    obey_file_modes();
    check_site_is_passed_over("chmod -R a+rX");
    chmod("site", 0700);
    setenv("CLKILN_CACHE_PATH", "misspelt", 1);
    check_site_is_passed_over("misspelt");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(the_directory_is_private_and_where_it_should_be),
        FAKE_TEST(a_full_disk_still_builds),
        FAKE_TEST(a_limit_on_file_size_does_not_kill_the_host),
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
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
