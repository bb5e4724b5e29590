/* How Windows spells paths. No server is contacted: shares are tested as text. */
#include "os/check.h"

#include "base/driver_variables.h"
#include "os/environment.h"
#include "os/windows/testing/oddities.h"

static void each_kind_of_root_is_known(void **state)
{
    (void)state;
    static const char *const roots[] = {"",
                                        "C:",
                                        "c:\\",
                                        "C:/",
                                        "\\",
                                        "/",
                                        "\\\\server\\share\\",
                                        "//server/share/",
                                        "\\\\?\\C:\\",
                                        "//./C:/",
                                        "\\\\?\\UNC\\server\\share\\",
                                        "//?/unc/server/share/"};
    for (size_t i = 0; i < COUNT(roots); i++) {
        assert_int_equal(kiln_path_root_size(format("%sa\\b", roots[i])), strlen(roots[i]));
        assert_int_equal(kiln_path_is_absolute(format("%sa", roots[i])), i > 0);
        assert_string_equal(kiln_path_base(format("%sa", roots[i])), "a");
        assert_string_equal(kiln_path_base(format("%sa/b\\c", roots[i])), "c");
        assert_string_equal(kiln_path_base(roots[i]), "");
    }
}

static void paths_are_compared_without_case_or_kind_of_separator(void **state)
{
    (void)state;
    assert_string_equal(kiln_path_under("c:\\ÉTÉ\\Src/A.cl", "C:/été/src"), "A.cl");
    assert_string_equal(kiln_path_under("C:/a", "c:\\"), "a");
    assert_string_equal(kiln_path_under("\\\\Server\\Share\\a", "//server/share"), "a");
    assert_null(kiln_path_under("C:/ete/a", "C:/été"));
    assert_null(kiln_path_under("D:/a/b", "C:/a"));
    assert_null(kiln_path_under("C:/a", "C:"));
    assert_null(kiln_path_under("//server/share/a", "/"));
    assert_null(kiln_path_under("\xff/a", "\xfe"));
}

static void a_long_path_is_made_literal(void **state)
{
    (void)state;
    const char *name = repeated("n", 250);
    static const char *const pairs[][2] = {{"C:/a/../b./", "\\\\?\\C:\\b\\"},
                                           {"//server/share/", "\\\\?\\UNC\\server\\share\\"},
                                           {"//./C:/", "\\\\?\\C:\\"},
                                           {"//?/C:/a./b/./../../../c.//", "\\\\?\\C:\\c.\\"},
                                           {"//?/UNC/s/t/a/../../", "\\\\?\\UNC\\s\\t\\"}};
    for (size_t i = 0; i < COUNT(pairs); i++)
        assert_string_equal(keep(kiln_path_for_win32(format("%s%s", pairs[i][0], name))),
                            format("%s%s", pairs[i][1], name));
    assert_string_equal(keep(kiln_path_for_win32("C:/a/./b")), "C:\\a\\b");
}

static void a_path_comes_back_plain_if_that_means_the_same(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"\\\\?\\C:\\é", "C:/é"},
        {"\\\\?\\C:\\", "C:/"},
        {"\\\\?\\UNC\\server\\share\\a", "//server/share/a"},
        {"\\\\?\\UNC\\server\\share\\a.", "//?/UNC/server/share/a."},
        {"\\\\?\\C:\\a ", "//?/C:/a "},
        {"\\\\?\\Volume{0}\\a", "//?/Volume{0}/a"}};
    for (size_t i = 0; i < COUNT(pairs); i++)
        assert_string_equal(keep(kiln_path_from_win32(pairs[i][0])), pairs[i][1]);
}

static void each_spelling_opens_the_same_file(void **state)
{
    (void)state;
    write_file("Été/File.cl", "");
    const char *here = real_here();
    const char *const spellings[] = {"éTÉ\\FILE.CL",
                                     "Été./File.cl. .",
                                     "none/../Été//File.cl",
                                     format("%.2sÉté/File.cl", here),
                                     format("\\%s/Été/File.cl", here + 3),
                                     format("\\\\?\\%s/Été/../Été/File.cl", here),
                                     format("//./%s/Été/File.cl", here)};
    for (size_t i = 0; i < COUNT(spellings); i++)
        if (!kiln_is_same_file(spellings[i], "Été/File.cl") || !kiln_is_file(spellings[i]))
            fail_msg("%s is not the file", spellings[i]);
    assert_cause(kiln_open_to_read("Été/File.c?"), KILN_CAUSE_MISSING);
    assert_cause(kiln_exists("Été/*"), KILN_CAUSE_MISSING);
}

