/* Names that some system has trouble with. Each case must hold on all of them. */
#include "naming.h"

#include "os/environment.h"
#include "os/spelling.h"

#define ODD "caf\xc3\xa9 (2) \xe6\x97\xa5\xe6\x9c\xac"

static const char picks_a_header[] = "#if FIRST\n#define HEADER ONE\n"
                                     "#else\n#define HEADER OTHER\n#endif\n"
                                     "#include HEADER\n" NAMED_KERNEL;

static outcome pick(const char *before, const char *one, const char *other, bool first)
{
    return TRY(PLAIN, .source = format("%s%s", before, picks_a_header),
               FILES({.name = one, .text = "#define NAME one\n"},
                     {.name = other, .text = "#define NAME other\n"}),
               DEFINES(clkiln_define_integer("FIRST", first), clkiln_define_string("ONE", one),
                       clkiln_define_string("OTHER", other)));
}

static bool names_ignore_case(void)
{
    write_file("probe", "");
    return file_exists("PROBE");
}

CASE(builds_caches_and_reports_in_an_odd_folder)
{
    write_file(ODD "/k.cl", "#include \"" ODD ".h\"\n" NAMED_KERNEL);
    write_file(ODD "/" ODD ".h", "#define NAME first\n");
    make_directory(ODD "/tmp");
    set_variable(kiln_temporary_variable, scratch_path(ODD "/tmp"));
    const clkiln_options *options = CLKILN_OPTIONS(.root = ODD, .cache_dir = ODD "/cache");
    assert_named(BUILD(open_kiln(options), .file = "k.cl", .flags = CLKILN_WARM), "first");
    assert_origin(BUILD(open_kiln(options), .file = "k.cl"), CLKILN_ORIGIN_CACHE);

    write_file(ODD "/" ODD ".h", "#define NAME first\r\n\r\n#error here\r\n");
    assert_string_equal(places_of(TRY(open_kiln(options), .file = "k.cl")),
                        ODD "/" ODD ".h:3: error\n");
}

#define NO_BLANK "caf\xc3\xa9(2)"

CASE(lets_the_driver_search_an_odd_folder)
{
    write_file(NO_BLANK "/k.cl", "#include <a.h>\n#include <b.h>\n" NAMED_KERNEL);
    write_file(NO_BLANK "/more/a.h", "#define NAME first\n");
    const clkiln_options *options = CLKILN_OPTIONS(.root = NO_BLANK, INCLUDE_DIRS("more"));
    const outcome built = BUILD(open_kiln(options), .file = "k.cl", UNCACHEABLE,
                                FILES({.name = "more/b.h", .text = "\n"}));
    assert_named(built, "first");
    assert_contains(built.report->reason, "asks whether a file exists");

    write_file(NO_BLANK "/more/a.h", "#define NAME first\n#error here\n");
    assert_string_equal(places_of(TRY(open_kiln(options), .file = "k.cl", UNCACHEABLE,
                                      FILES({.name = "more/b.h", .text = "\n\n#error here\n"}))),
                        NO_BLANK "/more/a.h:2: error\nmore/b.h:3: error\n");
}

/* Without links or short names, PoCL cannot be told of the first folder. */
CASE(never_lets_the_driver_pass_over_a_folder_with_a_blank)
{
    write_file("k/k.cl", "#include <a.h>\n" NAMED_KERNEL);
    write_file("k/more headers/a.h", "#define NAME first\n");
    write_file("k/a.h", "#define NAME hidden\n");
    const outcome built =
        TRY(OPEN(.root = "k", INCLUDE_DIRS("more headers")), .file = "k.cl", UNCACHEABLE);
    if (built.program || kiln_can_link_folders)
        assert_named(check_built(built, __FILE__, __LINE__), "first");
    else
        assert_refused(built, CLKILN_ERROR_UNSUPPORTED, "no directory with a blank");
}

CASE(reads_and_caches_under_a_long_path)
{
    const char *root = "long";
    while (strlen(root) < 400)
        root = format("%s/%040d", root, 0);
    write_file(format("%s/k.cl", root), "#include \"a.h\"\n" NAMED_KERNEL);
    write_file(format("%s/a.h", root), "#define NAME deep\n");
    const clkiln_options *options = CLKILN_OPTIONS(.root = root, .cache_dir = format("%s/c", root));
    assert_named(BUILD(open_kiln(options), .file = "k.cl", .flags = CLKILN_WARM), "deep");
    assert_origin(BUILD(open_kiln(options), .file = "k.cl"), CLKILN_ORIGIN_CACHE);
}

CASE(splits_a_list_of_caches_as_the_system_does)
{
    BUILD(OPEN(.cache_dir = ODD), .source = ANY_KERNEL, .flags = CLKILN_WARM);
    set_variable("CLKILN_CACHE_PATH", PATH_LIST(scratch_path("none"), scratch_path(ODD)));
    assert_origin(BUILD(PLAIN, .source = ANY_KERNEL), CLKILN_ORIGIN_CACHE);
}

