/* Manifests and matrices. */
#include "harness.h"

/* So that the JSON in these tests can be read, ' stands for ". */
static const char *quoted(const char *text)
{
    char *json = copy_text(text);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

static const char *manifest(const char *text)
{
    write_file("p/a.cl", KERNEL("a"));
    write_file("p/m.json", quoted(text));
    return "--manifest=p/m.json";
}

/* A manifest with one program that has these members too. */
static const char *program_with(const char *members)
{
    return manifest(format("{'programs': [{'file': 'a.cl', %s}]}", members));
}

static void values_become_exact_defines(void **state)
{
    (void)state;
    const char *const wanted[][3] = {
        {"BIG", "9007199254740993", "9007199254740993"},
        {"SUM", "0.30000000000000004", "0.30000000000000004"},
        {"WHOLE", "2.0", "2.0"},
        {"RAW", "'1.5f * x'", "1.5f * x"},
        {"ON", "true", "1"},
        {"OFF", "false", "absent"},
        {"NONE", "null", "absent"},
    };
    const char *defines = "'Z': 0";
    const char *options = "";
    for (size_t i = 0; i < COUNT(wanted); i++) {
        defines = format("%s, '%s': %s", defines, wanted[i][0], wanted[i][1]);
        options = format("%s -D%s=7", options, wanted[i][0]);
    }
    json_t *run =
        CLKILN_JSON(0, "build",
                    manifest(format("{'defines': {%s}, 'programs': [{'file': 'a.cl'},"
                                    "{'file': 'a.cl', 'options': '%s', 'defines': {%s}}]}",
                                    defines, options, defines)));
    for (size_t i = 0; i < COUNT(wanted); i++)
        assert_string_equal(of_each_program(run, format("defines/%s", wanted[i][0])),
                            format("%s | %s", wanted[i][2], wanted[i][2]));
}

static void the_nearer_setting_wins(void **state)
{
    (void)state;
    const char *flag = manifest(
        "{'options': '-DA=top -DB=top -DC=top', 'defines': {'D': 'top', 'E': 'top'}, 'math': "
        "'fast',"
        " 'precision': 'single', 'programs': [{'file': 'a.cl', 'defines': {'A': 'program'},"
        " 'options': '-DD=program', 'precision': 64, 'matrix': {'B': ['matrix']}}]}");
    json_t *run = CLKILN_JSON(0, "build", flag, "-DC='typed'", "-DE=typed", "--math=default");
    const char *const wanted[][2] = {{"A", "program"}, {"B", "matrix"}, {"C", "'typed'"},
                                     {"D", "program"}, {"E", "typed"},  {"CLKILN_PRECISION", "64"}};
    for (size_t i = 0; i < COUNT(wanted); i++)
        assert_at(run, format("programs/0/defines/%s", wanted[i][0]), wanted[i][1]);
    assert_lacks(text_at(run, "programs/0/options"), "fast");
}

static void paths_start_at_the_manifest(void **state)
{
    (void)state;
    write_file("k/a.cl", "#include <x.h>\n");
    write_file("k/top/x.h", KERNEL("top"));
    write_file("k/near/x.h", KERNEL("near"));
    write_file("k/typed/x.h", KERNEL("typed"));
    const char *flag =
        manifest("{'root': '../k', 'include': 'top', 'programs': [{'file': 'a.cl'},"
                 "{'file': 'a.cl', 'include': ['near']}, {'file': 'a.cl', 'root': '.'}]}");
    assert_string_equal(of_each_program(CLKILN_JSON(0, "build", flag), "kernels/0"),
                        "top | near | a");
    json_t *run = CLKILN_JSON(0, "build", flag, "--root=k", "-Ityped");
    assert_string_equal(of_each_program(run, "kernels/0"), "typed | typed | typed");

    write_file("b.cl", KERNEL("b"));
    run = CLKILN_JSON(0, "build", manifest("{'programs': [{'file': 'a.cl'}, {'file': 'b.cl'}]}"));
    assert_string_equal(of_each_program(run, "kernels/0"), "a | b");
}

static void a_matrix_gives_readable_distinct_names(void **state)
{
    (void)state;
    json_t *run = CLKILN_JSON(0, "build",
                              program_with("'name': 'nb', 'matrix': {'TILE': [8, 0.5], 'van der "
                                           "Waals': [{'GEOM': true, 'V': '_G'}, {}]}"));
    assert_string_equal(of_each_program(run, "name"),
                        "nb[TILE=8,GEOM] | nb[TILE=8] | nb[TILE=0.5,GEOM] | nb[TILE=0.5]");
    assert_string_equal(of_each_program(run, "defines/TILE"), "8 | 8 | 0.5 | 0.5");
    assert_string_equal(of_each_program(run, "defines/V"), "_G | absent | _G | absent");

    run = CLKILN_JSON(0, "build",
                      program_with("'matrix': {'x': [{'M': 1, 'F': true}, {'M': 1, 'F': false},"
                                   "{'M': 1, 'F': false}]}"));
    assert_string_equal(of_each_program(run, "name"),
                        "a.cl[M=1,F] | a.cl[M=1,!F] | a.cl[M=1,!F] #2");
}

static void each_convention_gets_its_own_variables(void **state)
{
    (void)state;
    write_file("gmx/a.cl", KERNEL("gmx"));
    set_variable("GMX_OCL_FILE_PATH", "gmx");
    const char *flag = manifest("{'conventions': 'clblast', 'precision': 32, 'programs': ["
                                "{'file': 'a.cl', 'routine': 'DOT', 'c_version': 1.2},"
                                "{'file': 'a.cl', 'conventions': 'gromacs'},"
                                "{'file': 'a.cl', 'conventions': 'none', 'preamble': 'int p;'}]}");
    start_journal();
    json_t *run = CLKILN_JSON(0, "build", flag);
    assert_string_equal(of_each_program(run, "kernels/0"), "a | gmx | a");
    assert_string_equal(of_each_program(run, "defines/ROUTINE_DOT"), "1 | absent | absent");
    assert_int_equal(journal_count("compile", "int p;"), 1);
}

static void warming_serves_the_application(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "amd");
    expect(0, CLKILN("warm", program_with("'name': 'x', 'defines': {'DT': 0.1, 'N': -3}")));
    const clkiln_define defines[] = {clkiln_define_integer("N", -3),
                                     clkiln_define_double("DT", .1)};
    const test_device device = open_fake_device("amd");
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.root = "p"), NULL);
    clkiln_report *report = NULL;
    clReleaseProgram(clkiln_build(
        kiln, device.context, device.id,
        CLKILN_REQUEST(.file = "a.cl", .defines = defines, .define_count = 2), &report));
    assert_int_equal(report->origin, CLKILN_ORIGIN_CACHE);
    clkiln_report_free(report);
    clkiln_close(kiln);
    close_device(device);
}

