/* Recordings of a program that links the library, and the manifest's keys for them. */
#include "harness.h"

#define RECORD(...) expect(0, CLKILN("run", "--record=rec", "--", APPLICATION, __VA_ARGS__))
#define MANIFEST "--manifest=rec/kernels.json"

static void write_tree(void)
{
    write_file("app/kernels/main.cl", "#include \"inc/a.h\"\n#include <b.h>\n#include <link.h>\n"
                                      "#include \"up/../c.h\"\n"
                                      "#if 0\n#include \"absent.h\"\n#endif\n" KERNEL("main_"));
    write_file("app/kernels/inc/a.h",
               "\xef\xbb\xbf#pragma once\r\n#include <clkiln/prelude.h>\r\n");
    write_file("app/outside/b.h", "#define B_H 1\n");
    write_file("app/outside/c.h", "#define C_H 1\n");
    make_directory("app/outside/deep");
    make_second_name("app/kernels/inc/link.h", "a.h");
    if (has_links()) {
        make_link("app/kernels/up", "../outside/deep");
    } else {
        make_directory("app/kernels/up");
        write_file("app/kernels/c.h", "#define C_H 1\n");
    }
}

/* Warms a new cache from the recording, in another place and while the application's files are
 * away. Returns what the application then prints. */
static const char *warm_elsewhere_and_play(const char *scene)
{
    make_directory("app");
    make_directory("other");
    rename_file("rec", "other/moved");
    rename_file("app", "hidden");
    set_variable("CLKILN_CACHE_DIR", scratch_path("new-cache"));
    expect(0, CLKILN_IN("other", "warm", "--manifest=moved/kernels.json"));
    rename_file("hidden", "app");
    return expect(0, RUN(APPLICATION, scene)).out;
}

static void every_setting_of_a_handle_and_a_request_is_recorded(void **state)
{
    (void)state;
    const test_process run = RECORD("settings");
    assert_string_equal(run.out, "compiled compiled compiled ");
    assert_string_equal(run.err, "");
    assert_string_equal(warm_elsewhere_and_play("settings"), "cache cache cache ");
}

static void files_on_disk_are_recorded_under_their_names(void **state)
{
    (void)state;
    write_tree();
    assert_string_equal(RECORD("files").out, "compiled compiled compiled compiled ");
    expect(0, CLKILN("warm", MANIFEST, "--cache-dir=here"));
    set_variable("CLKILN_CACHE_DIR", "here");
    assert_string_equal(RUN(APPLICATION, "files").out, "cache cache cache cache ");
    assert_string_equal(warm_elsewhere_and_play("files"), "cache cache cache cache ");
}

static void the_copies_win_over_the_applications_files(void **state)
{
    (void)state;
    write_tree();
    RECORD("files");
    write_file("app/outside/b.h", "#error edited\n");
    assert_string_equal(of_each_program(CLKILN_JSON(0, "build", MANIFEST), "origin"),
                        "cache | cache | cache | cache");
}

static void an_absolute_include_under_the_root_is_found_without_it(void **state)
{
    (void)state;
    write_tree();
    RECORD("absolute_include");
    assert_at(CLKILN_JSON(0, "build", MANIFEST), "programs/0/origin", "cache");
    remove_tree("app");
    assert_at(CLKILN_JSON(0, "build", MANIFEST), "programs/0/kernels", "[\"k\"]");
}

static void a_batch_is_recorded(void **state)
{
    (void)state;
    RECORD("batch");
    assert_string_equal(warm_elsewhere_and_play("batch"), "cache cache cache ");
}

static void any_bytes_survive_and_no_name_leaves_the_directory(void **state)
{
    (void)state;
    assert_string_equal(
        expect(0, CLKILN("run", "--record=a/b/rec", "--", APPLICATION, "odd_bytes")).out,
        "compiled ");
    rename_file("a/b/rec", "rec");
    assert_string_equal(list_tree("a"), "a/b/\n");
    const char *names = list_tree("rec");
    assert_int_equal(count_occurrences(names, "\n"), 5);
    assert_int_equal(strspn(names, "abcdefghijklmnopqrstuvwxyz0123456789_-./\n"), strlen(names));
    assert_string_equal(warm_elsewhere_and_play("odd_bytes"), "cache ");
}

static void variables_are_not_recorded(void **state)
{
    (void)state;
    const char *const variables[][2] = {
        {"CLKILN_NOOPT", "1"}, {"CLKILN_DEBUG", "1"}, {"CLKILN_BUILD_OPTIONS", "-DX -Iy -w"}};
    for (size_t i = 0; i < COUNT(variables); i++)
        set_variable(variables[i][0], variables[i][1]);
    RECORD("settings");
    for (size_t i = 0; i < COUNT(variables); i++)
        unset_variable(variables[i][0]);
    assert_string_equal(warm_elsewhere_and_play("settings"), "cache cache cache ");
}

