/* Which file an include means. */
#include "opencl/fixture.h"

static void write_value(const char *path, const char *value)
{
    write_file(path, format("#define V %s\n", value));
}

CASE(a_new_file_shadows_an_old_one)
{
    static const char *const places[] = {".", "handle", "request", "src"};
    write_file("root/src/k.cl", "#include \"v.h\"\n" KERNEL("V"));
    clkiln *kiln = OPEN(.root = "root", INCLUDE_DIRS("handle"));
    for (size_t i = 0; i < COUNT(places); i++) {
        write_value(format("root/%s/v.h", places[i]), places[i]);
        assert_means(BUILD(kiln, .file = "src/k.cl", INCLUDE_DIRS("request")), places[i]);
    }
}

CASE(an_angled_name_skips_the_includers_folder)
{
    write_file("src/k.cl", "#include <v.h>\n" KERNEL("V"));
    write_value("src/v.h", "beside");
    write_value("include/v.h", "searched");
    assert_means(BUILD(PLAIN, .file = "src/k.cl", INCLUDE_DIRS("include")), "searched");
}

CASE(the_working_directory_is_never_searched)
{
    write_value("v.h", "stray");
    write_file("src/k.cl", "#include \"v.h\"\n" KERNEL("V"));
    assert_refused(TRY(PLAIN, .file = "src/k.cl"), CLKILN_ERROR_COMPILE, "v.h");
    write_value("include/v.h", "wanted");
    assert_means(BUILD(PLAIN, .file = "src/k.cl", INCLUDE_DIRS("include")), "wanted");
}

CASE(a_linked_includer_looks_beside_the_link)
{
    write_file("store/k.cl", "#include \"v.h\"\n" KERNEL("V"));
    write_value("store/v.h", "target");
    write_value("view/v.h", "link");
    make_link("view/k.cl", "../store/k.cl");
    assert_means(BUILD(PLAIN, .file = "view/k.cl"), "link");
}

CASE(directives_are_read_as_a_preprocessor_would)
{
    write_value("v.h", "found");
    write_file("ghost.h", "#error\n");
    static const char *const spellings[] = {
        "  #  include\t\"v.h\"\n",
        "/* a */ # /* b\n */ include /* c */ \"v.h\" // d\n",
        "#inc\\\nlude \\\r\n\"v.h\"\n",
        "\xEF\xBB\xBF#include \"v.h\"\r\n",
        "int a;\r#include\"v.h\"\r",
        "%:include \"v.h\"\n",
        "/*\n#include \"ghost.h\"\n*/\n// \\\n#include \"ghost.h\"\n#include \"v.h\"\n",
        "constant char s[] = \"/*\";\n#include \"v.h\"\n",
    };
    for (size_t i = 0; i < COUNT(spellings); i++) {
        write_file("k.cl", format("%s" KERNEL("V"), spellings[i]));
        outcome built = BUILD(OPEN(.root = "."), .file = "k.cl");
        assert_means(built, "found");
        assert_string_equal(file_names_of(built), "k.cl\nv.h\n");
    }
}

CASE(a_dead_branch_never_fails_by_itself)
{
    write_value("stray.h", "1");
    make_directory("root/folder.h");
    kiln_make_named_pipe("root/pipe.h");
    write_file("root/maybe.h", "\n");
    outcome built =
        BUILD(OPEN(.root = "root"),
              .source = "#if 0\n#include \"missing.h\"\n#include \"stray.h\"\n"
                        "#include \"folder.h\"\n#include \"pipe.h\"\n#include UNDEFINED\n"
                        "#include \"maybe.h\"\ndon't\n#endif\n" ANY_KERNEL);
    assert_contains(file_names_of(built), "maybe.h");
}

CASE(a_missing_header_fails_at_its_include)
{
    write_file("k.cl", "\n#include \"missing.h\"\n" ANY_KERNEL);
    outcome built = TRY(PLAIN, .file = "k.cl");
    assert_refused(built, CLKILN_ERROR_COMPILE, "missing.h");
    assert_string_equal(places_of(built), "k.cl:2: error\n");
}

CASE(has_include_follows_the_files)
{
    write_file("root/k.cl", "#if __has_include(\"v.h\")\n#define V yes\n#endif\n" KERNEL("V"));
    write_value("v.h", "stray");
    clkiln *kiln = OPEN(.root = "root");
    assert_means(BUILD(kiln, .file = "k.cl"), "V");
    write_file("root/v.h", "");
    assert_means(BUILD(kiln, .file = "k.cl"), "yes");
}

CASE(include_next_goes_on_down_the_list)
{
    write_file("a/v.h", "#include_next <v.h>\n#define V a + NEXT\n");
    write_file("b/v.h", "#define NEXT b\n");
    assert_means(BUILD(PLAIN, .source = "#include <v.h>\n" KERNEL("V"), INCLUDE_DIRS("a", "b")),
                 "a + b");
}

