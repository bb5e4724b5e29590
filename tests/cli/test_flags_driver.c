/* The request flags and linked files, from the command line and from manifests. */
#include "harness.h"

static void need_nvrtc(void)
{
    if (CLKILN("info", "--arch=sm_90").status != 0)
        skip();
}

static void check_flag(const char *file, const char *option, const char *word)
{
    const test_process refused = expect(1, CLKILN("build", "--arch=sm_90", file));
    assert_contains(refused.out, option);
    assert_contains(refused.out, word);
    assert_contains(text_at(CLKILN_JSON(1, "build", "--arch=sm_90", file), "programs/0/error"),
                    option);
    assert_at(CLKILN_JSON(0, "build", "--arch=sm_90", option, file), "programs/0/kernels",
              "[\"k\"]");
    write_file("k.json",
               format("{\"flags\": [\"%s\"], \"programs\": [{\"file\": \"%s\"}]}", word, file));
    assert_at(CLKILN_JSON(0, "build", "--arch=sm_90", "--manifest=k.json"), "programs/0/origin",
              "cache");
}

static void a_clash_with_the_integer_types_names_its_flag(void **state)
{
    (void)state;
    need_nvrtc();
    write_file("types.h", "typedef long int64_t;\n");
    write_file("k.cu", "#include \"types.h\"\n__global__ void k(int64_t *out) { *out = 1; }\n");
    check_flag("k.cu", "--no-integer-types", "no_integer_types");
}

static void a_clash_with_the_translation_names_its_flag(void **state)
{
    (void)state;
    need_nvrtc();
    write_file("k.cl", "#ifdef __CUDACC__\n#define ENTRY extern \"C\" __global__\n#endif\n"
                       "ENTRY void k(int *out) { *out = 1; }\n");
    check_flag("k.cl", "--no-opencl-shim", "no_opencl_shim");
}

static void opencl_under_another_name_gets_a_hint(void **state)
{
    (void)state;
    need_nvrtc();
    write_file("k.ocl", KERNEL("k"));
    assert_contains(expect(1, CLKILN("build", "--arch=sm_90", "k.ocl")).out, "ends in .cl");
    assert_refused("the suffix a starts with sm_90a", "build", "--arch=sm_86a", "k.ocl");
}

static void another_error_names_no_flag(void **state)
{
    (void)state;
    need_nvrtc();
    write_file("k.cu", "__global__ void k(int64_t *out) { *out = size_t; }\n");
    write_file("k.cl", "kernel void k(global int *out) { *out = absent; }\n");
    assert_lacks(expect(1, CLKILN("build", "--arch=sm_90", "k.cu", "k.cl")).out, "--no-");
}

static void the_other_flags_have_an_option_and_a_word(void **state)
{
    (void)state;
    write_file("a.cl", "#warning mind this\n" KERNEL("a"));
    assert_contains(
        expect(0, CLKILN("build", "--show-source", "--isolate", "-DMARK=7", "a.cl")).out,
        "#define MARK 7");
    expect(0, CLKILN("build", "--warm", "a.cl"));
    assert_at(CLKILN_JSON(0, "build", "a.cl"), "programs/0/origin", "cache");
    json_t *run = CLKILN_JSON(0, "build", "--verbatim", "--options=-DMARK=8", "a.cl");
    assert_at(run, "programs/0/options", "-DMARK=8");
    assert_at(run, "programs/0/defines", "{}");
    assert_refused("put -D and -I inside --options", "build", "--verbatim", "-DMARK", "a.cl");

    write_file("k.json", "{\"flags\": \"show_source\", \"programs\": [{\"file\": \"a.cl\"},"
                         "{\"file\": \"a.cl\", \"flags\": [\"werror\", \"isolate\"]},"
                         "{\"file\": \"a.cl\", \"flags\": [\"verbatim\", \"no_cache\"]}]}");
    run = CLKILN_JSON(1, "build", "--manifest=k.json");
    assert_string_equal(of_each_program(run, "ok"), "true | false | true");
    assert_contains(text_at(run, "programs/0/source"), "kernel void a");
    assert_at(run, "programs/2/defines", "{}");
}

static void write_parts(void)
{
    write_file("k/main.cl", "int twice(int);\nkernel void k(global int *o) { *o = twice(*o); }\n");
    write_file("k/lib/twice.cl",
               "#include \"factor.h\"\nint twice(int x) { return FACTOR * x; }\n");
    write_file("k/lib/factor.h", "#define FACTOR 2\n");
}

static void linked_files_come_from_options_and_manifests(void **state)
{
    (void)state;
    if (!real_driver_links())
        use_fake_driver();
    write_parts();
    expect(0, CLKILN("build", "--root=k", "--link=lib/twice.cl", "main.cl"));
    /* A shell completes the name from the working directory. */
    assert_at(CLKILN_JSON(0, "build", "--root=k", "--link=k/lib/twice.cl", "main.cl"),
              "programs/0/origin", "cache");
    write_file("k/k.json",
               "{\"link\": \"lib/twice.cl\", \"programs\": [{\"file\": \"main.cl\", \"link\": "
               "[\"lib/twice.cl\"]}, {\"file\": \"lib/twice.cl\"}]}");
    json_t *run = CLKILN_JSON(0, "build", "--manifest=k/k.json");
    assert_at(run, "programs/0/origin", "cache");
    assert_string_equal(of_each_program(run, "kernels"), "[\"k\"] | []");
    /* As from find and xargs. */
    run = CLKILN_JSON(0, "build", "--link=k/lib/twice.cl", "--link", scratch_path("k/lib/twice.cl"),
                      "./k/main.cl", "./k/lib/twice.cl");
    assert_string_equal(of_each_program(run, "kernels"), "[\"k\"] | []");
    assert_contains(text_at(CLKILN_JSON(2, "build", "--root=k", "--link=absent.cl", "main.cl"),
                            "programs/0/error"),
                    "absent.cl");
}

static void tables_and_editors_get_the_linked_files(void **state)
{
    (void)state;
    write_parts();
    const char *table =
        expect(0, CLKILN("embed", "--root=k", "--link=lib/twice.cl", "main.cl", "-o", "-")).out;
    assert_contains(table, "\"lib/factor.h\"");
    json_t *entries = json_loads(expect(0, CLKILN("build", "--root=k", "--link=lib/twice.cl",
                                                  "main.cl", "--format=compile-commands"))
                                     .out,
                                 0, NULL);
    const char *const names[] = {"k/main.cl", "k/lib/twice.cl", "k/lib/factor.h"};
    assert_int_equal(json_array_size(entries), COUNT(names));
    for (size_t i = 0; i < COUNT(names); i++)
        assert_at(entries, format("%zu/file", i), scratch_path(names[i]));
    json_decref(entries);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_clash_with_the_integer_types_names_its_flag),
        TEST(a_clash_with_the_translation_names_its_flag),
        TEST(opencl_under_another_name_gets_a_hint),
        TEST(another_error_names_no_flag),
        TEST(the_other_flags_have_an_option_and_a_word),
        TEST(linked_files_come_from_options_and_manifests),
        TEST(tables_and_editors_get_the_linked_files),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
