/* --arch, --resources and --limit, as far as they need no vendor's compiler. */
#include "harness.h"

#define NAMES                                                                                      \
    "registers, scalar_registers, spill_bytes, private_bytes, local_bytes, subgroup_size or "      \
    "max_group_size"

static void a_wrong_limit_is_refused(void **state)
{
    (void)state;
    assert_refused("--limit: \"spills\" is unknown; use " NAMES, "build", "--limit=spills=0",
                   "a.cl");
    assert_refused("\"\" is unknown; use " NAMES, "build", "--limit", "=4", "a.cl");
    assert_refused("\"024\" is unknown", "build", "--limit=local_bytes=1,024", "a.cl");
    assert_refused("as in registers=64", "build", "--limit=registers", "a.cl");
    const char *const values[] = {"", "-1", "1.5", "64k", "0x10", "1 0", "99999999999999999999"};
    for (size_t i = 0; i < COUNT(values); i++)
        assert_refused(format("\"%s\" is not a limit on registers", values[i]), "build",
                       format("--limit=registers=%s", values[i]), "a.cl");
}

static void a_wrong_limit_in_a_manifest_is_refused(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"{\"spils\": 0}", "programs[0].limits: \"spils\" is unknown; use " NAMES},
        {"{\"registers\": -1}", "limits.registers must be a whole number, 0 or more, or null"},
        {"{\"registers\": 1.5}", "but is 1.5"},
        {"{\"registers\": \"64\"}", "but is \"64\""},
        {"{\"registers\": false}", "but is false"},
        {"[\"registers=64\"]", "limits must be an object such as {\"spill_bytes\": 0}"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_file("k.json",
                   format("{\"programs\": [{\"file\": \"a.cl\", \"limits\": %s}]}", cases[i][0]));
        assert_refused(cases[i][1], "build", "--manifest=k.json");
    }
}

static void the_later_limit_on_a_figure_wins(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    write_file("k.json",
               "{\"limits\": {\"spill_bytes\": 0, \"registers\": 99.0}, \"programs\": ["
               "{\"file\": \"a.cl\"},"
               "{\"file\": \"a.cl\", \"limits\": {\"spill_bytes\": 64, \"registers\": null}}]}");
    json_t *run = CLKILN_JSON(0, "build", "--manifest=k.json");
    assert_string_equal(of_each_program(run, "limits/spill_bytes"), "0 | 64");
    assert_string_equal(of_each_program(run, "limits/registers"), "99 | absent");
    run = CLKILN_JSON(0, "build", "--manifest=k.json", "--limit=spill_bytes=1",
                      "--limit= spill_bytes = 08, registers=none");
    assert_string_equal(of_each_program(run, "limits"),
                        "{\"spill_bytes\":8} | {\"spill_bytes\":8}");
    expect(0, CLKILN("embed", "--manifest=k.json", "-o", "table.c"));
}

static void a_limit_on_an_untold_figure_is_noted_in_every_format(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "pocl");
    write_file("a.cl", KERNEL("a"));
    write_file("b.cl", KERNEL("b"));
    const char *const formats[][2] = {{"text", "note: "},
                                      {"github", "\n::notice title=a.cl::"},
                                      {"junit", "<system-out>note: "},
                                      {"json", "\""}};
    for (size_t i = 0; i < COUNT(formats); i++)
        assert_contains(
            expect(0, CLKILN("build", "--limit=spill_bytes=0", "--format", formats[i][0], "a.cl"))
                .out,
            format("%sthe limit on spill_bytes is not checked", formats[i][1]));
    const char *out = expect(0, CLKILN("build", "--limit=spill_bytes=0", "a.cl", "b.cl")).out;
    assert_int_equal(count_occurrences(out, "is not checked"), 1);
}

static void json_has_a_row_for_each_kernel_on_a_device(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a") KERNEL("b"));
    json_t *run = CLKILN_JSON(0, "build", "--resources", "a.cl");
    assert_at(run, "programs/0/arch", "null");
    assert_at(run, "programs/0/resources/1/kernel", "b");
    assert_at(run, "programs/0/resources/1/scalar_registers", "null");
    assert_int_equal(json_object_size(at(run, "programs/0/resources/1")), 8);
}

static void options_that_contradict_an_architecture_are_refused(void **state)
{
    (void)state;
    assert_refused("empty name", "build", "--arch=gfx90a, ,dg2", "a.cl");
    assert_refused("either it or --device", "build", "--arch=dg2", "--device=gpu", "a.cl");
    assert_refused("in two commands", "build", "--arch=sm_90,dg2", "--as=arm-gpu", "a.cl");
    assert_refused("--backend opencl when it names gfx90a", "build", "--backend=cuda",
                   "--arch=sm_90,gfx90a", "a.cl");
    assert_refused("a.cu is CUDA C++", "build", "--arch=gfx90a,dg2", "a.cl", "a.cu");
    write_file("k.json", "{\"programs\": [{\"file\": \"a.cuh\", \"backend\": \"cuda\"}]}");
    assert_refused("a.cuh is CUDA C++", "build", "--arch=dg2", "--manifest=k.json");
}

static void a_missing_compiler_stops_the_run_and_is_listed(void **state)
{
    (void)state;
    set_variable("CLKILN_COMGR", "no such library");
    json_t *run = CLKILN_JSON(3, "build", "--arch=gfx90a", "a.cl");
    assert_contains(text_at(run, "error"), "CLKILN_COMGR");
    assert_at(run, "programs", "[]");
    json_t *info = CLKILN_JSON(0, "info");
    assert_at(info, "compilers/0/vendor", "AMD");
    assert_contains(text_at(info, "compilers/0/error"), "CLKILN_COMGR");
}

static void building_opens_no_command_queue(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    set_variable("FAKE_ICD_FAIL", "clCreateCommandQueue:0");
    assert_at(CLKILN_JSON(0, "warm", "a.cl"), "programs/0/kernels", "[\"a\"]");
    assert_at(CLKILN_JSON(0, "info", "--backend=opencl"), "devices/0/error", "absent");
    set_variable("FAKE_ICD_FAIL", "clCreateContext:0");
    assert_contains(expect(3, CLKILN("build", "a.cl")).err, "clCreateContext");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_wrong_limit_is_refused),
        TEST(a_wrong_limit_in_a_manifest_is_refused),
        TEST(the_later_limit_on_a_figure_wins),
        TEST(a_limit_on_an_untold_figure_is_noted_in_every_format),
        TEST(json_has_a_row_for_each_kernel_on_a_device),
        TEST(options_that_contradict_an_architecture_are_refused),
        TEST(a_missing_compiler_stops_the_run_and_is_listed),
        TEST(building_opens_no_command_queue),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
