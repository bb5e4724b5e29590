/* Sources as strings, as tables in memory and as people save them, and how they are staged. */
#include "opencl/fixture.h"

#define INCLUDING_V "#include \"v.h\"\n" KERNEL("V")

CASE(a_string_may_have_a_length)
{
    const char *source = KERNEL("1") "#error past the end";
    assert_means(BUILD(PLAIN, .source = source, .source_length = strlen(KERNEL("1"))), "1");
}

CASE(a_string_may_stand_for_a_file)
{
    write_file("src/k.cl", "#error on disk\n");
    write_file("src/v.h", "#define V beside\n");
    outcome built = BUILD(PLAIN, .file = "src/k.cl", .source = INCLUDING_V);
    assert_means(built, "beside");
    assert_string_equal(built.report->name, "src/k.cl");
}

CASE(a_table_needs_no_disk)
{
    clkiln *kiln =
        OPEN(FILES({.name = "src/k.cl", .text = "#include \"../lib/a.h\"\n" KERNEL("A B")},
                   {.name = "lib/a.h", .text = "#include <b.h>\n#define A 1\n"},
                   {.name = "b.h", .text = "#define B 2 and more", .length = 11}));
    outcome built = BUILD(kiln, .file = "src/k.cl");
    assert_means(built, "1 2");
    assert_int_equal(built.report->file_count, 3);
    assert_string_equal(built.report->files[0].path, "");
    assert_means(BUILD(kiln, .file = "src/k.cl", FILES({.name = "b.h", .text = "#define B 3"})),
                 "1 3");
}

CASE(a_table_lies_over_the_root_but_under_the_variable)
{
    write_file("root/k.cl", INCLUDING_V);
    write_file("root/v.h", "#define V disk\n");
    const clkiln_options *options =
        CLKILN_OPTIONS(.root = "root", FILES({.name = "v.h", .text = "#define V table\n"}));
    assert_means(BUILD(open_kiln(options), .file = "k.cl"), "table");
    set_variable("CLKILN_FILE_PATH", "root");
    assert_means(BUILD(open_kiln(options), .file = "k.cl"), "disk");
}

CASE(a_table_entry_may_be_a_link)
{
    outcome built = BUILD(PLAIN, .source = "#include \"a.h\"\n#include \"b.h\"\n" ANY_KERNEL,
                          FILES({.name = "a.h", .text = "#pragma once\nseen_once\n"},
                                {.name = "b.h", .same_as = "a.h"}));
    assert_int_equal(count_occurrences(compiled_text(built.program), "seen_once"), 1);
}

CASE(utf16_is_converted)
{
    static const char text[] = "// caf\xE9\r\n#define V wide\r\n";
    write_file("k.cl", INCLUDING_V);
    for (size_t big = 0; big < 2; big++) {
        unsigned char bytes[2 * sizeof text] = {0};
        bytes[big] = 0xFF;
        bytes[1 - big] = 0xFE;
        for (size_t i = 0; text[i]; i++)
            bytes[2 + 2 * i + big] = (unsigned char)text[i];
        write_bytes("v.h", bytes, sizeof bytes);
        assert_means(BUILD(PLAIN, .file = "k.cl"), "wide");
    }
}

CASE(file_and_line_are_root_relative)
{
    write_file("my root/src/k.cl", "#include \"here.h\"\n");
    write_file("my root/src/here.h", "\n" KERNEL("__FILE__ __LINE__"));
    assert_means(BUILD(OPEN(.root = "my root"), .file = "src/k.cl"), "\"src/here.h\" 2");
}

CASE(odd_file_names_stay_text)
{
    static const char *const names[] = {"a\"b.cl", "a\\b.cl", "caf\xC3\xA9 %s.cl",
                                        "a\nb.cl", "*/-k.cl", "a'b/-k.cl"};
    write_file("v.h", "#define V 1\n");
    for (size_t i = 0; i < COUNT(names); i++) {
        if (strpbrk(names[i], kiln_unfit_for_names))
            continue;
        write_file(names[i], INCLUDING_V);
        assert_means(BUILD(OPEN(.root = "."), .file = names[i]), "1");
    }
}

CASE(each_key_has_a_token_of_its_own)
{
    write_file("k.cl", INCLUDING_V);
    write_file("v.h", "#define V 1\n");
    outcome first = BUILD(PLAIN, .file = "k.cl");
    write_file("v.h", "#define V 1 // only a comment is new\n");
    outcome second = BUILD(PLAIN, .file = "k.cl");
    assert_contains(compiled_text(first.program), first.report->key);
    assert_contains(compiled_text(second.program), second.report->key);
    assert_string_not_equal(first.report->key, second.report->key);
}