CASE(takes_two_spellings_of_a_file_as_the_volume_does)
{
    write_file("k/k.cl", "#include \"a.h\"\n#include \"A.H\"\n" NAMED_KERNEL);
    write_file("k/a.h", "#pragma once\nconstant int once = 1;\n#define NAME first\n");
    if (!names_ignore_case()) {
        assert_refused(TRY(OPEN(.root = "k"), .file = "k.cl"), CLKILN_ERROR_COMPILE, "A.H");
        return;
    }
    assert_named(BUILD(OPEN(.root = "k"), .file = "K.cl", .flags = CLKILN_WARM), "first");
    write_file("k/a.h", "#pragma once\nconstant int once = 1;\n#define NAME second\n");
    assert_named(BUILD(OPEN(.root = "k"), .file = "K.cl"), "second");
}

CASE(sees_a_new_file_of_another_case_as_the_volume_does)
{
    write_file("k/k.cl", "#include <a.h>\n#if __has_include(\"b.h\")\n#include \"b.h\"\n#endif\n" //
               NAMED_KERNEL);
    write_file("k/late/a.h", "#define NAME late\n");
    make_directory("k/early");
    const clkiln_options *options = CLKILN_OPTIONS(.root = "k", INCLUDE_DIRS("early", "late"));
    const bool is_seen = names_ignore_case();
    assert_named(BUILD(open_kiln(options), .file = "k.cl", .flags = CLKILN_WARM), "late");
    write_file("k/early/A.H", "#define NAME early\n");
    assert_named(BUILD(open_kiln(options), .file = "k.cl", .flags = CLKILN_WARM),
                 is_seen ? "early" : "late");
    write_file("k/B.H", "#undef NAME\n#define NAME optional\n");
    assert_named(BUILD(open_kiln(options), .file = "k.cl"), is_seen ? "optional" : "late");
}

CASE(keeps_apart_files_in_memory_that_differ_in_case)
{
    assert_named(BUILD(PLAIN, .source = "#include \"a.h\"\n#include \"A.h\"\n" NAMED_KERNEL,
                       FILES({.name = "a.h", .text = "#define FIRST apart\n"},
                             {.name = "A.h", .text = "#define NAME FIRST\n"})),
                 "apart");
}

/* A file that a macro names is staged under that name. */
CASE(never_gives_a_macro_the_header_of_another_case)
{
    for (int first = 0; first < 2; first++) {
        const outcome built = pick("", "a.h", "A.h", first);
        if (names_ignore_case())
            assert_refused(built, CLKILN_ERROR_INPUT, "takes them for one name");
        else
            assert_named(check_built(built, __FILE__, __LINE__), first ? "one" : "other");
    }
}

CASE(includes_a_file_in_memory_whose_name_no_file_could_have)
{
    static const char *const names[] = {"aux.h", "a?.h", "ab:c.h", "a."};
    for (size_t i = 0; i < COUNT(names); i++) {
        const clkiln_file file = {.name = names[i], .text = "#define NAME found\n"};
        assert_named(BUILD(PLAIN, .source = "#include HEADER\n" NAMED_KERNEL, FILES(file),
                           DEFINES(clkiln_define_string("HEADER", names[i]))),
                     "found");
    }
}

CASE(picks_among_headers_that_count_their_level)
{
    const char *counts = "constant int level = __INCLUDE_LEVEL__;\n";
    assert_named(check_built(pick(counts, "a.h", "b.h", true), __FILE__, __LINE__), "one");
    assert_named(check_built(pick(counts, "a.h", "b.h", false), __FILE__, __LINE__), "other");
}

/* `top` is how the recording machine's paths start. */
static void replay_from(const char *top)
{
    write_file("k.cl", "#include \"sub/a.h\"\n#include <b.h>\n" NAMED_KERNEL);
    write_file("a.h", "#define NAME B\n");
    write_file("b.h", "#define B replayed\n");
    write_file("m.json", format("{\"recorded\": true, \"programs\": [{\"file\": \"k.cl\","
                                "\"directory\": \"%sgone/k\", \"include\": [\"%sgone/inc\"],"
                                "\"files\": {\"k.cl\": \"k.cl\", \"sub/a.h\": \"a.h\","
                                "\"%sgone/inc/b.h\": \"b.h\"}}]}\r\n",
                                top, top, top));
    const test_process run =
        RUN(CLKILN_EXECUTABLE, "build", "--manifest", "m.json", "--format", "json");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "\"replayed\"");
}

CASE(replays_a_recording_from_any_system)
{
    replay_from("/");
    replay_from("Q:/");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REAL_TEST(builds_caches_and_reports_in_an_odd_folder),
        REAL_TEST(lets_the_driver_search_an_odd_folder),
        REAL_TEST(never_lets_the_driver_pass_over_a_folder_with_a_blank),
        REAL_TEST(reads_and_caches_under_a_long_path),
        REAL_TEST(splits_a_list_of_caches_as_the_system_does),
        REAL_TEST(takes_two_spellings_of_a_file_as_the_volume_does),
        REAL_TEST(sees_a_new_file_of_another_case_as_the_volume_does),
        REAL_TEST(keeps_apart_files_in_memory_that_differ_in_case),
        REAL_TEST(never_gives_a_macro_the_header_of_another_case),
        REAL_TEST(includes_a_file_in_memory_whose_name_no_file_could_have),
        REAL_TEST(picks_among_headers_that_count_their_level),
        REAL_TEST(replays_a_recording_from_any_system),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