CASE(pragma_once_knows_a_file_by_its_inode)
{
    write_file("a/once.h", "#pragma once\nseen_once\n");
    if (has_links())
        make_link("link", "a");
    else
        make_hard_link("link/once.h", "a/once.h");
    write_file("k.cl", "#include \"a/once.h\"\n#include \"link/once.h\"\n"
                       "#include \"a/../a/once.h\"\n" ANY_KERNEL);
    assert_int_equal(
        count_occurrences(compiled_text(BUILD(PLAIN, .file = "k.cl").program), "seen_once"), 1);
}

CASE(equal_files_in_two_folders_stay_two)
{
    write_file("a/same.h", "#pragma once\n#include \"v.h\"\n");
    write_file("b/same.h", "#pragma once\n#include \"v.h\"\n");
    write_file("a/v.h", "#define A 1\n");
    write_file("b/v.h", "#define B 2\n");
    write_file("k.cl", "#include \"a/same.h\"\n#include \"b/same.h\"\n" KERNEL("A B"));
    assert_means(BUILD(PLAIN, .file = "k.cl"), "1 2");
}

CASE(a_file_may_include_itself)
{
    write_file("k.cl",
               "#ifndef V\n#define V again\n#include \"k.cl\"\n#else\n" KERNEL("V") "#endif\n");
    assert_means(BUILD(PLAIN, .file = "k.cl"), "again");
}

CASE(a_macro_include_covers_every_target)
{
    write_value("src/a.h", "a");
    write_value("src/sub/b.h", "b");
    write_value("include/c.h", "c");
    write_file("src/k.cl", "#if PICK == 0\n#define NAME \"a.h\"\n#elif PICK == 1\n"
                           "#define NAME \"sub/b.h\"\n#else\n#define NAME \"c.h\"\n#endif\n"
                           "#include NAME\n" KERNEL("V"));
    clkiln_request request = {.size = sizeof request, .file = "src/k.cl", INCLUDE_DIRS("include")};
    for (int pick = 0; pick < 3; pick++) {
        request.options = format("-DPICK=%d", pick);
        assert_means(try_build(PLAIN, &request), format("%c", 'a' + pick));
    }
    assert_origin(try_build(PLAIN, &request), CLKILN_ORIGIN_CACHE);
    write_value("include/c.h", "edited");
    assert_means(try_build(PLAIN, &request), "edited");
}

CASE(a_macro_include_may_be_computed)
{
    write_value("parts/fast.h", "fast");
    write_file("k.cl", "#define TEXT(x) #x\n#define PART(x) TEXT(parts/x.h)\n"
                       "#include PART(KIND)\n" KERNEL("V"));
    assert_means(BUILD(PLAIN, .file = "k.cl", .options = "-DKIND=fast"), "fast");
    assert_origin(BUILD(PLAIN, .file = "k.cl", .options = "-DKIND=fast"), CLKILN_ORIGIN_CACHE);
    assert_means(BUILD(OPEN(.root = "."), .source = "#include HEADER\n" KERNEL("V"),
                       DEFINES(clkiln_define_string("HEADER", "parts/fast.h"))),
                 "fast");
}

CASE(a_driver_variable_that_names_a_folder_unpins_the_build)
{
    use_model("pocl");
    const char *folder = kiln_tools_are_foreign() ? "headers" : "my headers";
    write_value(format("%s/v.h", folder), "1");
    set_variable("POCL_EXTRA_BUILD_FLAGS", "-I/somewhere");
    const clkiln_request *request =
        CLKILN_REQUEST(.source = "#include <v.h>\n" KERNEL("V"), INCLUDE_DIRS(folder));
    outcome first = try_build(PLAIN, request);
    outcome second = try_build(PLAIN, request);
    assert_means(second, "1");
    assert_origin(second, CLKILN_ORIGIN_COMPILED);
    assert_contains(second.report->reason, "POCL_EXTRA_BUILD_FLAGS");
    /* PoCL's own cache sees what is included. Another driver's may not, and must never hit. */
    assert_string_equal(compiled_text(first.program), compiled_text(second.program));
    use_model("amd");
    set_variable("AMD_OCL_BUILD_OPTIONS_APPEND", "-I/somewhere");
    first = try_build(PLAIN, request);
    second = try_build(PLAIN, request);
    assert_string_not_equal(compiled_text(first.program), compiled_text(second.program));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_new_file_shadows_an_old_one),
        FAKE_TEST(an_angled_name_skips_the_includers_folder),
        FAKE_TEST(the_working_directory_is_never_searched),
        FAKE_TEST(a_linked_includer_looks_beside_the_link),
        FAKE_TEST(directives_are_read_as_a_preprocessor_would),
        FAKE_TEST(a_dead_branch_never_fails_by_itself),
        FAKE_TEST(a_missing_header_fails_at_its_include),
        FAKE_TEST(has_include_follows_the_files),
        FAKE_TEST(include_next_goes_on_down_the_list),
        FAKE_TEST(pragma_once_knows_a_file_by_its_inode),
        FAKE_TEST(equal_files_in_two_folders_stay_two),
        FAKE_TEST(a_file_may_include_itself),
        FAKE_TEST(a_macro_include_covers_every_target),
        FAKE_TEST(a_macro_include_may_be_computed),
        FAKE_TEST(a_driver_variable_that_names_a_folder_unpins_the_build),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
