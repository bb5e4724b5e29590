/* What clkiln makes of a module before any driver sees it. */
#include "spirv/modules.h"

#include "source/specs.h"

#include <math.h>

/* The error's message, or "". */
static const char *problem_of(const clkiln_request *request)
{
    clkiln *kiln = clkiln_open(NULL, NULL);
    clkiln_report *report = NULL;
    const clkiln_status status = clkiln_inspect(kiln, NULL, request, &report);
    const char *message = format("%s", report->error.message);
    assert_int_equal(status, *message ? CLKILN_ERROR_INPUT : CLKILN_OK);
    clkiln_report_free(report);
    clkiln_close(kiln);
    return message;
}

#define PROBLEM_OF(...) problem_of(CLKILN_REQUEST(__VA_ARGS__))

static void a_cut_at_any_byte_shows(void **state)
{
    (void)state;
    const char *const names[] = {"kernels", "library", "caller", "reals"};
    for (size_t i = 0; i < COUNT(names); i++) {
        const test_module module = take_module(names[i]);
        assert_string_equal(PROBLEM_OF(.source = module.bytes, .source_length = module.size), "");
        for (size_t size = 5; size < module.size; size++)
            assert_contains(PROBLEM_OF(.source = module.bytes, .source_length = size), "cut short");
        assert_contains(PROBLEM_OF(.source = module.bytes), "needs its length");
    }
}

static void a_type_of_absurd_size_is_damage(void **state)
{
    (void)state;
    const char *const types[] = {"OpTypeInt 1073741856 0", "OpTypeInt 0 0",
                                 "OpTypeVector %i 4194307"};
    for (size_t i = 0; i < COUNT(types); i++) {
        write_file("a.spvasm", format("%%i = OpTypeInt 32 0\n%%t = %s\n", types[i]));
        assert_int_equal(RUN("spirv-as", "a.spvasm", "-o", "a.spv").status, 0);
        assert_contains(PROBLEM_OF(.file = "a.spv"), "damaged at byte 36");
    }
}

static void what_only_resembles_a_module_is_named(void **state)
{
    (void)state;
    take_module("shader");
    assert_contains(PROBLEM_OF(.file = "shader.spv"), "a shader for Vulkan");
    const char *const others[] = {"", "\x03\x02", "kernel void k() {}", "BC\xc0\xde"};
    for (size_t i = 0; i < COUNT(others); i++) {
        write_file("other.SPV", others[i]);
        assert_contains(PROBLEM_OF(.file = "other.SPV"), "does not start with the magic number");
    }
    const char *assembly = RUN("spirv-dis", "shader.spv").out;
    assert_contains(PROBLEM_OF(.source = assembly), "spirv-as");
    assert_contains(PROBLEM_OF(.source = assembly, .file = "a.spv"), "spirv-as");
    assert_contains(PROBLEM_OF(.source = RUN("spirv-dis", "--no-header", "shader.spv").out),
                    "spirv-as");
}

