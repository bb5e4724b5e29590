/* Verbatim builds and their recordings, against the bare driver. */
#include "opencl/fixture.h"
#include "source/bare.h"

#include "os/environment.h"
#include "os/process.h"
#include "os/spelling.h"

#define V_FROM(header) "#include " header "\n" KERNEL("V")

enum { STORED = CLKILN_VERBATIM | CLKILN_WARM };

static outcome verbatim(const char *source, const char *options)
{
    return TRY(PLAIN, .source = source, .options = options, .flags = STORED);
}

static int value_or_failure(outcome built)
{
    return built.program ? value_of(built) : DOES_NOT_BUILD;
}

/* "@" stands for the test's folder. */
static const char *placed(const char *text)
{
    const char *at = strchr(text, '@');
    return at ? format("%.*s%s/%s", (int)(at - text), text, scratch_path(""), placed(at + 1))
              : text;
}

/* Returns the value. Whatever builds is then a hit. */
static int check_against_driver(const char *source, const char *options)
{
    const int wanted = value_to_driver(current_device(), source, options);
    assert_int_equal(value_or_failure(verbatim(source, options)), wanted);
    if (wanted == DOES_NOT_BUILD)
        return wanted;
    const outcome again = verbatim(source, options);
    assert_origin(again, CLKILN_ORIGIN_CACHE);
    assert_int_equal(value_of(again), wanted);
    assert_string_equal(again.report->options, options);
    return wanted;
}

CASE(an_edit_is_seen_however_the_driver_reads_the_options)
{
    need_driver_to_find_our_files();
    static const char *const rows[][3] = {
        {"inc/v.h", "-I inc", V_FROM("<v.h>")},
        {"inc/v.h", "-I\"@inc\"", V_FROM("\"v.h\"")},
        {"inc/v.h", "-I '@inc'", V_FROM("\"v.h\"")},
        {"a b/v.h", "-I \"@a b\"", V_FROM("<v.h>")},
        {"a b/v.h", "-I@a\\ b", V_FROM("<v.h>")},
        {"inc/v.h", "-I@inc -D STR(x)=#x", V_FROM("STR(v.h)")},
        {"inc/v.h", "-Iinc -DH=\\\"v.h\\\"", V_FROM("H")},
        {"inc/v.h", "-Iinc -DH=\"v.h\"", V_FROM("H")},
        {"inc/v.h", "-include inc/v.h", KERNEL("V")},
    };
    size_t accepted = 0;
    for (size_t i = 0; i < COUNT(rows); i++) {
        write_file(rows[i][0], "#define V 1\n");
        if (check_against_driver(rows[i][2], placed(rows[i][1])) == DOES_NOT_BUILD)
            continue;
        write_file(rows[i][0], "#define V 2\n");
        assert_int_equal(check_against_driver(rows[i][2], placed(rows[i][1])), 2);
        accepted++;
    }
    assert_true(accepted >= 2);
}

CASE(headers_are_cached_only_if_the_driver_knows_our_names_for_them)
{
    const char *source = V_FROM("<v.h>");
    make_directory("inc");
    const char *options =
        format("-I %s", (char *)keep(kiln_path_for_compiler(scratch_path("inc"))));
    for (int value = 1; value <= 2; value++) {
        write_file("inc/v.h", format("#define V %d\n", value));
        const outcome built =
            TRY(PLAIN, .source = source, .options = options, .flags = CLKILN_VERBATIM);
        assert_int_equal(value_of(built), value);
        assert_int_equal(count_occurrences(built.report->reason, "Wine"), kiln_driver_is_foreign());
    }
}

CASE(a_file_that_appears_in_any_place_is_seen)
{
    need_driver_to_find_our_files();
    const char *source = "#include <outer.h>\n" KERNEL("V");
    write_file("second/outer.h", "#include \"v.h\"\n");
    make_directory("first");
    static const char *const places[] = {"third/v.h", "first/v.h", "v.h", "second/v.h"};
    for (size_t i = 0; i < COUNT(places); i++) {
        write_file(places[i], format("#define V %zu\n", i));
        check_against_driver(source, "-Ifirst -Isecond -Ithird");
    }
    assert_int_equal(check_against_driver(source, "-Ifirst -Isecond -Ithird"), COUNT(places) - 1);
}

/* PoCL writes the source into its cache directory, and then looks beside it. */
CASE(a_header_beside_the_drivers_copy_of_the_source_is_seen)
{
    need_driver_to_find_our_files();
    const char *name = format("beside-%d.h", (int)kiln_process_id());
    const char *path = format("%s/%s", get_variable("POCL_CACHE_DIR"), name);
    for (int value = 1; value <= 2; value++) {
        write_file(path, format("#define V %d\n", value));
        check_against_driver(format("#include \"%s\"\n%s", name, KERNEL("V")), "");
    }
    kiln_remove_path(path);
}

