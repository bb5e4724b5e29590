/* What only Windows has: backslashes, drives, names that ignore case, and files in use. */
#include "harness.h"

static const char *with_backslashes(const char *path)
{
    char *copy = copy_text(path);
    for (char *slash = copy; (slash = strchr(slash, '/'));)
        *slash = '\\';
    return copy;
}

static const char *on_drive(const char *name)
{
    assert_int_equal(scratch_path(name)[1], ':');
    return with_backslashes(scratch_path(name));
}

/* After a backslash, n and t would be escapes. */
static void write_tree(void)
{
    write_file("src/k/new/a.cl", "#include <x.h>\n");
    write_file("src/k/top/new/x.h", KERNEL("x"));
}

static const char *key_of(json_t *run)
{
    assert_at(run, "programs/0/kernels", "[\"x\"]");
    return text_at(run, "programs/0/key");
}
#define KEY(...) key_of(CLKILN_JSON(0, "build", __VA_ARGS__))

static void backslashes_in_arguments_mean_what_slashes_do(void **state)
{
    (void)state;
    write_tree();
    const char *key = KEY("--root=src/k", "-Itop/new", "new/a.cl");
    assert_string_equal(KEY("--root=src\\k", "-Itop\\new", "new\\a.cl"), key);
    /* As PowerShell completes them. */
    assert_string_equal(
        KEY("--root", ".\\src\\k\\", "-I", ".\\src\\k\\top\\new\\", ".\\src\\k\\new\\a.cl"), key);
    assert_string_equal(KEY("--root", on_drive("src/k/"), "-Itop/new", "new/a.cl"), key);
    KEY("-I", on_drive("src/k/top/new"), on_drive("src/k/new/a.cl"));
    KEY("-I", on_drive("src/k/top/new") + strlen("C:"),
        format("%.2ssrc\\k\\new\\a.cl", on_drive("")));
}

static void a_backslash_in_an_option_string_stays_one(void **state)
{
    (void)state;
    write_tree();
    KEY("--root=src/k", "--options=-I top\\new", "new/a.cl");
    KEY(format("--options=-I\"%s\"", on_drive("src/k/top/new")), "src/k/new/a.cl");
    set_variable("CLKILN_BUILD_OPTIONS", "-Isrc\\k\\top\\new\\ -w");
    KEY("src/k/new/a.cl");
}

static void a_manifest_may_have_backslashes_and_drives(void **state)
{
    (void)state;
    write_tree();
    const char *key = KEY("--root=src/k", "-Itop/new", "new/a.cl");
    const char *const roots[] = {"..\\src\\k", on_drive("src/k")};
    for (size_t i = 0; i < COUNT(roots); i++) {
        json_t *manifest = json_pack("{ss ss s[{ss}]}", "root", roots[i], "include", "top\\new",
                                     "programs", "file", "new\\a.cl");
        write_file("p/m.json", keep(json_dumps(manifest, 0)));
        json_decref(manifest);
        assert_string_equal(KEY("--manifest=p\\m.json"), key);
        assert_string_equal(KEY("--manifest", on_drive("p/m.json")), key);
    }
}

static void a_table_has_slashes_however_its_files_were_named(void **state)
{
    (void)state;
    write_tree();
    const char *table =
        expect(0, CLKILN("embed", "--root=src/k", "-Itop/new", "new/a.cl", "-o-")).out;
    expect(0, CLKILN("embed", "--root=src\\k\\", "-Itop\\new", "src\\k\\new\\a.cl", "-o",
                     on_drive("src/t.c"), "--depfile=src\\t.d"));
    assert_string_equal(read_file("src/t.c", NULL), table);
    /* Not every build tool takes "C\:" for a drive. */
    assert_contains(read_file("src/t.d", NULL), format("\n  %.3s", scratch_path("")));
}

static void annotations_name_paths_with_slashes(void **state)
{
    (void)state;
    write_file("repo/src/a.cl", "#pragma fake error no\n");
    set_variable("GITHUB_WORKSPACE", on_drive("repo"));
    assert_contains(expect(1, CLKILN("build", "--format=github", "repo\\src\\a.cl")).out,
                    "::error file=src/a.cl,line=1,");
}

static void another_case_does_not_hide_a_clash_of_files(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    assert_contains(expect(2, CLKILN("embed", "a.cl", "-oA.CL")).err, "an input");
    assert_contains(expect(2, CLKILN("embed", "a.cl", "-ot.c", "--header=.\\T.C")).err,
                    "two outputs");
    assert_string_equal(list_tree("."), "./a.cl\n");
    assert_string_equal(read_file("a.cl", NULL), KERNEL("a"));
}

static void the_null_device_takes_an_output(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    expect(0, CLKILN("embed", "a.cl", "-oNUL"));
    expect(0, CLKILN("run", "--report=nul", "--", SCRIPT));
    assert_string_equal(list_tree("."), "./a.cl\n");
}

/* The C library's fopen() lets nobody remove the file. */
static void an_output_in_use_is_left_as_it_was(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    write_file("t.c", "old");
    FILE *reader = fopen("t.c", "rb");
    assert_non_null(reader);
    const test_process run = CLKILN("embed", "a.cl", "-ot.c");
    fclose(reader);
    assert_contains(expect(2, run).err, "cannot write t.c");
    assert_string_equal(read_file("t.c", NULL), "old");
    assert_string_equal(list_tree("."), "./a.cl\n./t.c\n");
}

static void a_path_may_be_longer_than_260_characters(void **state)
{
    (void)state;
    const char *deep = format("%0150d/%0150d", 1, 2);
    write_file(format("%s/a.cl", deep), "#include \"x.h\"\n");
    write_file(format("%s/x.h", deep), KERNEL("x"));
    set_variable("CLKILN_CACHE_DIR", on_drive(format("%s/cache", deep)));
    expect(0, CLKILN("warm", "--root", with_backslashes(deep), "a.cl"));
    assert_at(CLKILN_JSON(0, "build", "--root", deep, "a.cl"), "programs/0/origin", "cache");
    expect(0, CLKILN("embed", "--root", deep, "a.cl", "-o", format("%s/t.c", deep)));
    assert_contains(read_file(format("%s/t.c", deep), NULL), "kernel void x");
}

/* No signal tells such an end from another. */
static void warming_finishes_what_a_killed_process_left(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "pocl");
    const test_process run = CLKILN("run", "--warm", "--", APPLICATION, "plain", "killed");
    assert_string_equal(expect(KILN_STATUS_KILLED, run).err, "");
    assert_string_equal(of_each_program(CLKILN_JSON(0, "cache", "list"), "warmed"), "true | true");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(backslashes_in_arguments_mean_what_slashes_do),
        TEST(a_backslash_in_an_option_string_stays_one),
        TEST(a_manifest_may_have_backslashes_and_drives),
        TEST(a_table_has_slashes_however_its_files_were_named),
        TEST(annotations_name_paths_with_slashes),
        TEST(another_case_does_not_hide_a_clash_of_files),
        TEST(the_null_device_takes_an_output),
        TEST(an_output_in_use_is_left_as_it_was),
        TEST(a_path_may_be_longer_than_260_characters),
        TEST(warming_finishes_what_a_killed_process_left),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
