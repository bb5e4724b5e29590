/* Drives, shares and backslashes, with no driver. */
#include "support/support.h"

#include "base/driver_variables.h"
#include "base/files.h"
#include "compiler/comgr/comgr.h"
#include "os/spelling.h"
#include "source/log.h"
#include "source/mirror_names.h"
#include "source/options.h"
#include "source/readings.h"
#include "source/verbatim.h"

static kiln_arena arena;

static void tidies_each_kind_of_root(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"C:\\a\\.\\b\\..\\c.h", "C:/a/c.h"},
        {"C:\\..\\a", "C:/a"},
        {"C:..\\a", "C:../a"},
        {"\\\\server\\share\\a\\..\\..\\b", "//server/share/b"},
        {"a\\\\b/..\\c", "a/c"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_string_equal(kiln_path_tidy(&arena, cases[i][0], NULL), cases[i][1]);
    assert_string_equal(kiln_path_directory(&arena, "C:/a"), "C:/");
    assert_string_equal(kiln_path_join(&arena, "C:\\", "a"), "C:\\a");
    assert_string_equal(kiln_path_join(&arena, "C:", "a"), "C:a");
    assert_string_equal(kiln_path_join(&arena, "C:/a", "D:\\b"), "D:\\b");
}

static void completes_a_path_that_depends_on_the_working_directory(void **state)
{
    (void)state;
    const char *here = working_directory();
    assert_string_equal(kiln_path_absolute(&arena, "\\a\\b"), format("%.2s/a/b", here));
    assert_string_equal(kiln_path_absolute(&arena, format("%.2sa", here)), format("%s/a", here));
}

static void keeps_the_backslashes_of_a_path_in_options(void **state)
{
    (void)state;
    kiln_option_lists lists = {0};
    assert_true(kiln_lists_add_string(&arena, &lists,
                                      "-I C:\\a\\ -I\"C:\\b c\\\" --include-path=\\\\server\\share "
                                      "-include d\\e.h -DS=\\\"f\\\" -s C:\\g.cl",
                                      "", NULL));
    assert_string_equal(kiln_strings_join(&arena, &lists.include_dirs, "|"),
                        "C:/a/|C:/b c/|//server/share");
    assert_string_equal(kiln_strings_join(&arena, &lists.forced_includes, "|"), "d/e.h");
    assert_string_equal(lists.defines.items[0].value, "\"f\"");
    assert_string_equal(kiln_strings_join(&arena, &lists.words, "|"), "-s|C:\\g.cl");
}

static void knows_which_names_a_file_can_have(void **state)
{
    (void)state;
    static const char *const good[] = {"a.h", "../b/./c d.h", "auxiliary.h", "com10", ".a"};
    static const char *const bad[] = {"a:b",     "a\"", "b/aux.h", "NUL",         "con .h",
                                      "Com1.cl", "a.",  "a /b",    "lpt\xc2\xb2", "a\tb"};
    for (size_t i = 0; i < COUNT(good); i++)
        assert_true(kiln_can_name_file(good[i]));
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_false(kiln_can_name_file(bad[i]));
}

static void gives_a_compiler_a_plain_name(void **state)
{
    (void)state;
    write_file("Jos\xc3\xa9 X/a-long-plain-name/a.h", "");
    const char *path = scratch_path("Jos\xc3\xa9 X/a-long-plain-name");
    const char *name = kiln_path_compiler_name(&arena, path);
    assert_true(kiln_is_same_file(name, path));
    assert_true(kiln_ends_with(name, "/a-long-plain-name"));
    assert_int_equal(name[1], ':');
    assert_lacks(name, " ");
    assert_lacks(name, "\xc3");
}

static void gives_a_compiler_the_case_on_disk(void **state)
{
    (void)state;
    write_file("Temp/a.h", "");
    assert_true(kiln_ends_with(kiln_path_compiler_name(&arena, scratch_path("TEMP")), "/Temp"));
}

static kiln_snapshot snapshot_of(const char *root)
{
    static const kiln_table none;
    static clkiln_error error;
    write_file(format("%s/k.cl", root), "#include \"sub\\a.h\"\n");
    write_file(format("%s/sub/a.h", root), "one\ntwo\nthree\n");
    const kiln_origin origin = {"k.cl", .prologue = "", .preamble = "", .root.path = root,
                                .tables = {&none, &none}};
    kiln_snapshot snapshot;
    assert_true(kiln_snapshot_take(&snapshot, &origin, &arena, &error));
    return snapshot;
}

