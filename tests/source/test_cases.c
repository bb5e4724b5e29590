/* Corners of the snapshot that random trees reach seldom or never. */
#include "source/meaning.h"

#include "source/editor.h"

static bench on;

static void assert_agrees_with_cpp(const char *option, const char *meaning)
{
    const char *const options[] = {option, NULL};
    assert_string_equal(meaning_to_cpp("k", "k.cl", options), meaning);
    assert_string_equal(meaning_to_clkiln(&on, CLKILN_REQUEST(.root = "k", .file = "k.cl",
                                                              .options = option_string(options))),
                        meaning);
}

static void an_edit_during_a_compile_is_seen_by_the_next_build(void **state)
{
    (void)state;
    write_file("k/k.cl", "#include \"a.h\"\n");
    write_file("k/a.h", "old\n");
    edit *editor = start_edit(&(edit){"k/a.h", {"new\n"}, .keeps_date = true});
    const clkiln_request *request = CLKILN_REQUEST(.root = "k", .file = "k.cl");
    assert_string_equal(meaning_to_clkiln(&on, request), "old");
    finish_edit(editor);
    assert_string_equal(meaning_to_clkiln(&on, request), "new");
    assert_string_equal(on.report->reason, "a.h changed");

    write_file("k/a.h", "old\n");
    assert_string_equal(meaning_to_clkiln(&on, request), "old");
    assert_true(was_hit(&on));
}

static void a_define_may_ask_whether_a_file_exists(void **state)
{
    (void)state;
    write_file("k/k.cl", "#if HAVE\nyes\n#else\nno\n#endif\n");
    assert_agrees_with_cpp("-DHAVE=__has_include(\"a.h\")", "no");
    write_file("k/a.h", "");
    assert_agrees_with_cpp("-DHAVE=__has_include(\"a.h\")", "yes");
}

static void a_file_test_does_not_take_a_dead_definition(void **state)
{
    (void)state;
    write_file("k/a.h", "");
    write_file("k/k.cl", "#if 0\n#define N a\n#endif\n#define H <N.h>\n"
                         "#if __has_include(H)\nyes\n#else\nno\n#endif\n");
    assert_agrees_with_cpp(NULL, "no");
}

static void a_last_slash_names_no_file(void **state)
{
    (void)state;
    write_file("k/a.h", "");
    write_file("k/k.cl", "#if __has_include(\"a.h/\") || __has_include(\"a.h/.\")\nyes\n#endif\n");
    assert_agrees_with_cpp(NULL, "");
}

static void a_missing_directory_leads_nowhere(void **state)
{
    (void)state;
    write_file("k/a.h", "inner\n");
    write_file("a.h", "outer\n");
    write_file("k/k.cl", "#include <../a.h>\n");
    assert_agrees_with_cpp("-Inowhere", "outer");
    make_directory("k/nowhere");
    assert_agrees_with_cpp("-Inowhere", "inner");
}

static void dead_targets_that_cannot_be_staged_do_no_harm(void **state)
{
    (void)state;
    const char *const dead[] = {"..", "../k/", "../k", format("../%0300d", 0)};
    write_file("k/a.h", "a\n");
    for (size_t i = 0; i < COUNT(dead); i++) {
        write_file("k/k.cl", format("#if 0\n#define H \"%s\"\n#endif\n"
                                    "#define H \"../k/a.h\"\n#include H\n",
                                    dead[i]));
        assert_agrees_with_cpp(NULL, "a");
    }
}

static void a_table_keeps_the_way_out_of_a_link(void **state)
{
    (void)state;
    const clkiln_file files[] = {{.name = "k.cl",
                                  .text = "#include \"c.h\"\n#include \"real/../link/../c.h\"\n"
                                          "#if __has_include(\"link/../k.cl\")\nwrong\n#endif\n"},
                                 {.name = "c.h", .text = "inner\n"},
                                 {.name = "link/../c.h", .text = "outer\n"},
                                 {.name = "link/..", .text = ""}};
    assert_string_equal(meaning_to_clkiln(&on, CLKILN_REQUEST(.file = "k.cl", .files = files,
                                                              .file_count = COUNT(files))),
                        "innerouter");
}