static void a_constant_that_does_not_fit_is_named(void **state)
{
    (void)state;
    take_module("kernels");
    const struct {
        clkiln_spec spec;
        const char *problem;
    } cases[] = {
        {{7, .text = "1"}, "no specialization constant 7; it has "},
        {{4, CLKILN_SPEC_INT64, .integer = 1}, "is a 32-bit integer, not a 64-bit integer"},
        {{6, CLKILN_SPEC_INT32, .integer = 1}, "constant 6 of kernels.spv is a float, not a 32"},
        {{6, CLKILN_SPEC_FLOAT, .integer = 1}, "in that type's member alone"},
        {{4, .integer = 1}, "specs[0] must have"},
        {{4, (clkiln_spec_type)99, .integer = 1}, "specs[0] must have"},
        {{2, CLKILN_SPEC_INT8, .integer = 256}, "cannot be \"256\""},
        {{2, .text = "-129"}, "cannot be"},
        {{1, .text = "2"}, "is a bool, and cannot be"},
        {{4, .text = "1.5"}, "cannot be"},
        {{4, .text = "--1"}, "cannot be"},
        {{4, .text = ""}, "cannot be"},
        {{5, .text = "18446744073709551616"}, "cannot be"},
        {{6, .text = "1e39"}, "cannot be"},
        {{6, .text = "0,5"}, "cannot be"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_contains(PROBLEM_OF(.file = "kernels.spv", .specs = &cases[i].spec, .spec_count = 1),
                        cases[i].problem);
    assert_contains(PROBLEM_OF(.file = "kernels.spv", .spec_count = 1), "specs[0] must have");
    assert_contains(PROBLEM_OF(.source = "int a;", SPECS({4, .text = "1"})), "only SPIR-V has");
}

/* The assembler's own module, with `literal` as the default. */
static test_module assembled(const char *type, const char *literal)
{
    write_file("a.spvasm", format("OpCapability Kernel\nOpMemoryModel Physical64 OpenCL\n"
                                  "OpDecorate %%v LinkageAttributes \"v\" Export\n"
                                  "OpDecorate %%c SpecId 0\n%%t = %s\n"
                                  "%%c = OpSpecConstant %%t %s\n"
                                  "%%p = OpTypePointer CrossWorkgroup %%t\n"
                                  "%%v = OpVariable %%p CrossWorkgroup %%c\n",
                                  type, literal));
    assert_int_equal(RUN("spirv-as", "a.spvasm", "-o", "a.spv").status, 0);
    test_module module = {0};
    module.bytes = read_file("a.spv", &module.size);
    return module;
}

static void a_value_gets_the_words_that_the_assembler_gives_it(void **state)
{
    (void)state;
    const char *const half = "OpTypeFloat 16", *const single = "OpTypeFloat 32";
    const struct {
        const char *type, *literal;
        clkiln_spec spec;
    } cases[] = {
        {"OpTypeInt 8 0", "255", {.text = "-1"}},
        {"OpTypeInt 16 0", "10", {.text = "010"}},
        {"OpTypeInt 64 0", "0xfffffffffffffffe", {.text = "18446744073709551614"}},
        {"OpTypeInt 64 0", "0x8000000000000000", {0, CLKILN_SPEC_INT64, .integer = INT64_MIN}},
        {single, "0.1", {.text = "0.1f"}},
        {single, "3.4028235e38", {.text = "3.4028235e38"}},
        {single, "-0x1p128", {0, CLKILN_SPEC_FLOAT, .real = -INFINITY}},
        {"OpTypeFloat 64", "0x1p-1074", {0, CLKILN_SPEC_DOUBLE, .real = 0x1p-1074}},
        {"OpTypeFloat 64", "-0x0p0", {0, CLKILN_SPEC_DOUBLE, .real = -0.0}},
        {"OpTypeFloat 64", "0x1.5555555555555p-2", {0, CLKILN_SPEC_DOUBLE, .real = 1.0 / 3}},
        {half, "0", {.text = "0"}},
        {half, "-0x1.998p-4", {.text = "-0.1"}},
        {half, "65504", {.text = "65519"}},
        {half, "2048", {.text = "2049"}},
        {half, "2052", {.text = "2051"}},
        {half, "2048", {.text = "2047.5"}},
        {half, "0x1p-24", {.text = "0x1.1p-25"}},
        {half, "0x1p-14", {.text = "0x1.ffep-15"}},
        {half, "0x1.8p16", {0, CLKILN_SPEC_HALF, .real = NAN}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const test_module start = assembled(cases[i].type, "1");
        const test_module wanted = assembled(cases[i].type, cases[i].literal);
        kiln_arena arena = {0};
        kiln_spirv module;
        kiln_specs specs = {0};
        assert_null(kiln_spirv_read(&module, (kiln_bytes){start.bytes, start.size}, &arena));
        assert_true(kiln_specs_take(&specs, &cases[i].spec, 1, &arena, NULL) &&
                    kiln_specs_apply(&specs, &module, "", NULL));
        assert_memory_equal(module.words, wanted.bytes, wanted.size);
        kiln_arena_free(&arena);
    }
}

static void a_group_can_give_a_constant_its_id(void **state)
{
    (void)state;
    take_module("reals");
    assert_contains(PROBLEM_OF(.file = "reals.spv", SPECS({2, .text = "x"})), "is a double");
    assert_contains(PROBLEM_OF(.file = "reals.spv", SPECS({1, .text = "65520"})), "is a half");
    assert_string_equal(PROBLEM_OF(.file = "reals.spv", SPECS({2, .text = "x"}, {2, .text = "1"})),
                        "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_cut_at_any_byte_shows),
        TEST(a_type_of_absurd_size_is_damage),
        TEST(what_only_resembles_a_module_is_named),
        TEST(a_constant_that_does_not_fit_is_named),
        TEST(a_value_gets_the_words_that_the_assembler_gives_it),
        TEST(a_group_can_give_a_constant_its_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
