/* The command line on a real compiler. */
#include "harness.h"

static json_t *device_info(void)
{
    /* Builds obey this variable, but `info` lists every device unless it is given one. */
    const char *device = get_variable("CLKILN_DEVICE");
    return CLKILN_JSON(0, "info", "--device", device ? device : "0");
}

static bool driver_is(const char *name)
{
    return strcmp(text_at(device_info(), "devices/0/implementation"), name) == 0;
}

static void a_matrix_warms_and_then_comes_from_the_cache(void **state)
{
    (void)state;
    write_file("my kernels/a.cl", "#include \"name.h\"\nkernel void NAME(N)(global int *out) {}\n");
    write_file("my kernels/name.h", "#define PASTE(n) k##n\n#define NAME(n) PASTE(n)\n");
    write_file("m.json", "{\"root\": \"my kernels\","
                         "\"programs\": [{\"file\": \"a.cl\", \"matrix\": {\"N\": [1, 2]}}]}");
    expect(0, CLKILN("warm", "--manifest=m.json"));
    json_t *run = CLKILN_JSON(0, "build", "--manifest=m.json");
    assert_string_equal(of_each_program(run, "origin"), "cache | cache");
    assert_string_equal(of_each_program(run, "kernels/0"), "k1 | k2");
}

static void the_caret_allows_for_tabs_and_wide_characters(void **state)
{
    (void)state;
    write_file("a.cl", format("kernel void a(global int *out) {\n"
                              "\t/* é漢 */\t*out = nothing;\n"
                              "%300s*out = never;%300s}\n",
                              "", ""));
    const test_process run = expect(1, CLKILN("build", "a.cl"));
    assert_contains(run.out, "    2 |     /* é漢 */   *out = nothing;\n"
                             "      |                        ^\n");
    assert_contains(run.out,
                    format("    3 | ...%93s*out = never;%94s...\n      | %103s^\n", "", "", ""));
    assert_string_equal(run.err, "");
}

static void a_warning_is_said_once(void **state)
{
    (void)state;
    if (driver_is("rusticl"))
        skip(); /* it has a log only for a failed build */
    write_file("a.cl", "kernel void a(global int *out) { *out == 1; }\n");
    test_process run = expect(0, CLKILN("build", "a.cl"));
    assert_int_equal(count_occurrences(run.out, "warning: "), 1);
    assert_string_equal(run.err, "");

    write_file("b.cl", "#warning careful\n" KERNEL("b"));
    run = expect(0, CLKILN("build", "b.cl"));
    assert_int_equal(count_occurrences(run.out, "warning: "), 1);
    /* PoCL preprocesses the source again in the command's process, and prints a count. */
    if (!driver_is("PoCL") || strcmp(run.err, "1 warning generated.\n") != 0)
        assert_string_equal(run.err, "");
}

static void the_drivers_other_messages_pass(void **state)
{
    (void)state;
    /* The driver behind Wine prints to Wine's own streams. */
    if (!driver_is("PoCL") || kiln_tools_are_foreign())
        skip();
    write_file("a.cl", "#pragma clang __debug llvm_fatal_error\n");
    assert_contains(CLKILN("build", "--jobs=0", "a.cl").err, "LLVM ERROR");
}

static void info_finds_the_warp_size(void **state)
{
    (void)state;
    json_t *info = device_info();
    assert_true(json_integer_value(at(info, "devices/0/warp_size")) > 0);
    assert_at(info, "devices/0/defines/CLKILN_WARP_SIZE", text_at(info, "devices/0/warp_size"));
}

static void cuda_compiles_with_no_gpu_and_no_platform(void **state)
{
    (void)state;
    use_fake_driver();
    set_variable("FAKE_ICD_DEVICES", "no-platform");
    write_file("a.cu", "template <int N> __global__ void fill(int *out) { *out = N; }\n");
    const test_process run =
        CLKILN("warm", "--backend=cuda", "--arch=sm_80", "--instance=fill<3>", "--json", "a.cu");
    if (run.status == 3 && lacks_nvrtc(run))
        skip();
    assert_at(json_output(expect(0, run)), "programs/0/kernels", "[\"fill<3>\"]");
    assert_at(CLKILN_JSON(0, "build", "--arch=sm_80", "--instance=fill<3>", "a.cu"),
              "programs/0/origin", "cache");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_matrix_warms_and_then_comes_from_the_cache),
        TEST(the_caret_allows_for_tabs_and_wide_characters),
        TEST(a_warning_is_said_once),
        TEST(the_drivers_other_messages_pass),
        TEST(info_finds_the_warp_size),
        TEST(cuda_compiles_with_no_gpu_and_no_platform),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