CASE(a_source_without_includes_needs_no_folder)
{
    unset_variable("FAKE_ICD_CPP");
    set_variable(kiln_temporary_variable, scratch_path("missing"));
    write_file("k.cl", ANY_KERNEL);
    outcome built = BUILD(OPEN(.no_cache = true), .file = "k.cl", .options = "-DA=1");
    assert_lacks(compiled_text(built.program), "#include");
    assert_false(file_exists("missing"));
}

CASE(staged_files_go_as_the_build_ends)
{
    write_file("k.cl", INCLUDING_V);
    write_file("v.h", "#pragma fake error broken\n");
    clkiln *kiln = PLAIN;
    assert_null(TRY(kiln, .file = "k.cl").program);
    assert_no_temporary_files();
    write_file("v.h", "#define V 1\n");
    BUILD(kiln, .file = "k.cl");
    assert_no_temporary_files();
}

CASE(staging_works_in_a_folder_with_a_space)
{
    make_directory("my temp");
    set_variable(kiln_temporary_variable, scratch_path("my temp"));
    write_file("k.cl", INCLUDING_V);
    write_file("v.h", "#define V 1\n");
    if (!kiln_tools_are_foreign())
        assert_means(BUILD(PLAIN, .file = "k.cl"), "1");
    unset_variable("FAKE_ICD_CPP");
    assert_contains(compiled_text(BUILD(OPEN(.no_cache = true), .file = "k.cl").program),
                    "#define V 1");
    assert_no_temporary_files();
}

CASE(what_is_no_readable_file_is_refused)
{
    make_directory("folder");
    /* Where these two cannot be made, they are refused as missing. */
    kiln_make_named_pipe("pipe.cl");
    kiln_make_symbolic_link("loop.cl", "loop.cl");
    assert_refused(TRY(PLAIN, .file = "missing.cl"), CLKILN_ERROR_NOT_FOUND, "missing.cl");
    assert_contains(TRY(PLAIN, .file = "folder").report->error.message, "directory");
    assert_contains(TRY(PLAIN, .file = "pipe.cl").report->error.message, "pipe.cl");
    assert_contains(TRY(PLAIN, .file = "loop.cl").report->error.message, "loop.cl");
    assert_int_equal(journal_count("compile", ""), 0);
}

CASE(a_nul_byte_does_not_cut_the_source_short)
{
    static const char text[] = "// a\0b\n" ANY_KERNEL;
    write_bytes("k.cl", text, sizeof text - 1);
    outcome built = TRY(PLAIN, .file = "k.cl");
    if (built.program)
        assert_means(built, "1");
    else
        assert_refused(built, CLKILN_ERROR_INPUT, "k.cl");
}

CASE(too_many_bytes_are_refused)
{
    write_file("k.cl", INCLUDING_V);
    write_file("v.h", "");
    resize_file("v.h", 65 << 20);
    assert_refused(TRY(PLAIN, .file = "k.cl"), CLKILN_ERROR_LIMIT, "64 MiB");
    assert_refused(TRY(PLAIN, .file = "v.h"), CLKILN_ERROR_LIMIT, "v.h");
}

CASE(too_many_files_are_refused)
{
    enum { CHAIN = 10001 };
    clkiln_file *files = keep(calloc(CHAIN, sizeof *files));
    for (int i = 0; i < CHAIN; i++)
        files[i] =
            (clkiln_file){.name = format("%d.h", i), .text = format("#include \"%d.h\"\n", i + 1)};
    assert_refused(TRY(PLAIN, .file = "0.h", .files = files, .file_count = CHAIN),
                   CLKILN_ERROR_LIMIT, "files");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_string_may_have_a_length),
        FAKE_TEST(a_string_may_stand_for_a_file),
        FAKE_TEST(a_table_needs_no_disk),
        FAKE_TEST(a_table_lies_over_the_root_but_under_the_variable),
        FAKE_TEST(a_table_entry_may_be_a_link),
        FAKE_TEST(utf16_is_converted),
        FAKE_TEST(file_and_line_are_root_relative),
        FAKE_TEST(odd_file_names_stay_text),
        FAKE_TEST(each_key_has_a_token_of_its_own),
        FAKE_TEST(a_source_without_includes_needs_no_folder),
        FAKE_TEST(staged_files_go_as_the_build_ends),
        FAKE_TEST(staging_works_in_a_folder_with_a_space),
        FAKE_TEST(what_is_no_readable_file_is_refused),
        FAKE_TEST(a_nul_byte_does_not_cut_the_source_short),
        FAKE_TEST(too_many_bytes_are_refused),
        FAKE_TEST(too_many_files_are_refused),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
