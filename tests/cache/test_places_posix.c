/* The cache among modes, pipes, descriptors and limits, which only systems like Unix have. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static void the_directory_is_private_under_any_umask_and_may_be_in_the_home(void **state)
{
    (void)state;
    const mode_t mask = umask(0);
    check_place(NULL, cache_directory());
    set_variable("XDG_CACHE_HOME", "not/absolute");
    check_place(NULL, format("%s/.cache/clkiln", get_variable("HOME")));
    check_place(CLKILN_OPTIONS(.cache_dir = "a/é b"), "a/é b");
    umask(mask);
    unset_variable("XDG_CACHE_HOME");
    unset_variable("HOME");
    check_builds_despite("set HOME or CLKILN_CACHE_DIR");
}

static void any_write_bit_of_others_keeps_a_cache_from_use(void **state)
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
    assert_string_equal(list_tree(cache_directory()), before);
}

static void a_site_with_the_wrong_mode_gets_advice(void **state)
{
    (void)state;
    make_directory("site");
    set_variable("CLKILN_CACHE_PATH", "site");
    chmod("site", 0775);
    run(numbered(1));
    assert_contains(heard.text, "chmod go-w");
    chmod("site", 0);
    kiln_obey_access(true);
    run(numbered(1));
    assert_contains(heard.text, "chmod -R a+rX");
}

static void a_quota_that_shows_only_on_closing_still_builds(void **state)
{
    (void)state;
    faults.full_directory = cache_directory();
    faults.close_error = KILN_DISK_IS_OVER_QUOTA;
    check_builds_despite(kiln_describe_trouble(KILN_DISK_IS_OVER_QUOTA).text);
    assert_int_equal(maintain(CLKILN_CACHE_STATS).bytes, 0);
    assert_string_equal(leftovers(), "");
}

static void a_pipe_in_place_of_an_entry_blocks_nothing(void **state)
{
    (void)state;
    const char *path = entry_path(run(numbered(1)).key);
    remove_file(path);
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_compiled(run(numbered(1)), "its entry was damaged");
    assert_hit(run(numbered(1)));
}

static int build_with_small_files(const char *order)
{
    const clkiln_request *request = take_order(order);
    unset_variable("FAKE_ICD_JOURNAL");
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, 100});
    return !is_made_from(clkiln_build(open_kiln(NULL), gpu.context, gpu.id, request, NULL),
                         request);
}

static void a_limit_on_file_size_does_not_kill_the_host(void **state)
{
    (void)state;
    assert_int_equal(finish_child(start_role(build_with_small_files, order_for(numbered(1)))), 0);
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, 0);
}

static void a_ledger_that_cannot_be_opened_leaves_standard_input_alone(void **state)
{
    (void)state;
    write_file(format("%s/clkiln-work/ledger/obstacle", cache_directory()), "");
    FILE *input = tmpfile();
    const int saved = dup(STDIN_FILENO);
    dup2(fileno(input), STDIN_FILENO);
    run(numbered(1));
    const off_t written = lseek(STDIN_FILENO, 0, SEEK_END);
    dup2(saved, STDIN_FILENO);
    close(saved);
    fclose(input);
    assert_int_equal(written, 0);
    assert_hit(run(numbered(1)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(the_directory_is_private_under_any_umask_and_may_be_in_the_home),
        FAKE_TEST(any_write_bit_of_others_keeps_a_cache_from_use),
        FAKE_TEST(a_site_with_the_wrong_mode_gets_advice),
        FAKE_TEST(a_quota_that_shows_only_on_closing_still_builds),
        FAKE_TEST(a_pipe_in_place_of_an_entry_blocks_nothing),
        FAKE_TEST(a_limit_on_file_size_does_not_kill_the_host),
        FAKE_TEST(a_ledger_that_cannot_be_opened_leaves_standard_input_alone),
    };
    OFFER_ROLES(ROLE(build_with_small_files));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