static void a_literal_path_keeps_its_last_dot(void **state)
{
    (void)state;
    const char *dotted = format("//?/%s/tree/name.", real_here());
    assert_true(kiln_write_file("tree/name", TEXT_BYTES("plain")));
    assert_true(kiln_write_file(dotted, TEXT_BYTES("dotted")));
    assert_string_equal(names_in("tree"), "name\nname.\n");
    assert_int_equal(file_status("tree/name.").size, strlen("plain"));
    assert_string_equal(keep(kiln_resolve_links(dotted)), dotted);
    kiln_remove_tree("tree");
    assert_false(file_exists("tree"));
}

static void a_device_is_no_regular_file(void **state)
{
    (void)state;
    static const char *const devices[] = {"NUL", "./nul", "CON", "//./pipe/clkiln-none"};
    for (size_t i = 0; i < COUNT(devices); i++)
        assert_int_equal(file_status(devices[i]).kind, KILN_OTHER_FILE);
    assert_true(kiln_is_same_file("NUL", "nul") && !kiln_is_same_file("NUL", "CON"));
    assert_true(kiln_write_file("NUL", TEXT_BYTES("text")));
    const kiln_descriptor file = kiln_open_to_read("NUL");
    assert_int_equal(kiln_read_some(file, (char[1]){0}, 1), 0);
    kiln_close(file);
    assert_string_equal(names_in("."), "");
}

static void what_is_not_utf8_names_no_file(void **state)
{
    (void)state;
    write_file("\xef\xbf\xbd", "the replacement character");
    write_file("😀", "a pair of surrogates");
    static const char *const names[] = {"\xe9", "\xc0\xaf", "\xed\xa0\x80", "\xf0\x9f\x98",
                                        "\xed\xa0\xbd\xed\xb8\x80"};
    for (size_t i = 0; i < COUNT(names); i++) {
        assert_cause(kiln_open_to_read(names[i]), KILN_CAUSE_BAD_PATH);
        assert_cause(kiln_write_file(names[i], TEXT_BYTES("")), KILN_CAUSE_BAD_PATH);
    }
    assert_string_equal(kiln_describe_cause().text, "Not valid UTF-8");
}

static void an_unpaired_surrogate_passes_through_a_variable(void **state)
{
    (void)state;
    const char *value = "\xed\xb0\x80"
                        "a😀\xed\xa0\x80";
    kiln_set_variable("Kiln_Test", value);
    assert_string_equal(kiln_get_variable("KILN_TEST"), value);
}

static void a_key_never_lacks_a_variable_for_want_of_memory(void **state)
{
    (void)state;
    kiln_arena arena = {0};
    kiln_set_cause(KILN_CAUSE_NO_MEMORY);
    kiln_common_variables(&arena, KILN_READ_BY_ANY);
    assert_false(arena.failed);
    kiln_pretend((kiln_pretence){.lacks_memory_for_variables = true});
    kiln_common_variables(&arena, KILN_READ_BY_ANY);
    kiln_pretend((kiln_pretence){0});
    assert_true(arena.failed);
    kiln_arena_free(&arena);
}

static void the_users_folders_come_from_the_environment(void **state)
{
    (void)state;
    const char *route = NULL;
    set_variable("LOCALAPPDATA", "C:\\Users\\Zoé B\\Local\\");
    set_variable("TEMP", "D:\\");
    assert_string_equal(kiln_user_cache_home(&route), "C:/Users/Zoé B/Local");
    assert_string_equal(route, "");
    assert_string_equal(kiln_usual_temporary_directories()[0], "D:/");
    assert_string_equal(kiln_usual_temporary_directories()[1], "C:/Users/Zoé B/Local/Temp");
    static const char *const relative[] = {"", "Local", "C:Local", "\\Local"};
    for (size_t i = 0; i < COUNT(relative); i++) {
        set_variable("LOCALAPPDATA", relative[i]);
        assert_null(kiln_user_cache_home(&route));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_kind_of_root_is_known),
        TEST(paths_are_compared_without_case_or_kind_of_separator),
        TEST(a_long_path_is_made_literal),
        TEST(a_path_comes_back_plain_if_that_means_the_same),
        TEST(each_spelling_opens_the_same_file),
        TEST(a_literal_path_keeps_its_last_dot),
        TEST(a_device_is_no_regular_file),
        TEST(what_is_not_utf8_names_no_file),
        TEST(an_unpaired_surrogate_passes_through_a_variable),
        TEST(a_key_never_lacks_a_variable_for_want_of_memory),
        TEST(the_users_folders_come_from_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
