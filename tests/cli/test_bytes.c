/* Arguments, names and output files are the same bytes on every system. */
#include "harness.h"

#define FOLDER "mes noyaux é漢\xf0\x9f\x94\xa5"

static const char *const awkward[] = {"é漢\xf0\x9f\x94\xa5",
                                      "a b",
                                      " a\tb ",
                                      "\"",
                                      "a\"b c\"",
                                      "a\\",
                                      "a b\\",
                                      "a b\\\\",
                                      "a\\\"b",
                                      "\\\\host\\share",
                                      "*",
                                      "?.cl",
                                      "'a'",
                                      "%PATH%",
                                      "^&|<>()",
                                      "a\nb",
                                      "“a” －b"};

static void an_argument_arrives_as_it_was_given(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    for (size_t i = 0; i < COUNT(awkward); i++)
        assert_contains(text_at(CLKILN_JSON(2, "build", "--math", awkward[i], "a.cl"), "error"),
                        format("\"%s\" is unknown", awkward[i]));
}

static void a_command_gets_its_arguments_as_they_were_given(void **state)
{
    (void)state;
    write_file("a.cl", "");
    const char *argv[2 * COUNT(awkward) + 7] = {CLKILN_EXECUTABLE, "run", "--", SCRIPT, "say", ""};
    const char *wanted = "\n";
    for (size_t i = 0; i < COUNT(awkward); i++) {
        argv[6 + 2 * i] = "say";
        argv[7 + 2 * i] = awkward[i];
        wanted = format("%s%s\n", wanted, awkward[i]);
    }
    assert_string_equal(expect(0, finish_program(start_program(argv))).out, wanted);
}

static void a_define_keeps_its_quotes_and_backslashes(void **state)
{
    (void)state;
    write_file("a.cl", "constant char s[] = S;\n" KERNEL("a"));
    start_journal();
    const char *value = "\"C:\\\\é \\\"b\\\"\\\\\"";
    assert_at(CLKILN_JSON(0, "build", format("-DS=%s", value), "a.cl"), "programs/0/defines/S",
              value);
    assert_int_equal(journal_count("compile", value), 1);
}

static void every_path_may_have_accents_and_blanks(void **state)
{
    (void)state;
    write_file(FOLDER "/ü/ñ.cl", "#include <ç a.h>\n#include \"ß.h\"\n");
    write_file(FOLDER "/ü/ß.h", "#pragma fake warning careful\n" KERNEL("a"));
    write_file(FOLDER "/ø/ç a.h", "\n");
    write_file(FOLDER "/à.json",
               "{\"root\": \"ü\", \"include\": \"../ø\", \"programs\": [{\"file\": \"ñ.cl\"}]}");
    enter_directory(FOLDER);
    set_variable("FAKE_ICD_DEVICES", "amd");
    json_t *run = CLKILN_JSON(0, "warm", "--manifest=à.json", "--cache-dir=î î");
    assert_at(run, "programs/0/diagnostics/0/file", scratch_path(FOLDER "/ü/ß.h"));
    set_variable("CLKILN_CACHE_DIR", scratch_path(FOLDER "/î î"));
    assert_at(CLKILN_JSON(0, "build", "--root=ü", "-Iø", "ñ.cl"), "programs/0/origin", "cache");

    expect(0, CLKILN("embed", "--manifest=à.json", "-o", "ö t.c", "--depfile=ö.d"));
    assert_contains(read_file("ö t.c", NULL), "kernel void a");
    assert_contains(read_file("ö.d", NULL), "/ç\\ a.h");
    expect(0, CLKILN("run", "--report=é.json", "--record=è", "--", APPLICATION, "plain"));
    assert_at(json_file("é.json"), "programs/0/name", "plain");
    assert_at(CLKILN_JSON(0, "build", "--manifest=è/kernels.json"), "programs/0/origin", "cache");
}

static void a_table_is_the_same_bytes_everywhere(void **state)
{
    (void)state;
    static const char table[] =
        "/* Written by `clkiln embed`. Do not edit. */\n"
        "#include <clkiln/core.h>\n\n"
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
        "extern const clkiln_file t[];\nextern const size_t t_count;\n"
        "#ifdef __cplusplus\n}\n#endif\n\n"
        "#ifndef _MSC_VER\n#pragma GCC diagnostic push\n"
        "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n#endif\n"
        "const clkiln_file t[] = {\n"
        "    {\"inc/\\303\\251.h\",\n"
        "     \"/* \\032 */ int b;\\n\",\n     15, NULL},\n"
        "    {\"md/a.cl\",\n"
        "     \"#include \\\"../inc/\\303\\251.h\\\"\\n\",\n     23, NULL},\n"
        "};\n#ifndef _MSC_VER\n#pragma GCC diagnostic pop\n#endif\n"
        "const size_t t_count = 2;\n";
    write_file("k/md/a.cl", "#include \"../inc/é.h\"\n");
    write_file("k/inc/é.h", "/* \032 */ int b;\n");
    expect(0, CLKILN("embed", "--root=k", "md/a.cl", "--name=t", "-ot.c"));
    assert_string_equal(read_file("t.c", NULL), table);
    assert_string_equal(CLKILN("embed", "--root=k", "md/a.cl", "--name=t", "-o-").out, table);
}

static void no_output_gets_carriage_returns(void **state)
{
    (void)state;
    write_file("a.cl", "#pragma fake warning careful\n" KERNEL("a"));
    const char *const formats[] = {"text", "json", "github", "junit", "compile-commands"};
    for (size_t i = 0; i < COUNT(formats); i++) {
        const test_process run = expect(0, CLKILN("build", "--format", formats[i], "a.cl"));
        assert_contains(run.out, "\n");
        assert_lacks(format("%s%s", run.out, run.err), "\r");
    }
    expect(0, CLKILN("embed", "a.cl", "-ot.c", "--header=t.h", "--depfile=t.d"));
    expect(0, CLKILN("run", "--report=r.json", "--record=.", "--", APPLICATION, "plain"));
    const char *const files[] = {"t.h", "t.d", "r.json", "kernels.json"};
    for (size_t i = 0; i < COUNT(files); i++)
        assert_lacks(read_file(files[i], NULL), "\r");
}

static void an_old_output_is_replaced_whole(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    const char *old = format("%5000s", "old");
    write_file("t.c", old);
    write_file("r.json", old);
    make_hard_link("kept", "t.c");
    const char *before = list_tree(".");
    expect(0, CLKILN("embed", "a.cl", "-ot.c"));
    assert_string_equal(read_file("t.c", NULL), CLKILN("embed", "a.cl", "-o-").out);
    assert_string_equal(read_file("kept", NULL), old);
    expect(0, CLKILN("run", "--report=r.json", "--", SCRIPT));
    assert_at(json_file("r.json"), "programs", "[]");
    assert_string_equal(list_tree("."), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_argument_arrives_as_it_was_given),
        TEST(a_command_gets_its_arguments_as_they_were_given),
        TEST(a_define_keeps_its_quotes_and_backslashes),
        TEST(every_path_may_have_accents_and_blanks),
        TEST(a_table_is_the_same_bytes_everywhere),
        TEST(no_output_gets_carriage_returns),
        TEST(an_old_output_is_replaced_whole),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