CASE(text_that_clkiln_would_repair_is_not_the_same_program)
{
    need_driver_to_find_our_files();
    write_file("v.h", "#define V 1\n");
    assert_int_equal(check_against_driver(V_FROM("\"v.h\""), "-I."), 1);
    write_bytes("v.h", "\xff\xfe#\0d\0e\0f\0i\0n\0e\0 \0V\0 \0001\0\n\0", 26);
    assert_int_equal(check_against_driver(V_FROM("\"v.h\""), "-I."), DOES_NOT_BUILD);
}

CASE(a_link_and_a_copy_are_told_apart)
{
    need_driver_to_find_our_files();
    const char *source = "constant int list[] = {0,\n#include <a.h>\n#include <b.h>\n};\n" KERNEL(
        "sizeof list / sizeof *list");
    write_file("inc/a.h", "#pragma once\n1,\n");
    write_file("inc/b.h", "#pragma once\n1,\n");
    assert_int_equal(check_against_driver(source, "-Iinc"), 3);
    remove_file("inc/b.h");
    make_second_name("inc/b.h", "a.h");
    assert_origin(verbatim(source, "-Iinc"), CLKILN_ORIGIN_COMPILED);
    check_against_driver(source, "-Iinc");
}

/* Clang drops a directory that it has under another name, but not one that only has equal files. */
CASE(include_next_tells_a_linked_folder_from_a_linked_file)
{
    const char *options = "-Ifirst -Ilink -Ilast";
    write_file("first/v.h", "#ifdef SEEN\n#define V 1\n#else\n#define SEEN\n"
                            "#include_next <v.h>\n#endif\n");
    write_file("last/v.h", "#define V 2\n");
    make_directory("link");
    make_link("link/v.h", "../first/v.h");
    for (int i = 0; i < 2; i++) {
        const outcome built =
            TRY(PLAIN, .source = V_FROM("<v.h>"), .options = options, .flags = CLKILN_VERBATIM);
        assert_contains(built.report->reason, "#include_next");
        assert_int_equal(value_of(built),
                         value_to_driver(current_device(), V_FROM("<v.h>"), options));
        rename_file("link", format("link%d", i));
        make_link("link", "first");
    }
}

typedef struct scene {
    const char *source;
    const char *options;
} scene;

static void write_application(void)
{
    write_file("app/inc/v.h", "#ifndef V\n#define V (W + 1)\n#include \"../inc/v.h\"\n"
                              "#include \"sub/w.h\"\n#endif\n");
    write_file("app/inc/sub/w.h", "#pragma once\n#warning careful\nconstant int W = 4;\n");
    write_file("app/inc/both.h", "#include \"v.h\"\n#include \"other/link.h\"\n");
    make_directory("app/inc/other");
    make_second_name("app/inc/other/link.h", "../sub/w.h");
    make_directory("app/run");
    enter_directory("app/run");
}

static clkiln_request recording_of(const clkiln_report *report)
{
    clkiln_file *headers = keep(calloc(report->file_count, sizeof *headers));
    for (size_t i = 1; i < report->file_count; i++)
        headers[i - 1] = report->files[i].file;
    return *CLKILN_REQUEST(.source = report->files[0].file.text, .options = report->options,
                           .root = report->root, .files = headers,
                           .file_count = report->file_count - 1, .flags = STORED);
}

/* Leaves the test outside the application, which is gone. */
static clkiln_request record(scene given)
{
    write_application();
    clkiln_report *report = NULL;
    const clkiln_target target = current_target();
    assert_int_equal(
        clkiln_inspect(PLAIN, &target,
                       CLKILN_REQUEST(.source = placed(given.source),
                                      .options = placed(given.options), .flags = CLKILN_VERBATIM),
                       &report),
        CLKILN_OK);
    enter_directory(scratch_path(""));
    remove_tree("app");
    return recording_of(keep_report(report));
}

CASE(warming_a_recording_without_the_application_makes_it_hit)
{
    need_driver_to_find_our_files();
    static const scene scenes[] = {
        {V_FROM("<v.h>"), "-I @app/inc"},
        {V_FROM("<v.h>"), "-I../inc"},
        {V_FROM("<both.h>"), "-I@app/inc"},
        {V_FROM("\"@app/inc/v.h\""), ""},
        {"#define H \"@app/inc/v.h\"\n" V_FROM("H"), ""},
    };
    for (size_t i = 0; i < COUNT(scenes); i++) {
        const clkiln_request recording = record(scenes[i]);
        const outcome warmed = check_built(try_build(PLAIN, &recording), __FILE__, __LINE__);
        assert_origin(warmed, CLKILN_ORIGIN_COMPILED);
        assert_lacks(warmed.report->log, "clkiln-stage-");
        write_application();
        const outcome built = verbatim(recording.source, recording.options);
        assert_origin(built, CLKILN_ORIGIN_CACHE);
        assert_int_equal(value_of(built),
                         value_to_driver(current_device(), recording.source, recording.options));
        enter_directory(scratch_path(""));
        remove_tree("app");
    }
}