static void links_in_a_table_may_form_a_chain_but_no_ring(void **state)
{
    (void)state;
    clkiln_file files[] = {{.name = "k.cl", .same_as = "b"},
                           {.name = "b", .same_as = "c"},
                           {.name = "c", .same_as = "d"},
                           {.name = "d", .text = "end\n"}};
    const clkiln_request *request =
        CLKILN_REQUEST(.file = "k.cl", .files = files, .file_count = COUNT(files));
    assert_string_equal(meaning_to_clkiln(&on, request), "end");
    files[2].same_as = "b";
    assert_contains(meaning_to_clkiln(&on, request), "which is not in its table");
}

static void no_table_is_promised_for_a_folder_with_two_names(void **state)
{
    (void)state;
    write_file("k/k.cl", "#include <x.h>\n");
    write_file("k/a/x.h", "first\n#include_next <x.h>\n");
    write_file("k/x.h", "last\n");
    make_link("k/link", "a");
    const clkiln_request *request =
        CLKILN_REQUEST(.root = "k", .file = "k.cl", .options = "-Ia -Ilink");
    assert_string_equal(meaning_to_clkiln(&on, request), "firstlast");
    assert_contains(on.report->reason, "\"a\" and \"link\" are one");
}

static const char *meaning_of_raw(const char *value)
{
    const clkiln_define define = clkiln_define_raw("V", value);
    return meaning_to_clkiln(&on,
                             CLKILN_REQUEST(.source = "V", .defines = &define, .define_count = 1));
}

/* These meanings are Clang's. GCC would start again at the first directory. */
static void a_header_beside_its_includer_goes_on_where_that_would(void **state)
{
    (void)state;
    write_file("k/i/a.h", "i\n");
    write_file("k/j/a.h", "#include_next <a.h>\n");
    write_file("k/j/b.h", "#include \"a.h\"\n");
    write_file("k/j/c.h", "#define B \"b.h\"\n#include B\n");
    write_file("k/l/a.h", "l\n");
    const clkiln_request *request =
        CLKILN_REQUEST(.root = "k", .file = "k.cl", .options = "-Ii -Ij -Il");
    write_file("k/k.cl", "#include <c.h>\n#include \"j/c.h\"\n#include <c.h>\n");
    assert_string_equal(meaning_to_clkiln(&on, request), "lil");
    assert_true(was_pinned(&on));
    write_file("k/j/b.h",
               format("#if !__has_include_next(\"%s\")\nno\n#endif\n", scratch_path("k/i/a.h")));
    write_file("k/k.cl", "#include <b.h>\n");
    assert_string_equal(meaning_to_clkiln(&on, request), "no");
}

static void a_table_has_the_next_file_of_every_compiler(void **state)
{
    (void)state;
    write_file("k/k.cl", "#include <b.h>\n");
    write_file("k/j/b.h", "#include \"a.h\"\n");
    write_file("k/j/a.h", "#include_next <a.h>\n");
    write_file("k/i/a.h", "for NVRTC\n");
    write_file("k/l/a.h", "for Clang\n");
    clkiln_report *listing = NULL;
    const clkiln_request *request =
        CLKILN_REQUEST(.root = "k", .file = "k.cl", .options = "-Ii -Ij -Il");
    assert_int_equal(clkiln_inspect(on.kiln, NULL, request, &listing), CLKILN_OK);
    assert_int_equal(listing->file_count, 5);
    clkiln_report_free(listing);
}

static void raw_values_that_would_leak_are_refused(void **state)
{
    (void)state;
    assert_contains(meaning_of_raw("\"a\n\" /*"), "opens a comment");
    assert_contains(meaning_of_raw("\xfe\xff\xff\xfd\xff\xfd!"), "UTF-16");
}

static int open_all(void **state)
{
    const int status = scratch_setup(state);
    on = open_bench();
    return status;
}

static int close_all(void **state)
{
    close_bench(&on);
    return scratch_teardown(state);
}

#define CASE(function) cmocka_unit_test_setup_teardown(function, open_all, close_all)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(an_edit_during_a_compile_is_seen_by_the_next_build),
        CASE(a_define_may_ask_whether_a_file_exists),
        CASE(a_file_test_does_not_take_a_dead_definition),
        CASE(a_last_slash_names_no_file),
        CASE(a_missing_directory_leads_nowhere),
        CASE(dead_targets_that_cannot_be_staged_do_no_harm),
        CASE(a_table_keeps_the_way_out_of_a_link),
        CASE(links_in_a_table_may_form_a_chain_but_no_ring),
        CASE(no_table_is_promised_for_a_folder_with_two_names),
        CASE(a_header_beside_its_includer_goes_on_where_that_would),
        CASE(a_table_has_the_next_file_of_every_compiler),
        CASE(raw_values_that_would_leak_are_refused),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
