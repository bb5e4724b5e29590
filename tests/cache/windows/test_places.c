/* The cache among Windows's spellings of a path, and programs that keep others from their files. */
#include "cache/fixture.h"

#include "os/testing_rights.h"
#include "os/windows/wide.h"

static const char *with_backslashes(const char *path)
{
    char *copy = copy_text(path);
    for (char *slash = copy; (slash = strchr(slash, '/'));)
        *slash = '\\';
    return copy;
}

static void the_default_is_private_under_local_app_data(void **state)
{
    (void)state;
    const char *local = scratch_path("Zoë Müller/AppData/Local");
    make_directory(local);
    set_access(local, KILN_ACCESS_OTHERS_READ);
    set_variable("LOCALAPPDATA", format("%s\\", with_backslashes(local)));
    set_variable("XDG_CACHE_HOME", scratch_path("unused"));
    set_variable("HOME", scratch_path("unused"));
    check_place(NULL, format("%s/clkiln", local));
    assert_string_equal(maintain(CLKILN_CACHE_STATS).directory, format("%s/clkiln", local));
    assert_false(kiln_is_private(local));
    assert_false(file_exists("unused"));
    set_variable("LOCALAPPDATA", "not\\absolute");
    check_builds_despite("set LOCALAPPDATA or CLKILN_CACHE_DIR");
}

static void every_spelling_of_a_folder_is_one_cache(void **state)
{
    (void)state;
    const char *path = scratch_path("Caches/Mé");
    check_place(CLKILN_OPTIONS(.cache_dir = "Caches\\Mé"), path);
    const char *const spellings[] = {path,
                                     with_backslashes(path),
                                     format("\\\\?\\%s", with_backslashes(path)),
                                     with_backslashes(path + strlen("C:")),
                                     format("%.2sCaches\\Mé", path),
                                     ".\\caches/MÉ\\",
                                     "Caches\\absent\\..\\Mé"};
    const char *before = list_tree(".");
    for (size_t i = 0; i < COUNT(spellings); i++) {
        set_variable("clkiln_cache_dir", spellings[i]);
        assert_hit(run(numbered(1)));
        assert_compiled(run(with_flags(numbered(2), CLKILN_ISOLATE)), "first build");
        assert_int_equal(maintain(CLKILN_CACHE_CLEAR).removed_programs, 2);
        run(numbered(1));
        assert_string_equal(list_tree("."), before);
    }
    assert_warnings(0);
}

static void semicolons_part_sites_and_drives_do_not(void **state)
{
    (void)state;
    const char *const sites[] = {with_backslashes(scratch_path("site one")),
                                 scratch_path("deux é")};
    for (size_t i = 0; i < COUNT(sites); i++) {
        set_variable("CLKILN_CACHE_DIR", sites[i]);
        run(numbered(i));
    }
    unset_variable("CLKILN_CACHE_DIR");
    set_variable("CLKILN_CACHE_PATH", format("%s;%s;", sites[0], sites[1]));
    for (size_t i = 0; i < COUNT(sites); i++)
        assert_hit(run(numbered(i)));
    assert_warnings(0);
}

static void an_unsafe_cache_gets_advice_for_this_system(void **state)
{
    (void)state;
    make_directory(cache_directory());
    set_access(cache_directory(), KILN_ACCESS_OTHERS_WRITE);
    check_builds_despite("icacls");
}

