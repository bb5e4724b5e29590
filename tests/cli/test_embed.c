/* `embed`. Each table is compiled, loaded, and handed to the library as an application would. */
#include "harness.h"

#include "os/library.h"

#define STRICT "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror", include_flag

static const char include_flag[] = "-I" SOURCE_DIRECTORY "/include";

/* It stays loaded. */
static clkiln_options load_table(const char *symbol)
{
    typedef struct table {
        const clkiln_file *files;
        const size_t *count;
    } table;
    const char *library = format("%s.table", symbol);
    expect(0,
           RUN_TOOL(C_COMPILER, "-std=c11", STRICT, "-shared", "-fPIC", "table.c", "-o", library));
    const kiln_symbol symbols[] = {{symbol, offsetof(table, files), false},
                                   {format("%s_count", symbol), offsetof(table, count), false}};
    table loaded = {0};
    const char *complaint =
        kiln_load_symbols(scratch_path(library), symbols, COUNT(symbols), &loaded);
    assert_string_equal(complaint ? complaint : "", "");
    return *CLKILN_OPTIONS(.files = loaded.files, .file_count = *loaded.count);
}

static const char *text_built_from(const clkiln_options *options, const char *file)
{
    set_variable("FAKE_ICD_CPP", "1");
    const test_device device = open_fake_device("amd");
    clkiln *kiln = clkiln_open(options, NULL);
    cl_program program =
        clkiln_build(kiln, device.context, device.id, CLKILN_REQUEST(.file = file), NULL);
    assert_non_null(program);
    const char *text = compiled_text(program);
    clReleaseProgram(program);
    clkiln_close(kiln);
    close_device(device);
    return text;
}

static void the_table_builds_with_the_sources_gone(void **state)
{
    (void)state;
    write_file("k/md/a.cl",
               "#include <clkiln/prelude.h>\n#include \"../common/b.h\"\n" KERNEL("a"));
    write_file("k/common/b.h", "int embedded;\n");
    set_variable("FAKE_ICD_DEVICES", "none");
    expect(0, CLKILN("embed", "--root=k", "md/a.cl", "-o", "table.c"));
    unset_variable("FAKE_ICD_DEVICES");
    const clkiln_options options = load_table("embedded_kernels");
    assert_int_equal(options.file_count, 2);

    rename_file("k", "moved");
    write_file("moved/common/b.h", "int edited;\n");
    assert_contains(text_built_from(&options, "md/a.cl"), "int embedded;");
    set_variable("CLKILN_FILE_PATH", "moved");
    assert_contains(text_built_from(&options, "md/a.cl"), "int edited;");
}

static void a_folder_beside_the_root_is_named_from_the_root(void **state)
{
    (void)state;
    write_file("src/k/a.cl", "#include <shared.h>\n" KERNEL("a"));
    write_file("src/kk/shared.h", "int shared;\n");
    make_directory("build");
    enter_directory("build");
    expect(0, CLKILN("embed", "--root=../src/k", "../src/k/a.cl", "-I../src/kk", "-o../table.c",
                     "--name=beside"));
    enter_directory("..");
    remove_tree("src");
    clkiln_options options = load_table("beside");
    assert_string_equal(options.files[0].name, "../kk/shared.h");
    options.options = "-I../kk";
    assert_contains(text_built_from(&options, "a.cl"), "int shared;");
}

static void a_trial_by_variable_is_not_shipped(void **state)
{
    (void)state;
    write_file("k/a.cl", "int shipped;\n");
    write_file("trial/a.cl", "int trial;\n");
    set_variable("CLKILN_FILE_PATH", "trial");
    set_variable("CLKILN_BUILD_OPTIONS", format("-include %s", scratch_path("trial/a.cl")));
    const char *table = expect(0, CLKILN("embed", "--root=k", "a.cl", "-o-")).out;
    assert_contains(table, "int shipped;");
    assert_lacks(table, "int trial;");
}