static void finds_the_users_file_in_each_form_of_log(void **state)
{
    (void)state;
    const char *root = scratch_path("Files (86)");
    const kiln_snapshot snapshot = snapshot_of(root);
    const char *folder = "C:/FILES~1";
    const kiln_rendering rendering = {.links = {&root, 1, 1}, .link_targets = {&folder, 1, 1}};
    char *native = copy_text(root);
    for (char *at = native; (at = strchr(at, '/'));)
        *at = '\\';
    const char *const places[] = {
        "C:\\Users\\JOSE~1\\Temp\\clkiln-stage-1\\clkiln-file-1.h:4:1",
        "C:/Temp/clkiln-stage-1/clkiln-file-1.h(4)",
        "\"\\\\server\\share\\clkiln-stage-1\\clkiln-file-1.h\", line 4",
        "C:/FILES~1\\sub/a.h:3:1",
        "C:\\FILES~1\\sub\\a.h(3)",
        "sub\\a.h:3:1",
        format("%s\\sub\\a.h:3:1", native),
        format("%s\\sub\\a.h(3)", native),
    };
    for (size_t i = 0; i < COUNT(places); i++) {
        const char *log = format("%s: error: bad\r\n", places[i]);
        log = kiln_log_unstage(&arena, log, &rendering, &snapshot, false).data;
        const kiln_parsed_log parsed = kiln_log_parse(&arena, log, &snapshot);
        assert_int_equal(parsed.diagnostics.count, 1);
        assert_string_equal(parsed.diagnostics.items[0].file, format("%s/sub/a.h", root));
        assert_string_equal(parsed.diagnostics.items[0].source_line, "three");
    }
}

static void drops_comgrs_folder_from_its_log(void **state)
{
    (void)state;
    const char *log = "C:\\Temp\\comgr-1a2b\\input\\" KILN_COMGR_SOURCE_NAME ":1:2: error: bad";
    assert_string_equal(kiln_comgr_tidy_log(&arena, log).data,
                        KILN_COMGR_SOURCE_NAME ":1:2: error: bad");
}

static void gives_each_drive_a_folder_in_a_mirror(void **state)
{
    (void)state;
    const char *options =
        kiln_redirect_options(&arena, "-I C:\\a -I\"D:/b c\" -I e -DX=F:/g", "/m");
    assert_string_equal(options,
                        "-I /m/clkiln-drive-C\\a -I\"/m/clkiln-drive-D/b c\" -I e -DX=F:/g");
    assert_string_equal(
        kiln_mirror_restore_drives(&arena, kiln_bytes_of("/clkiln-drive-C/a.h:1: error")).data,
        "C:/a.h:1: error");
}

static void finds_a_drivers_variable_in_any_case(void **state)
{
    (void)state;
    set_variable("amd_ocl_build_options", "-O0");
    set_variable("NEOREADDEBUGKEYS", "1");
    set_variable("FORCEOCLVERSION", "21");
    const kiln_strings common = kiln_common_variables(&arena, KILN_READ_BY_AMD);
    assert_string_equal(kiln_variable_value(&common, "AMD_OCL_BUILD_OPTIONS"), "-O0");
    const kiln_strings neo = kiln_neo_variables(&arena);
    assert_true(kiln_strings_have(&neo, "FORCEOCLVERSION=21"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(tidies_each_kind_of_root),
        TEST(completes_a_path_that_depends_on_the_working_directory),
        TEST(keeps_the_backslashes_of_a_path_in_options),
        TEST(knows_which_names_a_file_can_have),
        TEST(gives_a_compiler_a_plain_name),
        TEST(gives_a_compiler_the_case_on_disk),
        TEST(finds_the_users_file_in_each_form_of_log),
        TEST(drops_comgrs_folder_from_its_log),
        TEST(gives_each_drive_a_folder_in_a_mirror),
        TEST(finds_a_drivers_variable_in_any_case),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    kiln_arena_free(&arena);
    return failures;
}
