/* os/file.h, os/path.h, os/folder.h and os/output_file.h, as every system must have them. */
#include "os/check.h"

#include "os/clock.h"
#include "os/folder.h"
#include "os/output_file.h"
#include "os/testing_stack.h"

static void a_written_file_is_read_back_unchanged(void **state)
{
    (void)state;
    static const char data[] = "a\r\nb\n\x1a\0end";
    const char *path = "déjà vu/日本語/😀.cl";
    assert_true(kiln_write_file(path, TEXT_BYTES("a longer text than the next one")));
    assert_true(kiln_write_file(path, (kiln_bytes){data, sizeof data}));
    const kiln_descriptor file = kiln_open_to_read(path);
    char got[64];
    assert_int_equal(kiln_read_some(file, got, sizeof got), sizeof data);
    assert_memory_equal(got, data, sizeof data);
    assert_int_equal(kiln_read_some(file, got, sizeof got), 0);
    assert_true(kiln_read_at(file, 7, got, 4));
    assert_string_equal(got, "end");
    assert_false(kiln_read_at(file, 8, got, 4));
    assert_false(kiln_read_at(file, UINT64_C(1) << 32, got, 1));
    kiln_close(file);
    assert_string_equal(names_in("déjà vu/日本語"), "😀.cl\n");
}

static void files_and_directories_are_told_apart(void **state)
{
    (void)state;
    write_file("folder/file", "12345");
    assert_int_equal(file_status("folder/file").kind, KILN_REGULAR_FILE);
    assert_int_equal(file_status("folder/file").size, 5);
    assert_int_equal(file_status("folder/").kind, KILN_DIRECTORY);
    assert_true(kiln_is_file("folder/file") && kiln_is_readable("folder/file"));
    assert_true(kiln_is_directory("folder") && kiln_is_true_directory("folder"));
    assert_true(kiln_is_directory("/") && kiln_is_directory("."));
    assert_false(kiln_is_file("folder"));
    assert_cause(kiln_is_directory("folder/file"), KILN_CAUSE_NOT_A_DIRECTORY);
    const kiln_descriptor folder = kiln_open_to_read("folder");
    assert_int_equal(kiln_read_some(folder, (char[1]){0}, 1), -1);
    assert_string_equal(kiln_describe_cause().text, "Is a directory");
    kiln_close(folder);
}

static void a_failure_has_a_cause(void **state)
{
    (void)state;
    kiln_file_status status;
    write_file("file", "");
    assert_cause(kiln_stat_path("none", &status), KILN_CAUSE_MISSING);
    assert_string_equal(kiln_describe_cause().text, "No such file or directory");
    assert_cause(kiln_open_to_read("none/none"), KILN_CAUSE_MISSING);
    assert_cause(kiln_exists(""), KILN_CAUSE_MISSING);
    assert_false(kiln_stat_path("file/below", &status));
    assert_true(kiln_cause_is_absence());
    assert_cause(kiln_make_private_directory("file/a/b"), KILN_CAUSE_NOT_A_DIRECTORY);
    assert_cause(kiln_open_to_read(repeated("n", KILN_LONGEST_FILE_NAME + 1)), KILN_CAUSE_BAD_PATH);
    assert_cause(kiln_open_to_read(repeated("n/", KILN_LONGEST_PATH)), KILN_CAUSE_BAD_PATH);
    kiln_close(kiln_open_to_read("none"));
    assert_int_equal(kiln_last_cause(), KILN_CAUSE_MISSING);
}

static void a_path_may_be_long(void **state)
{
    (void)state;
    const char *folder = repeated("thirty-characters-in-one-name/", 20);
    const char *path = format("%s%s", folder, repeated("n", KILN_LONGEST_FILE_NAME));
    assert_true(kiln_write_file(path, TEXT_BYTES("text")));
    assert_true(kiln_is_file(path));
    assert_true(kiln_is_same_file(path, format("%s../%s", folder, path + strlen(folder) - 30)));
    assert_string_equal(keep(kiln_resolve_links(path)), format("%s/%s", real_here(), path));
    assert_true(kiln_room_in(folder) > 0);
    kiln_remove_tree("thirty-characters-in-one-name");
    assert_string_equal(names_in("."), "");
}