static void an_include_that_leads_nowhere_gets_a_warning(void **state)
{
    (void)state;
    write_file("a.cl", "#include <clkiln/prelude.h>\n#include <stdint.h>\n#include \"b.h\"\n"
                       "#include MODEL\n#if __has_include(\"optional.h\")\n#endif\n");
    write_file("inc/b.h", "\n");
    const char *said = expect(0, CLKILN("embed", "a.cl", "a.cl", "-o-")).err;
    assert_contains(said, "a.cl includes \"b.h\", which is missing");
    assert_contains(said, "a.cl includes a macro that is not defined");
    assert_int_equal(count_occurrences(said, "warning"), 2);
    said = expect(0, CLKILN("embed", "a.cl", "-Iinc", "-DMODEL=\"b.h\"", "-o-")).err;
    assert_string_equal(said, "");
}

static void links_stay_one_file(void **state)
{
    (void)state;
    write_file("k/once.h", "#pragma once\nint once;\n");
    make_second_name("k/link.h", "once.h");
    write_file("k/a.cl", "#include \"once.h\"\n#include \"link.h\"\n" KERNEL("a"));
    write_file("k/b.cl", "#include \"link.h\"\n#include \"once.h\"\n" KERNEL("b"));
    expect(0, CLKILN("embed", "--root=k", "link.h", "a.cl", "b.cl", "-otable.c", "--name=linked"));
    remove_tree("k");
    const clkiln_options options = load_table("linked");
    assert_int_equal(count_occurrences(text_built_from(&options, "a.cl"), "int once;"), 1);
    assert_int_equal(count_occurrences(text_built_from(&options, "b.cl"), "int once;"), 1);
}

static void climbing_out_of_a_linked_folder_leads_to_the_same_file(void **state)
{
    (void)state;
    write_file("k/c.h", "int outer;\n");
    write_file("k/a/c.h", "int inner;\n");
    make_directory("k/a/s");
    make_link("k/link", "a/s");
    write_file("k/k.cl", "#include \"link/../c.h\"\n#include \"c.h\"\n" KERNEL("k"));
    expect(0, CLKILN("embed", "--root=k", "k.cl", "-otable.c", "--name=climbing", "--depfile=t.d"));
    remove_tree("k");
    const clkiln_options options = load_table("climbing");
    assert_contains(text_built_from(&options, "k.cl"), "int inner;");
    assert_contains(text_built_from(&options, "k.cl"), "int outer;");
}

static void any_text_survives_in_c_and_cxx(void **state)
{
    (void)state;
    const char *text = format("// \"\\n ?\?( ?\?\?- é \0017 \t*/ %70000s.\nint x;", "");
    const char *name = allows_any_name() ? "a \"?\?!.cl" : "a 'é!.cl";
    write_file(name, text);
    write_file("empty.cl", "");
    expect(0, CLKILN("embed", "empty.cl", name, "-otable.c", "--name=k", "--header=k.h"));
    const clkiln_options options = load_table("k");
    assert_string_equal(options.files[0].name, name);
    assert_string_equal(options.files[0].text, text);
    assert_int_equal(options.files[0].length, strlen(text));
    assert_string_equal(options.files[1].text, "");

    if (RUN_TOOL(C_COMPILER, "-xc++", "-fsyntax-only", "empty.cl").status != 0)
        skip(); /* it has no C++ */
    write_file("user.c", "#include \"k.h\"\n#include \"k.h\"\n"
                         "size_t count(void) { return k_count + !k[0].name; }\n");
    expect(0,
           RUN_TOOL(C_COMPILER, "-std=c++17", STRICT, "-xc++", "-fPIC", "-c", "table.c", "-ot.o"));
    expect(0, RUN_TOOL(C_COMPILER, "-std=c11", STRICT, "-shared", "-fPIC", "user.c", "t.o",
                       "-ouser.so"));
    size_t (*count)(void) = NULL;
    assert_null(
        kiln_load_symbols(scratch_path("user.so"), &(kiln_symbol){.name = "count"}, 1, &count));
    assert_int_equal(count(), 2);
}