static void a_recording_holds_only_what_can_pass(void **state)
{
    (void)state;
    const char *said =
        RECORD("broken", "plain", "unpinned", "dated", "plain", "dated", "inspect").err;
    assert_contains(said, "these programs are left out of the recording:\n"
                          "  probe: it does not compile\n  loose: unpinned: ");
    assert_string_equal(of_each_program(CLKILN_JSON(0, "warm", MANIFEST), "name"), "plain | dated");
    assert_contains(RECORD("broken").err, "the recording has no programs");
    assert_at(json_file("rec/kernels.json"), "programs", "[]");
}

static void recording_again_harms_no_file(void **state)
{
    (void)state;
    write_file("rec/notes.txt", "mine");
    RECORD("plain");
    const char *before = list_tree("rec");
    RECORD("plain");
    assert_string_equal(list_tree("rec"), before);

    const char *copy =
        format("rec/%s", text_at(json_file("rec/kernels.json"), "programs/0/source"));
    write_file(copy, "edited");
    RECORD("plain");
    assert_string_equal(read_file(copy, NULL), "edited");
    assert_string_equal(read_file("rec/notes.txt", NULL), "mine");
    assert_at(CLKILN_JSON(0, "build", MANIFEST), "programs/0/origin", "cache");
}

static void a_manifest_of_the_users_is_not_replaced(void **state)
{
    (void)state;
    const char *manifest = "{\"programs\": [{\"file\": \"a.cl\"}]}";
    write_file("kernels.json", manifest);
    assert_contains(expect(125, CLKILN("run", "--record=.", "--", SCRIPT, "write", "ran")).err,
                    "is not a recording");
    assert_string_equal(list_tree("."), "./kernels.json\n");
    assert_string_equal(read_file("kernels.json", NULL), manifest);
}

static void the_command_line_adds_to_a_recording(void **state)
{
    (void)state;
    RECORD("plain");
    json_t *run = CLKILN_JSON(0, "build", MANIFEST, "-DN=3", "--as=arm-gpu,intel-gpu");
    assert_string_equal(of_each_program(run, "defines/N"), "3 | 3");
    assert_string_equal(of_each_program(run, "as"), "arm-gpu | intel-gpu");
    assert_contains(expect(2, CLKILN("embed", MANIFEST, "-o", "out.c")).err,
                    "plain is a recorded program, which cannot be embedded");
    assert_at(CLKILN_JSON(2, "build", MANIFEST, "--root=missing"), "programs/0/status",
              "CLKILN_ERROR_NOT_FOUND");
}

static void bad_keys_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\"verbatim\": 1", "verbatim must be true or false"},
        {"\"verbatim\": true, \"source\": \"a.cl\"", "is its \"file\""},
        {"\"source\": \"gone.cl\"", "source: cannot read ./gone.cl"},
        {"\"source\": \".\"", "is not a regular file"},
        {"\"files\": []", "files must be an object"},
        {"\"files\": {\"a.h\": 1}", "files.a.h must be a path"},
        {"\"files\": {\"a.h\": {\"same_as\": \"b.h\", \"x\": 1}}", "files.a.h must be a path"},
        {"\"directory\": \"/\"", "directory needs \"files\""},
        {"\"handle_defines\": 1", "handle_defines must be an object"},
        {"\"backend\": \"metal\"", "use opencl or cuda"},
        {"\"overrides\": {\"size\": 1}", "\"size\" is unknown"},
        {"\"overrides\": {\"type\": 4294967296}", "type must be a small integer"},
        {"\"flags\": [\"hot\"]", "\"hot\" is unknown"},
        {"\"encoding\": \"utf16\"", "encoding must be \"latin1\""},
        {"\"encoding\": \"latin1\", \"name\": \"\\u0100\"", "not in its encoding"},
    };
    write_file("a.cl", KERNEL("a"));
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_file("m.json", format("{\"programs\": [{\"file\": \"a.cl\", %s}]}", cases[i][0]));
        assert_refused(cases[i][1], "build", "--manifest=m.json");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_setting_of_a_handle_and_a_request_is_recorded),
        TEST(files_on_disk_are_recorded_under_their_names),
        TEST(the_copies_win_over_the_applications_files),
        TEST(an_absolute_include_under_the_root_is_found_without_it),
        TEST(a_batch_is_recorded),
        TEST(any_bytes_survive_and_no_name_leaves_the_directory),
        TEST(variables_are_not_recorded),
        TEST(a_recording_holds_only_what_can_pass),
        TEST(recording_again_harms_no_file),
        TEST(a_manifest_of_the_users_is_not_replaced),
        TEST(the_command_line_adds_to_a_recording),
        TEST(bad_keys_are_refused),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