static void a_file_is_the_same_under_each_name(void **state)
{
    (void)state;
    write_file("a", "same");
    write_file("b", "same");
    assert_true(kiln_make_link("folder/link", scratch_path("a")));
    assert_true(kiln_make_link("folder/relative", "../a"));
    assert_true(kiln_is_same_file("a", "folder/link") && kiln_is_same_file("a", "folder/relative"));
    assert_true(kiln_is_same_file("a", "folder/../a"));
    assert_false(kiln_is_same_file("a", "b") || kiln_is_same_file("none", "none"));
    const kiln_descriptor file = kiln_open_to_read("a");
    kiln_file_status status;
    assert_true(kiln_stat_file(file, &status));
    assert_memory_equal(status.identity, file_status("a").identity, sizeof status.identity);
    assert_true(kiln_is_same_file(kiln_path_of_descriptor(file).text, "a"));
    kiln_close(file);
}

static bool is_same_time(struct timespec first, struct timespec second)
{
    return first.tv_sec == second.tv_sec && first.tv_nsec == second.tv_nsec;
}

static void an_edit_shows_even_if_its_time_is_set_back(void **state)
{
    (void)state;
    const struct timespec old = {1000000000, 123456700};
    write_file("file", "one");
    set_modified("file", old);
    const kiln_file_status before = file_status("file");
    kiln_sleep(0.05); /* longer than a tick of the file system's clock */
    write_file("file", "two");
    set_modified("file", old);
    assert_true(is_same_time(file_status("file").modified, old));
    assert_false(is_same_time(file_status("file").changed, before.changed));
}

static void a_reader_can_touch_a_file(void **state)
{
    (void)state;
    write_file("file", "");
    set_modified("file", (struct timespec){1000000000, 0});
    const time_t start = time(NULL);
    const kiln_descriptor file = kiln_open_to_read("file");
    kiln_touch(file);
    kiln_close(file);
    assert_true(file_status("file").modified.tv_sec >= start - 1);
}

static void reserving_room_leaves_nothing(void **state)
{
    (void)state;
    assert_true(kiln_can_reserve("probe", 1 << 16));
    assert_string_equal(names_in("."), "");
    write_file("taken", "mine");
    assert_false(kiln_can_reserve("taken", 1));
    assert_string_equal(read_file("taken", NULL), "mine");
    assert_int_equal(kiln_room_in("none"), 0);
}

static void a_tree_is_removed_whole(void **state)
{
    (void)state;
    for (int i = 0; i < 60; i++)
        write_file(format("tree/%d/file with a long name %d", i % 3, i), "");
    write_file("tree/read-only", "");
    set_access("tree/read-only", KILN_ACCESS_READ_ONLY);
    write_file("file", "");
    kiln_remove_tree("tree");
    kiln_remove_tree("file");
    kiln_remove_tree("none");
    assert_string_equal(names_in("."), "");
}

static void remove_given_tree(void *path)
{
    kiln_remove_tree(path);
}

static void a_deep_tree_takes_no_more_stack(void **state)
{
    (void)state;
    write_file("shallow/d/file", "");
    write_file(format("deep/%sfile", repeated("d/", 300)), "");
    const size_t least = kiln_stack_taken_by(remove_given_tree, copy_text("shallow"));
    assert_in_range(kiln_stack_taken_by(remove_given_tree, copy_text("deep")), 1, least + 4096);
    assert_string_equal(names_in("."), "");
}

