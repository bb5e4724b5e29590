/* Recordings on real compilers, and of a program that does not use the library. */
#include "harness.h"

#define MANIFEST "--manifest=moved/kernels.json"
/* The application works in "app". */
#define IN_APP(...) expect(0, CLKILN_IN("app", "run", __VA_ARGS__))

static const char source[] =
    "#include \"here.h\"\r\n#include <far.h>\r\n#include \"inc/near.h\"\r\n"
    "#include <near.h>\r\n// \xe9\r\n"
    "#ifdef CLKILN_VENDOR_QUALCOMM\r\n#define NAME adreno\r\n#endif\r\n"
    "#ifndef NAME\r\n#define NAME plain\r\n#endif\r\n"
    "kernel void NAME(global int *out) { *out = HERE + FAR + NEAR + N; }";

/* Returns the application's options. */
static const char *write_application(void)
{
    write_file("app/a.cl", source);
    write_file("app/here.h", "#define HERE 1\r\n");
    write_file("app/inc/near.h", "#pragma once\nenum { NEAR = 2 };\n");
    const char *folder = allows_any_name() ? "app/caf\xe9" : "app/café";
    write_file(format("%s/far.h", folder), "#define FAR 3\n");
    return format("-I. -I ./inc  -I%s -D N=4", scratch_path(folder));
}

/* Leaves the recording in "moved", the application's files in "hidden", and a new cache. */
static void record_and_move(const char *options)
{
    const test_process run = IN_APP("--record=../rec", "--", APPLICATION, "bare", "a.cl", options,
                                    "bare", "a.cl", options);
    assert_string_equal(run.out, "0 0 ");
    rename_file("rec", "moved");
    rename_file("app", "hidden");
    set_variable("CLKILN_CACHE_DIR", scratch_path("new-cache"));
}

static void warming_a_moved_recording_makes_the_application_hit(void **state)
{
    (void)state;
    const char *options = write_application();
    set_variable("CLKILN_NOOPT", "1");
    record_and_move(options);
    unset_variable("CLKILN_NOOPT");
    json_t *manifest = json_file("moved/kernels.json");
    assert_string_equal(of_each_program(manifest, "verbatim"), "true");
    assert_string_equal(read_file(format("moved/%s", text_at(manifest, "programs/0/file")), NULL),
                        source);

    assert_at(CLKILN_JSON(0, "build", MANIFEST), "programs/0/kernels", "[\"plain\"]");
    const char *key = text_at(CLKILN_JSON(0, "warm", MANIFEST), "programs/0/key");
    rename_file("hidden", "app");
    IN_APP("--report=../r.json", "--", APPLICATION, "bare", "a.cl", options);
    json_t *report = json_file("r.json");
    assert_string_equal(of_each_program(report, "key"), key);
    assert_string_equal(of_each_program(report, "origin"), "cache");
}

static void a_verbatim_program_can_be_built_in_other_ways(void **state)
{
    (void)state;
    record_and_move(write_application());
    assert_at(CLKILN_JSON(0, "build", MANIFEST, "--werror"), "programs/0/defines", "{}");
    assert_at(CLKILN_JSON(0, "build", MANIFEST, "--as=qualcomm-gpu"), "programs/0/kernels",
              "[\"adreno\"]");
    assert_at(CLKILN_JSON(0, "build", MANIFEST, "-DNAME=mine"), "programs/0/kernels", "[\"mine\"]");
    assert_at(CLKILN_JSON(0, "build", MANIFEST, "--options=-DNAME='o'p"), "programs/0/kernels",
              "[\"op\"]");
    assert_contains(expect(2, CLKILN("embed", MANIFEST, "-o", "out.c")).err, "cannot be embedded");

    const test_process run = CLKILN("build", MANIFEST, "--arch=sm_80", "--json");
    if (run.status != 3 || !lacks_nvrtc(run))
        assert_at(json_output(expect(0, run)), "programs/0/kernels", "[\"plain\"]");
}

static void errors_are_in_the_copies(void **state)
{
    (void)state;
    record_and_move(write_application());
    json_t *program = at(json_file("moved/kernels.json"), "programs/0");
    const char *copies[] = {
        format("moved/%s", json_string_value(json_object_get(at(program, "files"), "here.h"))),
        format("moved/%s", text_at(program, "file"))};
    for (size_t i = 0; i < COUNT(copies); i++) {
        const char *text = read_file(copies[i], NULL);
        write_file(copies[i], format("\n#error broken\n%s", text));
        const char *annotation = format("::error file=%s,line=2,", copies[i]);
        assert_contains(expect(1, CLKILN("build", MANIFEST, "--format=github")).out, annotation);
        assert_contains(expect(1, CLKILN("build", MANIFEST, "--format=github", "-DX")).out,
                        annotation);
        write_file(copies[i], text);
    }
}