CASE(a_recording_is_not_mixed_with_a_later_installation)
{
    need_driver_to_find_our_files();
    const clkiln_request recording = record((scene){V_FROM("<v.h>"), "-I@app/inc"});
    write_application();
    write_file("../inc/v.h", "#define V 9\n");
    assert_int_equal(value_of(try_build(PLAIN, &recording)), 5);
    assert_int_equal(value_of(verbatim(recording.source, recording.options)), 9);
}

/* In the root directory ".." leads nowhere else, but in a mirror it would. */
CASE(no_include_leads_out_of_the_mirror)
{
    need_driver_to_find_our_files();
    write_file("stages/stray.h", "#define V 9\n");
    set_variable(kiln_temporary_variable, scratch_path("stages"));
    const clkiln_file header = {.name = "/gone/inc/../stray.h", .text = "#define V 1\n"};
    assert_int_equal(value_of(TRY(PLAIN, .source = V_FROM("\"../stray.h\""), .root = "/",
                                  .options = "-I/ -I/gone/inc", .files = &header, .file_count = 1,
                                  .flags = STORED)),
                     1);
}

/* "link/../v.h" was not the working directory's v.h, but in a mirror it would be. */
CASE(a_mirror_that_would_have_an_absent_header_is_not_stored)
{
    need_driver_to_find_our_files();
    const clkiln_file headers[] = {{.name = "inc/v.h", .text = "#define V 1\n"},
                                   {.name = "link/../v.h", .text = "#define V 2\n"}};
    assert_refused(TRY(PLAIN, .source = V_FROM("\"v.h\""), .root = "/gone",
                       .options = "-Iinc -Ilink/..", .files = headers, .file_count = 2,
                       .flags = STORED),
                   CLKILN_ERROR_CACHE, "v.h was not there");
    assert_int_equal(value_of(TRY(PLAIN, .source = V_FROM("\"v.h\""), .root = "/gone",
                                  .options = "-Imissing/../inc -Iinc", .files = headers,
                                  .file_count = 1, .flags = STORED)),
                     1);
}

CASE(a_program_that_could_name_its_headers_is_warmed_only_from_the_real_ones)
{
    need_driver_to_find_our_files();
    clkiln_request recording =
        record((scene){"#define HERE __FILE__\n" V_FROM("<v.h>"), "-I@app/inc"});
    assert_refused(try_build(PLAIN, &recording), CLKILN_ERROR_CACHE, "paths of its headers");
    recording.flags = CLKILN_VERBATIM;
    assert_int_equal(value_of(try_build(PLAIN, &recording)), 5);
    write_application();
    recording.flags = STORED;
    check_built(try_build(PLAIN, &recording), __FILE__, __LINE__);
    assert_origin(verbatim(recording.source, recording.options), CLKILN_ORIGIN_CACHE);
}

CASE(an_error_is_at_the_line_of_the_source)
{
    const outcome built =
        TRY(PLAIN, .source = "\n\n" KERNEL("nothing"), .file = "made.cl", .flags = CLKILN_VERBATIM);
    assert_refused(built, CLKILN_ERROR_COMPILE, "made.cl:3");
    assert_contains(built.report->diagnostics[0].source_line, "nothing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REAL_TEST(an_edit_is_seen_however_the_driver_reads_the_options),
        REAL_TEST(headers_are_cached_only_if_the_driver_knows_our_names_for_them),
        REAL_TEST(a_file_that_appears_in_any_place_is_seen),
        REAL_TEST(a_header_beside_the_drivers_copy_of_the_source_is_seen),
        REAL_TEST(text_that_clkiln_would_repair_is_not_the_same_program),
        REAL_TEST(a_link_and_a_copy_are_told_apart),
        REAL_TEST(include_next_tells_a_linked_folder_from_a_linked_file),
        REAL_TEST(warming_a_recording_without_the_application_makes_it_hit),
        REAL_TEST(a_recording_is_not_mixed_with_a_later_installation),
        REAL_TEST(no_include_leads_out_of_the_mirror),
        REAL_TEST(a_mirror_that_would_have_an_absent_header_is_not_stored),
        REAL_TEST(a_program_that_could_name_its_headers_is_warmed_only_from_the_real_ones),
        REAL_TEST(an_error_is_at_the_line_of_the_source),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