static void removing_a_tree_follows_no_link(void **state)
{
    (void)state;
    write_file("kept/file", "");
    make_directory("tree");
    make_link("tree/link", "../kept");
    make_link("top", "kept");
    assert_true(kiln_is_directory("top") && !kiln_is_true_directory("top"));
    kiln_remove_tree("tree");
    kiln_remove_tree("top");
    assert_string_equal(names_in("."), "kept\n");
    assert_true(file_exists("kept/file"));
}

static void a_path_is_under_a_directory_by_whole_names(void **state)
{
    (void)state;
    assert_string_equal(kiln_path_under("/a/b/c", "/a"), "b/c");
    assert_string_equal(kiln_path_under("/a/b", "/a/"), "b");
    assert_string_equal(kiln_path_under("/a", "/"), "a");
    assert_string_equal(kiln_path_under("a/b", "a/b"), "");
    assert_null(kiln_path_under("/ab", "/a"));
    assert_null(kiln_path_under("/a", "/a/b"));
    assert_null(kiln_path_under("/a", "/a/"));
    assert_null(kiln_path_under("a", "/"));
    assert_null(kiln_path_under("a", ""));
    assert_string_equal(kiln_path_base("/a/b.cl"), "b.cl");
    assert_string_equal(kiln_path_base("a/"), "");
}

static void the_working_directory_may_have_accents(void **state)
{
    (void)state;
    const char *wanted = format("%s/été 2", real_here());
    make_directory("été 2");
    assert_true(kiln_enter_directory("été 2"));
    assert_true(kiln_is_same_file(keep(kiln_working_directory()), wanted));
    assert_string_equal(kiln_path_base(keep(kiln_working_directory())), "été 2");
    assert_string_equal(real_here(), wanted);
    assert_cause(kiln_enter_directory("none"), KILN_CAUSE_MISSING);
    assert_cause(kiln_resolve_links("none"), KILN_CAUSE_MISSING);
}

static void a_folder_has_one_identity(void **state)
{
    (void)state;
    make_directory("a");
    kiln_folder_identity seen[3];
    assert_true(kiln_identify_folder(".", &seen[0]) && kiln_identify_folder("a/..", &seen[1]) &&
                kiln_identify_folder("a", &seen[2]));
    assert_memory_equal(&seen[0], &seen[1], sizeof *seen);
    assert_memory_not_equal(&seen[0], &seen[2], sizeof *seen);
    assert_false(kiln_identify_folder("none", &seen[0]));
    assert_memory_equal(&seen[0], &(kiln_folder_identity){0}, sizeof *seen);
}

static void an_output_replaces_a_file_in_one_step(void **state)
{
    (void)state;
    char first[] = "résultat.XXXXXX";
    char second[] = "résultat.XXXXXX";
    FILE *out = kiln_create_unique_file(first);
    assert_int_equal(fclose(kiln_create_unique_file(second)), 0);
    assert_string_not_equal(first, second);
    fputs("new\n", out);
    assert_int_equal(fclose(out), 0);
    assert_true(kiln_rename_over(second, "résultat") && kiln_rename_over(first, "résultat"));
    assert_string_equal(read_file("résultat", NULL), "new\n");
    assert_string_equal(names_in("."), "résultat\n");
    assert_cause(kiln_create_unique_file((char[]){"none/XXXXXX"}), KILN_CAUSE_MISSING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_written_file_is_read_back_unchanged),
        TEST(files_and_directories_are_told_apart),
        TEST(a_failure_has_a_cause),
        TEST(a_path_may_be_long),
        TEST(a_file_is_the_same_under_each_name),
        TEST(an_edit_shows_even_if_its_time_is_set_back),
        TEST(a_reader_can_touch_a_file),
        TEST(reserving_room_leaves_nothing),
        TEST(a_tree_is_removed_whole),
        TEST(a_deep_tree_takes_no_more_stack),
        TEST(removing_a_tree_follows_no_link),
        TEST(a_path_is_under_a_directory_by_whole_names),
        TEST(the_working_directory_may_have_accents),
        TEST(a_folder_has_one_identity),
        TEST(an_output_replaces_a_file_in_one_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