static void probes_and_parts_of_programs_are_left_out(void **state)
{
    (void)state;
    write_file("app/probe.cl", "#error no such feature\n");
    write_file("app/part.cl",
               "int other(void);\nkernel void part(global int *o) { *o = other(); }");
    write_file("app/dated.cl", "constant char d[] = __DATE__;\n" KERNEL("dated"));
    write_file("app/good.cl", KERNEL("good"));
    const test_process run =
        IN_APP("--record=../moved", "--report=../r.json", "--", APPLICATION, "bare", "probe.cl", "",
               "compile", "part.cl", "", "bare", "good.cl", "", "bare", "dated.cl", "");
    assert_string_equal(run.out, "-11 0 0 0 ");
    assert_contains(run.err, ": it does not compile\n");
    assert_contains(run.err, ": it is compiled and linked in two steps\n");
    assert_at(json_file("r.json"), "programs/1/origin", "driver");
    assert_string_equal(of_each_program(CLKILN_JSON(0, "warm", MANIFEST), "kernels/0"),
                        "good | dated");
}

static void a_verbatim_program_without_files_reads_the_disk(void **state)
{
    (void)state;
    write_file("k/a.cl", "#include \"name.h\"\nkernel void NAME(global int *out) {}\n");
    write_file("inc/name.h", "#define NAME found\n");
    write_file(
        "k/m.json",
        "{\"programs\": [{\"file\": \"a.cl\", \"verbatim\": true, \"options\": \"-Iinc\"}]}");
    assert_at(CLKILN_JSON(0, "build", "--manifest=k/m.json"), "programs/0/kernels", "[\"found\"]");
}

static void a_program_that_links_the_library_hits(void **state)
{
    (void)state;
    make_directory("app");
    IN_APP("--record=../moved", "--", APPLICATION, "settings");
    set_variable("CLKILN_CACHE_DIR", scratch_path("new-cache"));
    assert_int_equal(json_array_size(at(CLKILN_JSON(0, "warm", MANIFEST), "programs")), 3);
    assert_string_equal(RUN(APPLICATION, "settings").out, "cache cache cache ");
}

static void a_program_of_several_parts_is_recorded_as_one(void **state)
{
    (void)state;
    write_file("app/app/lib/a.cl", "#include \"a.h\"\n");
    write_file("app/app/lib/a.h", "kernel void a(global int *out) { *out = 1; }\n");
    write_file("app/app/b.cl", "kernel void b(global int *out) { *out = 2; }\n");
    assert_string_equal(IN_APP("--record=../moved", "--", APPLICATION, "linked").out, "compiled ");
    set_variable("CLKILN_CACHE_DIR", scratch_path("new-cache"));
    rename_file("app", "hidden");
    json_t *warmed = CLKILN_JSON(0, "warm", MANIFEST);
    assert_int_equal(json_array_size(at(warmed, "programs")), 1);
    assert_int_equal(json_array_size(at(warmed, "programs/0/kernels")), 3);
    assert_contains(expect(0, CLKILN("cache", "list")).out, "lib/a.cl (object)");
    rename_file("hidden", "app");
    assert_string_equal(IN_APP("--", APPLICATION, "linked").out, "cache ");
}

static void a_cuda_program_is_seen_and_recorded(void **state)
{
    (void)state;
    const test_process run = expect(0, CLKILN("run", "--record=moved", "--", APPLICATION, "cuda"));
    if (lacks_nvrtc(run))
        skip();
    assert_string_equal(run.err, "");
    assert_at(json_file("moved/kernels.json"), "programs/0/backend", "cuda");
    set_variable("CLKILN_CACHE_DIR", scratch_path("new-cache"));
    expect(0, CLKILN("warm", MANIFEST, "--arch=sm_80"));
    assert_string_equal(RUN(APPLICATION, "cuda").out, "cache ");
}

static int preprocess_if_fake(void **state)
{
    const int status = scratch_setup(state);
    set_variable("FAKE_ICD_CPP", "1");
    set_variable("FAKE_ICD_DEVICES", "intel-cpu");
    return status;
}
#define RECORD_TEST(function)                                                                      \
    cmocka_unit_test_setup_teardown(function, preprocess_if_fake, scratch_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RECORD_TEST(warming_a_moved_recording_makes_the_application_hit),
        RECORD_TEST(a_verbatim_program_can_be_built_in_other_ways),
        RECORD_TEST(errors_are_in_the_copies),
        RECORD_TEST(probes_and_parts_of_programs_are_left_out),
        RECORD_TEST(a_verbatim_program_without_files_reads_the_disk),
        RECORD_TEST(a_program_that_links_the_library_hits),
        RECORD_TEST(a_program_of_several_parts_is_recorded_as_one),
        RECORD_TEST(a_cuda_program_is_seen_and_recorded),
    };
    /* The driver behind Wine cannot link, nor open a path of Windows. */
    if (kiln_tools_are_foreign())
        use_fake_driver();
    else
        use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
