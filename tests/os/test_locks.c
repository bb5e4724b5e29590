/* os/lock_file.h and os/scratch.h, as every system must have them. */
#include "os/check.h"

#include "os/clock.h"
#include "os/lock_file.h"
#include "os/scratch.h"

static bool takes(kiln_lock_file *lock, const char *name)
{
    const bool goes_on = kiln_lock_file_try(lock, open_private("place"), name);
    assert_int_equal(goes_on, lock->file != 0);
    return goes_on;
}

static bool is_lock_name(const char *name)
{
    return strstr(name, ".lock") != NULL;
}

static void sweep(void)
{
    kiln_lock_file_sweep("place", is_lock_name);
    kiln_scratch_sweep("place", "scratch-");
}

static void a_lock_has_one_holder(void **state)
{
    (void)state;
    kiln_lock_file locks[2] = {0};
    assert_true(takes(&locks[0], "a.lock"));
    assert_false(takes(&locks[1], "a.lock"));
    kiln_lock_file_release(&locks[0]);
    assert_true(takes(&locks[1], "a.lock") && takes(&locks[0], "b.lock"));
    for (size_t i = 0; i < COUNT(locks); i++)
        kiln_lock_file_release(&locks[i]);
    assert_string_equal(names_in("place"), "");
}

static void a_caller_goes_on_without_a_lock_that_cannot_be_had(void **state)
{
    (void)state;
    kiln_lock_file lock = {0};
    assert_true(kiln_lock_file_try(&lock, (kiln_directory){0}, "a.lock"));
    assert_true(kiln_lock_file_try(&lock, open_private("place"), "none/a.lock"));
    assert_int_equal(lock.file, 0);
}

enum { COUNTERS = 3, COUNTS = 30 };

static int count_under_lock(const char *unused)
{
    (void)unused;
    for (int i = 0; i < COUNTS; i++) {
        kiln_lock_file lock = {0};
        while (!takes(&lock, "a.lock"))
            sweep();
        write_file("count", format("%s+", read_file("count", NULL)));
        kiln_lock_file_release(&lock);
    }
    return EXIT_SUCCESS;
}

static void processes_take_turns_while_others_sweep(void **state)
{
    (void)state;
    write_file("count", "");
    test_process counters[COUNTERS];
    for (size_t i = 0; i < COUNTERS; i++)
        counters[i] = start_role(count_under_lock, "");
    for (size_t i = 0; i < COUNTERS; i++)
        assert_int_equal(finish_program(counters[i]).status, EXIT_SUCCESS);
    assert_int_equal(file_status("count").size, COUNTERS * COUNTS);
    assert_string_equal(names_in("place"), "");
}

static int hold_everything(const char *unused)
{
    (void)unused;
    kiln_lock_file locks[2] = {0};
    kiln_scratch file;
    kiln_scratch folder;
    if (takes(&locks[0], "a.lock") && takes(&locks[1], "b.lock") &&
        kiln_scratch_open(&file, "place", "scratch-", NULL, KILN_REGULAR_FILE) &&
        kiln_scratch_open(&folder, "place", "scratch-", NULL, KILN_DIRECTORY))
        write_file(format("%s/inner/file", folder.path), "");
    write_file("holding", "");
    kiln_sleep(600);
    return EXIT_FAILURE;
}

static void what_a_process_holds_is_freed_when_it_is_killed(void **state)
{
    (void)state;
    const test_process holder = start_role(hold_everything, "");
    while (!file_exists("holding"))
        kiln_sleep(0.005);
    write_file("place/scratch-of-the-user", "");
    const char *held = list_tree("place");
    assert_int_equal(count_occurrences(held, "\n"), 7);
    kiln_lock_file lock = {0};
    assert_false(takes(&lock, "a.lock"));
    sweep();
    assert_string_equal(list_tree("place"), held);
    assert_true(kiln_kill(holder.pid));
    finish_program(holder);
    assert_true(takes(&lock, "a.lock"));
    sweep();
    assert_string_equal(names_in("place"), "a.lock\nscratch-of-the-user\n");
    kiln_lock_file_release(&lock);
}

static void a_label_gives_the_same_name_whenever_that_is_free(void **state)
{
    (void)state;
    kiln_scratch first;
    kiln_scratch second;
    assert_true(kiln_scratch_open(&first, ".", "scratch-", "label", KILN_DIRECTORY));
    assert_true(kiln_scratch_open(&second, ".", "scratch-", "label", KILN_DIRECTORY));
    const char *path = copy_text(first.path);
    assert_string_not_equal(second.path, path);
    write_file(format("%s/a/b", path), "");
    kiln_scratch_close(&first, false);
    kiln_scratch_close(&second, false);
    assert_string_equal(names_in("."), "");
    assert_true(kiln_scratch_open(&first, ".", "scratch-", "label", KILN_DIRECTORY));
    assert_string_equal(first.path, path);
    kiln_scratch_close(&first, true);
    assert_true(kiln_is_directory(path));
    assert_cause(kiln_scratch_open(&first, "none", "", NULL, KILN_DIRECTORY), KILN_CAUSE_MISSING);
}

static void another_hosts_scratch_is_kept_for_a_day(void **state)
{
    (void)state;
    write_file("place/scratch-0000000000000001", "");
    write_file("place/scratch-0000000000000002", "");
    set_modified("place/scratch-0000000000000001", (struct timespec){time(NULL) - 25 * 3600, 0});
    set_modified("place/scratch-0000000000000002", (struct timespec){time(NULL) - 23 * 3600, 0});
    sweep();
    assert_string_equal(names_in("place"), "scratch-0000000000000002\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_lock_has_one_holder),
        TEST(a_caller_goes_on_without_a_lock_that_cannot_be_had),
        TEST(processes_take_turns_while_others_sweep),
        TEST(what_a_process_holds_is_freed_when_it_is_killed),
        TEST(a_label_gives_the_same_name_whenever_that_is_free),
        TEST(another_hosts_scratch_is_kept_for_a_day),
    };
    OFFER_ROLES(ROLE(count_under_lock), ROLE(hold_everything));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