static void mistakes_are_named_with_their_place(void **state)
{
    (void)state;
    const char *const manifests[][2] = {
        {"", "p/m.json is empty"},
        {"[]", "must be an object"},
        {"{}", "has no \"programs\""},
        {"{'programs': []}", "programs must be a list of one program or more"},
        {"{'programs': ['a.cl']}", "programs[0] must be an object"},
        {"{'programs': [{'file': 'a.cl'}, {}]}", "programs[1] has no \"file\""},
        {"{'progams': []}", "unknown key \"progams\""},
        {"{'matrix': {}}", "unknown key \"matrix\""},
        {"{'math': 'fast',\n'math': 'fast'}", "p/m.json:2:6: duplicate object key"},
        {"{ // ours\n}", "JSON has no comments"},
        {"{} # ours", "JSON has no comments"},
        {"{'programs': [1,]}", "a comma too many"},
        {"{'programs': [],}", "a comma too many"},
        {"{'root': 'caf\xe9'}", "save the manifest as UTF-8"},
    };
    const char *const members[][2] = {
        {"'define': {}", "programs[0]: unknown key \"define\""},
        {"'name': 3", "programs[0].name must be a string, but is 3"},
        {"'include': ['a', '']", "programs[0].include[1] is empty"},
        {"'math': 'quick'", "programs[0].math: \"quick\" is unknown"},
        {"'defines': ['A']", "programs[0].defines must be an object"},
        {"'defines': {'A': [1]}", "programs[0].defines.A must be a number"},
        {"'defines': {'A': 18446744073709551615}", "write the number as a string"},
        {"'matrix': {'N': []}", "programs[0].matrix.N must be a list of one value or more"},
        {"'matrix': {'N': 4}", "programs[0].matrix.N must be a list"},
        {"'matrix': {'N': [1, [2]]}", "programs[0].matrix.N[1] must be"},
    };
    for (size_t i = 0; i < COUNT(manifests); i++)
        assert_refused(manifests[i][1], "build", manifest(manifests[i][0]));
    for (size_t i = 0; i < COUNT(members); i++)
        assert_refused(members[i][1], "build", program_with(members[i][0]));
    assert_refused("No such file", "build", "--manifest=none.json");
    assert_refused("Is a directory", "build", "--manifest=p");
}

static void a_huge_matrix_is_refused(void **state)
{
    (void)state;
    const char *axes = "'A': [1, 2]";
    for (int i = 0; i < 70; i++)
        axes = format("%s, 'A%d': [1, 2]", axes, i);
    assert_refused("more than 10000 programs", "build",
                   program_with(format("'matrix': {%s}", axes)));
}

static void windows_editors_are_understood(void **state)
{
    (void)state;
    const char *flag =
        manifest("\xef\xbb\xbf{\r\n'programs': [{'file': 'a.cl', 'name': 'é'}]}\r\n");
    assert_at(CLKILN_JSON(0, "build", flag), "programs/0/name", "é");
    const char *const wide[] = {"\xff\xfe{\0}\0", "\xfe\xff\0{\0}", "{\0 \0}\0", "\0{\0 \0}"};
    for (size_t i = 0; i < COUNT(wide); i++) {
        write_bytes("p/m.json", wide[i], 6);
        assert_refused("UTF-16", "build", flag);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(values_become_exact_defines),
        TEST(the_nearer_setting_wins),
        TEST(paths_start_at_the_manifest),
        TEST(a_matrix_gives_readable_distinct_names),
        TEST(each_convention_gets_its_own_variables),
        TEST(warming_serves_the_application),
        TEST(mistakes_are_named_with_their_place),
        TEST(a_huge_matrix_is_refused),
        TEST(windows_editors_are_understood),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
