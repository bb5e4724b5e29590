/* os/directory.h, as every system must have it. */
#include "os/check.h"

static kiln_directory_access access_to(const char *path)
{
    kiln_directory directory;
    const kiln_directory_access access = kiln_directory_open(&directory, path, true);
    assert_int_equal(directory.descriptor != 0, access == KILN_DIRECTORY_OPENED);
    kiln_directory_close(&directory);
    return access;
}

static void only_a_directory_that_others_cannot_write_is_opened(void **state)
{
    (void)state;
    assert_true(kiln_make_private_directory("a/b") && kiln_make_private_directory("a/b"));
    assert_int_equal(access_to("a/b"), KILN_DIRECTORY_OPENED);
    set_access("a/b", KILN_ACCESS_OTHERS_READ);
    assert_int_equal(access_to("a/b"), KILN_DIRECTORY_OPENED);
    set_access("a/b", KILN_ACCESS_OTHERS_WRITE);
    assert_int_equal(access_to("a/b"), KILN_DIRECTORY_OTHERS_MAY_WRITE);
    assert_true(file_status("a/b").others_may_write && !file_status("a").others_may_write);
    write_file("file", "");
    assert_cause(access_to("file") != KILN_DIRECTORY_UNREACHABLE, KILN_CAUSE_NOT_A_DIRECTORY);
    assert_cause(access_to("none") != KILN_DIRECTORY_UNREACHABLE, KILN_CAUSE_MISSING);
}

static bool store(const kiln_directory *directory, const char *text)
{
    const kiln_bytes parts[] = {{text, 1}, {text + 1, strlen(text) - 1}};
    return kiln_replace_member(directory, "entry", "partial-", parts, COUNT(parts));
}

static const char *read_and_close(kiln_descriptor file)
{
    char *text = keep(calloc(64, 1));
    assert_true(kiln_read_some(file, text, 63) >= 0);
    kiln_close(file);
    return text;
}

static void members_are_made_and_removed(void **state)
{
    (void)state;
    kiln_directory directory = open_private("cache");
    kiln_file_status status;
    assert_true(kiln_directory_is_writable(&directory));
    assert_true(store(&directory, "one") && store(&directory, "three"));
    assert_true(kiln_stat_member(&directory, "entry", &status));
    assert_true(status.size == 5 && !status.others_may_write);
    assert_true(kiln_make_subdirectory(&directory, "work"));
    write_file("cache/work/file", "");
    assert_false(kiln_remove_subdirectory(&directory, "work"));
    assert_false(kiln_remove_member(&directory, "work"));
    assert_string_equal(names_in("cache"), "entry\nwork\n");
    assert_true(kiln_remove_member(&directory, "work/file"));
    assert_true(kiln_remove_subdirectory(&directory, "work"));
    assert_true(kiln_remove_member(&directory, "entry"));
    assert_cause(kiln_remove_member(&directory, "entry"), KILN_CAUSE_MISSING);
    assert_string_equal(names_in("cache"), "");
    kiln_directory_close(&directory);
}

static void count_name(void *count, const char *name)
{
    (void)name;
    ++*(int *)count;
}

static void members_stay_those_of_the_opened_directory(void **state)
{
    (void)state;
    kiln_directory directory = open_private("cache");
    for (int i = 0; i < 200; i++)
        write_file(format("cache/a rather long name %d", i), "");
    assert_true(store(&directory, "ours"));
    rename_file("cache", "moved");
    write_file("cache/entry", "theirs");
    assert_string_equal(read_and_close(kiln_open_member(&directory, "entry")), "ours");
    for (int round = 0; round < 2; round++) {
        int count = 0;
        assert_true(kiln_directory_list(&directory, count_name, &count));
        assert_int_equal(count, 201);
    }
    kiln_directory_close(&directory);
}