/* Projects commit this text, so it may change only in ways that the old text survives. */
static void the_stored_format_still_loads(void **state)
{
    (void)state;
    write_file("table.c", "#include <clkiln/core.h>\n"
                          "const clkiln_file old[] = {\n"
                          "    {\"a.cl\", \"#include \\\"l.h\\\"\\n\", 15, NULL},\n"
                          "    {\"b.h\", \"int b;\\n\", 7, NULL},\n"
                          "    {\"l.h\", NULL, 0, \"b.h\"},\n"
                          "};\nconst size_t old_count = 3;\n");
    const clkiln_options options = load_table("old");
    assert_contains(text_built_from(&options, "a.cl"), "int b;");
}

static void the_output_depends_only_on_the_files(void **state)
{
    (void)state;
    write_file("k/a.cl", "#include \"b.cl\"\n");
    write_file("k/b.cl", KERNEL("b"));
    const char *first = expect(0, CLKILN("embed", "--root=k", "a.cl", "b.cl", "-o-")).out;
    rename_file("k", "moved");
    assert_string_equal(expect(0, CLKILN("embed", "--root=moved", "b.cl", "a.cl", "-o-")).out,
                        first);
}

static void a_manifest_brings_every_variant(void **state)
{
    (void)state;
    write_file("a.cl", "#include FORCE\n");
    write_file("lj.h", "int lj;\n");
    write_file("morse.h", "int morse;\n");
    write_file("m.json", "{\"programs\": [{\"file\": \"a.cl\","
                         "\"matrix\": {\"FORCE\": [\"\\\"lj.h\\\"\", \"<morse.h>\"]}}]}");
    const char *table = expect(0, CLKILN("embed", "--manifest=m.json", "-o-", "--depfile=d")).out;
    assert_contains(table, "int lj;");
    assert_contains(table, "int morse;");
    assert_contains(read_file("d", NULL), "  m.json\n");
}

static void a_failure_leaves_every_file_as_it_was(void **state)
{
    (void)state;
    write_file("a.cl", "#include \"a.h\"\n");
    write_file("a.h", "int a;\n");
    write_file("sub/a.cl", "int other;\n");
    write_file("m.json", "{\"programs\": [{\"file\": \"a.cl\", \"root\": \"sub\"}]}");
    write_file("t.c", "old");
    const char *before = list_tree(".");
    assert_contains(expect(2, CLKILN("embed", "a.cl")).err, "-o OUT.c");
    assert_contains(expect(2, CLKILN("embed", "none.cl", "-ot.c")).err, "none.cl");
    assert_contains(expect(2, CLKILN("embed", "a.cl", "-ot.c", "--name=a-b")).err,
                    "not a C identifier");
    assert_contains(expect(2, CLKILN("embed", "a.cl", "-ot.c", "--header=a.h")).err, "an input");
    assert_contains(expect(2, CLKILN("embed", "a.cl", "-ot.c", "--header=./t.c")).err,
                    "two outputs");
    assert_contains(expect(2, CLKILN("embed", "a.cl", "-ono/t.c", "--header=t.c")).err, "no/t.c");
    assert_contains(expect(2, CLKILN("embed", "a.cl", "-ot.c", "--manifest=m.json")).err, "both");
    assert_contains(expect(2, CLKILN("embed", "a.cl", "-ot.c", "--options=-isystem sub")).err,
                    "cannot know every file");
    assert_string_equal(read_file("t.c", NULL), "old");
    assert_string_equal(read_file("a.h", NULL), "int a;\n");
    assert_string_equal(list_tree("."), before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_table_builds_with_the_sources_gone),
        TEST(a_folder_beside_the_root_is_named_from_the_root),
        TEST(a_trial_by_variable_is_not_shipped),
        TEST(an_include_that_leads_nowhere_gets_a_warning),
        TEST(links_stay_one_file),
        TEST(climbing_out_of_a_linked_folder_leads_to_the_same_file),
        TEST(any_text_survives_in_c_and_cxx),
        TEST(the_stored_format_still_loads),
        TEST(the_output_depends_only_on_the_files),
        TEST(a_manifest_brings_every_variant),
        TEST(a_failure_leaves_every_file_as_it_was),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