/* As an editor or a virus scanner does, it lets nobody remove or rename the file. */
static int hold(const char *path, DWORD sharing)
{
    HANDLE file =
        CreateFileW(keep(kiln_widen(path)), GENERIC_READ, sharing, NULL, OPEN_EXISTING, 0, NULL);
    write_file("holding", "");
    WAIT_UNTIL(file_exists("go"));
    return CloseHandle(file) ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int hold_and_let_read(const char *path)
{
    return hold(path, FILE_SHARE_READ);
}

static int hold_alone(const char *path)
{
    return hold(path, 0);
}

static test_process start_holder(test_play *play, const char *path)
{
    const test_process holder = start_role(play, path);
    WAIT_UNTIL(file_exists("holding"));
    return holder;
}

static void finish_holder(test_process holder)
{
    write_file("go", "");
    assert_int_equal(finish_child(holder), EXIT_SUCCESS);
    assert_string_equal(leftovers(), "");
}

static void a_held_entry_hits_and_only_it_outlasts_clearing(void **state)
{
    (void)state;
    const test_process holder = start_holder(hold_and_let_read, entry_path(run(numbered(1)).key));
    const char *other = entry_path(run(numbered(2)).key);
    assert_hit(run(numbered(1)));
    clkiln *kiln = open_kiln(NULL);
    clkiln_error error;
    assert_int_equal(clkiln_cache_maintain(kiln, CLKILN_CACHE_CLEAR, NULL, &error),
                     CLKILN_ERROR_CACHE);
    clkiln_close(kiln);
    assert_contains(error.message, "cannot remove entries");
    assert_false(file_exists(other));
    finish_holder(holder);
    assert_int_equal(maintain(CLKILN_CACHE_CLEAR).removed_programs, 1);
    assert_string_equal(list_tree(cache_directory()), "");
}

static void eviction_goes_past_a_held_entry(void **state)
{
    (void)state;
    set_variable("CLKILN_CACHE_SIZE", "20000");
    const test_process holder = start_holder(hold_and_let_read, entry_path(run(numbered(0)).key));
    for (size_t i = 1; i < 6; i++) {
        run(numbered(i));
        assert_in_range(maintain(CLKILN_CACHE_STATS).bytes, 1, 20000);
        assert_hit(run(numbered(i)));
    }
    finish_holder(holder);
    assert_warnings(0);
}

static void a_held_entry_that_is_damaged_is_healed_afterwards(void **state)
{
    (void)state;
    const char *path = entry_path(run(numbered(1)).key);
    resize_file(path, 40);
    const test_process holder = start_holder(hold_and_let_read, path);
    assert_contains(assert_compiled(run(numbered(1)), "its entry was damaged").text, "p001");
    assert_int_equal(run(with_flags(numbered(1), CLKILN_WARM)).error.status, CLKILN_ERROR_CACHE);
    finish_holder(holder);
    assert_compiled(run(numbered(1)), "its entry was damaged");
    assert_hit(run(numbered(1)));
}

static void an_entry_that_cannot_be_read_for_now_is_kept(void **state)
{
    (void)state;
    const test_process holder = start_holder(hold_alone, entry_path(run(numbered(1)).key));
    const outcome built = run(numbered(1));
    assert_false(built.is_hit);
    assert_contains(built.text, "p001");
    assert_int_equal(maintain(CLKILN_CACHE_VERIFY).damaged, 0);
    finish_holder(holder);
    assert_hit(run(numbered(1)));
}

/* Where files cannot be unlinked as on POSIX, a remover that is killed leaves these. */
static void the_remnants_of_removals_go(void **state)
{
    (void)state;
    run(numbered(1));
    const char *foreign = format("%s/clkiln-removed-by-hand", cache_directory());
    write_file(foreign, "");
    write_file(format("%s/clkiln-removed-0123456789abcdef", cache_directory()), "");
    write_file(format("%s/clkiln-work/clkiln-removed-0123456789abcdef", cache_directory()), "");
    maintain(CLKILN_CACHE_CLEAR);
    assert_string_equal(list_tree(cache_directory()), format("%s\n", foreign));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(the_default_is_private_under_local_app_data),
        FAKE_TEST(every_spelling_of_a_folder_is_one_cache),
        FAKE_TEST(semicolons_part_sites_and_drives_do_not),
        FAKE_TEST(an_unsafe_cache_gets_advice_for_this_system),
        FAKE_TEST(a_held_entry_hits_and_only_it_outlasts_clearing),
        FAKE_TEST(eviction_goes_past_a_held_entry),
        FAKE_TEST(a_held_entry_that_is_damaged_is_healed_afterwards),
        FAKE_TEST(an_entry_that_cannot_be_read_for_now_is_kept),
        FAKE_TEST(the_remnants_of_removals_go),
    };
    OFFER_ROLES(ROLE(hold_alone), ROLE(hold_and_let_read));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