static void a_reader_keeps_what_it_opened(void **state)
{
    (void)state;
    kiln_directory directory = open_private("cache");
    assert_true(store(&directory, "first"));
    const kiln_descriptor first = kiln_open_member(&directory, "entry");
    assert_true(store(&directory, "second"));
    const kiln_descriptor second = kiln_open_member(&directory, "entry");
    assert_true(kiln_remove_member(&directory, "entry"));
    assert_cause(kiln_open_member(&directory, "entry"), KILN_CAUSE_MISSING);
    assert_true(store(&directory, "third"));
    assert_string_equal(read_and_close(first), "first");
    assert_string_equal(read_and_close(second), "second");
    assert_string_equal(read_file("cache/entry", NULL), "third");
    assert_string_equal(names_in("cache"), "entry\n");
    kiln_directory_close(&directory);
}

static void a_failed_replacement_leaves_nothing(void **state)
{
    (void)state;
    kiln_directory directory = open_private("cache");
    write_file("cache/entry/file", "");
    assert_false(store(&directory, "text"));
    assert_string_equal(names_in("cache"), "entry\n");
    assert_true(file_exists("cache/entry/file"));
    kiln_directory_close(&directory);
}

enum { ENTRY_SIZE = 100000, WRITERS = 2 };

static int replace_often(const char *letter)
{
    kiln_directory directory = open_private("cache");
    const char *text = repeated(letter, ENTRY_SIZE);
    bool ok = true;
    for (int i = 0; ok && i < 20; i++)
        ok = store(&directory, text);
    if (!ok)
        fputs(kiln_describe_cause().text, stderr);
    kiln_directory_close(&directory);
    write_file(letter, "");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void a_reader_never_sees_part_of_a_file(void **state)
{
    (void)state;
    kiln_directory directory = open_private("cache");
    assert_true(store(&directory, repeated("c", ENTRY_SIZE)));
    const test_process writers[WRITERS] = {start_role(replace_often, "a"),
                                           start_role(replace_often, "b")};
    char *text = keep(calloc(ENTRY_SIZE + 1, 1));
    while (!file_exists("a") || !file_exists("b")) {
        const kiln_descriptor file = kiln_open_member(&directory, "entry");
        assert_true(file ? kiln_read_at(file, 0, text, ENTRY_SIZE) : kiln_cause_is_absence());
        kiln_close(file);
        assert_memory_equal(text, text + 1, ENTRY_SIZE - 1);
    }
    for (size_t i = 0; i < WRITERS; i++) {
        const test_process writer = finish_program(writers[i]);
        assert_string_equal(writer.err, "");
        assert_int_equal(writer.status, EXIT_SUCCESS);
    }
    assert_string_equal(names_in("cache"), "entry\n");
    kiln_directory_close(&directory);
}

static void appends_go_to_the_end_whoever_moved_it(void **state)
{
    (void)state;
    kiln_directory directory = open_private("cache");
    const kiln_descriptor first = kiln_open_member_to_append(&directory, "ledger");
    const kiln_descriptor second = kiln_open_member_to_append(&directory, "ledger");
    assert_true(kiln_write_all(first, TEXT_BYTES("ab")) &&
                kiln_write_all(second, TEXT_BYTES("c")) && kiln_write_all(first, TEXT_BYTES("d")));
    assert_int_equal(kiln_appended_size(second), 4);
    assert_string_equal(read_file("cache/ledger", NULL), "abcd");
    assert_true(kiln_empty_file(second) && kiln_write_all(first, TEXT_BYTES("e")));
    assert_int_equal(kiln_appended_size(second), 1);
    kiln_close(first);
    kiln_close(second);
    kiln_directory_close(&directory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(only_a_directory_that_others_cannot_write_is_opened),
        TEST(members_are_made_and_removed),
        TEST(members_stay_those_of_the_opened_directory),
        TEST(a_reader_keeps_what_it_opened),
        TEST(a_failed_replacement_leaves_nothing),
        TEST(a_reader_never_sees_part_of_a_file),
        TEST(appends_go_to_the_end_whoever_moved_it),
    };
    OFFER_ROLES(ROLE(replace_often));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
