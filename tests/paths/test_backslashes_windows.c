/* Backslashes and drives, through the library and the command. */
#include "naming.h"

static const char *native(const char *path)
{
    char *copy = copy_text(path);
    for (char *at = copy; (at = strchr(at, '/'));)
        *at = '\\';
    return copy;
}

static void write_project(void)
{
    write_file("my k/src/k.cl", "#include \"..\\inc\\a.h\"\n#include <deep\\b.h>\n" NAMED_KERNEL);
    write_file("my k/inc/a.h", "#define NAME B\n");
    write_file("my k/inc/more/deep/b.h", "#define B found\n");
}

CASE(gives_each_spelling_of_a_request_one_key)
{
    write_project();
    const outcome first = BUILD(OPEN(.root = "my k"), .file = "src/k.cl", INCLUDE_DIRS("inc/more"));
    assert_named(first, "found");
    const char *root = native(scratch_path("my k/"));
    char *shouted = copy_text(root);
    *shouted ^= 'a' ^ 'A';
    const outcome others[] = {
        BUILD(OPEN(.root = root), .file = "src\\k.cl", INCLUDE_DIRS("inc\\more\\")),
        BUILD(OPEN(.root = root + 2), .file = ".\\src\\k.cl", .options = "-I inc\\more\\ "),
        BUILD(OPEN(.root = root), .file = format("%ssrc\\k.cl", shouted),
              .options = format("-I\"%sinc\\more\\\"", root)),
    };
    for (size_t i = 0; i < COUNT(others); i++) {
        assert_string_equal(others[i].report->key, first.report->key);
        assert_string_equal(others[i].report->root, scratch_path("my k"));
    }
}

CASE(finds_files_in_memory_by_either_slash)
{
    assert_named(
        BUILD(PLAIN, .file = "src/k.cl",
              FILES({.name = "src\\k.cl", .text = "#include \"..\\i\\a.h\"\n" NAMED_KERNEL},
                    {.name = "i/a.h", .text = "#define NAME found\n"})),
        "found");
}

#define RECORDED_INCLUDES "#include \"Q:/gone/inc/b.h\"\n#include \"a.h\"\n"
#define RECORDED_HEADER "#define NAME B\n#if 0\n#include \"B.h\"\n#endif\n"

static outcome replay(unsigned flags, const char *includes, const char *first_header)
{
    return TRY(PLAIN, .source = format("%s%s", includes, NAMED_KERNEL), .options = "-I Q:/gone/inc",
               .root = "Q:\\gone", .flags = CLKILN_VERBATIM | flags,
               FILES({.name = "Q:\\gone\\inc\\a.h", .text = first_header},
                     {.name = "Q:/gone/inc/b.h", .text = "#define B found\n"},
                     {.name = "Q:/gone/inc/B.h", .same_as = "Q:/gone/inc/b.h"},
                     {.name = "Q:/gone/inc/c.h", .same_as = "Q:/gone/inc/b.h"}));
}

CASE(replays_a_recording_from_another_drive)
{
    assert_named(check_built(replay(0, RECORDED_INCLUDES, RECORDED_HEADER), __FILE__, __LINE__),
                 "found");
    assert_string_equal(places_of(replay(0, RECORDED_INCLUDES, "#define NAME B\n#error here\n")),
                        "Q:/gone/inc/a.h:2: error\n");
}

CASE(warms_a_recording_from_another_drive)
{
    assert_origin(replay(CLKILN_WARM, RECORDED_INCLUDES, RECORDED_HEADER), CLKILN_ORIGIN_COMPILED);
    const outcome again = replay(0, RECORDED_INCLUDES, RECORDED_HEADER);
    assert_origin(again, CLKILN_ORIGIN_CACHE);
    assert_named(again, "found");
}

CASE(does_not_cache_a_recording_that_needs_a_link)
{
    assert_refused(replay(CLKILN_WARM, "#include \"a.h\"\n#include \"b.h\"\n#include \"c.h\"\n",
                          "#define NAME B\n"),
                   CLKILN_ERROR_CACHE,
                   "it compiles, but cannot be warmed: unpinned: Q:/gone/inc/c.h is a link");
}

CASE(reads_a_manifest_with_backslashes)
{
    write_project();
    write_file("caf\xc3\xa9/m.json", "\xef\xbb\xbf{\"root\": \"..\\\\my k\",\r\n"
                                     "\"include\": \"inc\\\\more\",\r\n"
                                     "\"programs\": [{\"file\": \"src\\\\k.cl\"}]}\r\n");
    const test_process run = RUN(CLKILN_EXECUTABLE, "embed", "--manifest", "caf\xc3\xa9\\m.json",
                                 "-o", "caf\xc3\xa9\\t.c", "--depfile", "t.d");
    assert_string_equal(run.err, "");
    const char *table = read_file("caf\xc3\xa9/t.c", NULL), *depfile = read_file("t.d", NULL);
    assert_contains(table, "{\"src/k.cl\",\n");
    assert_contains(table, "{\"inc/more/deep/b.h\",\n");
    assert_contains(depfile, "caf\xc3\xa9/t.c: \\\n");
    assert_contains(depfile, format("\n  %s\\ k/inc/a.h \\\n", scratch_path("my")));
}

CASE(refuses_two_outputs_that_differ_in_case)
{
    write_file("k.cl", ANY_KERNEL);
    assert_contains(RUN(CLKILN_EXECUTABLE, "embed", "k.cl", "-o", "t.c", "--header", "T.c").err,
                    "two outputs");
    assert_contains(RUN(CLKILN_EXECUTABLE, "embed", "k.cl", "-o", "K.CL").err, "is an input");
}

static const char *build_in_format(const char *name)
{
    return RUN(CLKILN_EXECUTABLE, "build", "--root", "my k", ".\\my k\\src\\k.cl", "-I",
               "inc\\more", "--format", name)
        .out;
}

CASE(writes_each_format_with_slashes)
{
    write_project();
    write_file("my k/inc/more/deep/b.h", "#define B found\n#error here\n");
    set_variable("GITHUB_WORKSPACE", native(working_directory()));
    assert_contains(build_in_format("github"), "::error file=my k/inc/more/deep/b.h,line=2,");
    assert_contains(build_in_format("junit"), "my k/inc/more/deep/b.h");
    assert_contains(build_in_format("compile-commands"),
                    format("\"file\": \"%s\",\n", scratch_path("my k/inc/more/deep/b.h")));
}

/* Behind Wine, the real driver's verbatim builds are not cached if they have headers. */
static int test_caching(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(warms_a_recording_from_another_drive),
        FAKE_TEST(does_not_cache_a_recording_that_needs_a_link),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "caching") == 0)
        return test_caching();
    const struct CMUnitTest tests[] = {
        REAL_TEST(gives_each_spelling_of_a_request_one_key),
        REAL_TEST(finds_files_in_memory_by_either_slash),
        REAL_TEST(replays_a_recording_from_another_drive),
        REAL_TEST(reads_a_manifest_with_backslashes),
        REAL_TEST(refuses_two_outputs_that_differ_in_case),
        REAL_TEST(writes_each_format_with_slashes),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
