/* What the rewrite of OpenCL C leaves alone, and that no text upsets it. */
#include "source/table.h"
#include "support/support.h"
#include "translate/translate.h"

static const char *translate(kiln_arena *arena, const char *text, const kiln_cl_lessons *lessons)
{
    const kiln_strings results =
        kiln_opencl_to_cuda(arena, &(kiln_strings){.items = &text, .count = 1}, lessons);
    assert_false(arena->failed);
    return results.items[0];
}

static const char *rewritten(const char *text)
{
    kiln_arena arena = {0};
    const char *result = format("%s", translate(&arena, text, &(kiln_cl_lessons){0}));
    kiln_arena_free(&arena);
    return result;
}

static void leaves_other_text_alone(void **state)
{
    (void)state;
    static const char *const texts[] = {
        "",
        "/* a << b */ // (float4)(a, b) \\\n v.xy << n\n",
        "char *s = \"a << b \\\" local int x[2]; \";",
        "#include <global/v.xy>\n#include \"a<<b.h\"\n",
        "#if (A << B) > 'a' \\\n && C >> D\n#elif (X) Y\n#endif\n",
        " # if A << B\n%:elif A >> B\n#\\ \nelif C << D\n#endif\n",
        "#error it's global << n\n",
        "#pragma unroll N << 1\n#pragma once",
        "int f(int a) { if (a) return (a << 3) | (int)(a) * (a) - 1; return g(a)[a].x; }",
    };
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_string_equal(rewritten(texts[i]), texts[i]);
}

static void leaves_its_own_headers_alone(void **state)
{
    (void)state;
    size_t headers = 0;
    for (size_t i = 0; i < kiln_builtin_file_count; i++) {
        const clkiln_file *file = &kiln_builtin_files[i];
        if (kiln_starts_with(file->name, "clkiln/opencl_as_cuda")) {
            assert_string_equal(rewritten(file->text), file->text);
            headers++;
        }
    }
    assert_true(headers > 1);
}

static void sees_through_continued_lines(void **state)
{
    (void)state;
    assert_string_equal(rewritten("a <\\ \n< b"), "a <\\ \n< __kiln_shift << b");
    assert_string_equal(rewritten("glo\\\nbal int *p"), "   \\\n    int *p");
    assert_string_equal(rewritten("// x\na >> b"), "// x\na >> __kiln_shift >> b");
}

static void converts_offsets_only_in_kernels(void **state)
{
    (void)state;
    assert_contains(rewritten("kernel void k(local int *p) {}"), "__KILN_BIND");
    assert_lacks(rewritten("kernel void k(void) BODY void f(local int *p) {}"), "__KILN_BIND");
    assert_lacks(rewritten("kernel void k(void) BODY int f(local int *p) {}"), "__KILN_BIND");
#define SPLIT(first, before)                                                                       \
    "#if A\n" first "\n#else\n" before "kernel void k\n#endif\n(local int *p) {}"
    assert_contains(rewritten(SPLIT("kernel void f", "")), "__KILN_BIND");
    assert_lacks(rewritten(SPLIT("void f", "")), "__KILN_BIND");
    assert_lacks(rewritten(SPLIT("void f", "int x;")), "__KILN_BIND");
}

static void repeats_operands_only_as_a_last_resort(void **state)
{
    (void)state;
    const char *text = "#define PICK(c, a, b) (c ? a : b)\n";
    kiln_arena arena = {0};
    kiln_cl_lessons lessons = {.needs = KILN_CL_NO_CPP_WORDS | KILN_CL_VECTOR_CHOICES};
    assert_true(kiln_cl_learn(&arena, &lessons, "vector_at<0> scalar_at<0>"));
    assert_contains(translate(&arena, text, &lessons), "__KILN_EITHER_ONCE(");
    assert_contains(translate(&arena, format("%s__func__", text), &lessons), "__KILN_EITHER(");
    assert_true(kiln_cl_learn(&arena, &lessons, "any other error"));
    assert_contains(translate(&arena, text, &lessons), "__KILN_EITHER(");
    assert_false(kiln_cl_learn(&arena, &lessons, "any other error"));
    kiln_arena_free(&arena);
}

static bool gets_option(kiln_arena *arena, const char *text, const char *option)
{
    kiln_strings options = {0};
    kiln_opencl_add_header_options(arena, &(kiln_strings){.items = &text, .count = 1}, &options);
    return kiln_strings_have(&options, option);
}

static void tells_which_texts_need_half(void **state)
{
    (void)state;
    static const char *const with[] = {"a\nhalf x;",
                                       "half16",
                                       "#define T(n) half##n",
                                       "ha\\\nlf",
                                       "vstorea_half3_rtz",
                                       "x * 1e3h",
                                       "0x1p-3H",
                                       "HALF_MAX",
                                       "M_PI_H"};
    static const char *const without[] = {"",
                                          "half_sqrt(half_width)",
                                          "/* half */ \"half\" // half",
                                          "#ifndef MESH_H\n",
                                          "halfway + 1.0f + M_PI_F",
                                          "/* half"};
    kiln_arena arena = {0};
    for (size_t i = 0; i < COUNT(with); i++)
        assert_false(gets_option(&arena, with[i], "-D__KILN_WITHOUT_HALF"));
    for (size_t i = 0; i < COUNT(without); i++)
        assert_true(gets_option(&arena, without[i], "-D__KILN_WITHOUT_HALF"));
    kiln_arena_free(&arena);
}

static const char *random_text(kiln_arena *arena, test_random *random)
{
    static const char *const pieces[] = {"(",
                                         ")",
                                         "(",
                                         ")",
                                         "[",
                                         "]",
                                         "{",
                                         "}",
                                         ";",
                                         ",",
                                         "*",
                                         "=",
                                         ".",
                                         "##",
                                         "<<",
                                         ">>=",
                                         "\n",
                                         "\\\n",
                                         "'",
                                         "\"",
                                         "/*",
                                         "*/",
                                         "//",
                                         "1",
                                         "local ",
                                         "L ",
                                         "int ",
                                         "float4",
                                         "xy ",
                                         "void ",
                                         "kernel ",
                                         "struct ",
                                         "for",
                                         "const ",
                                         "global ",
                                         "__attribute__((",
                                         "reqd_work_group_size(",
                                         "\n#define M ",
                                         "\n#define F(",
                                         "\n#if A\n",
                                         "\n#pragma ",
                                         "\n#else\n",
                                         "\n#endif\n",
                                         "?",
                                         "^",
                                         ":",
                                         "typedef ",
                                         "enum ",
                                         "volatile ",
                                         "new ",
                                         "\n#"};
    const char *text = "";
    for (size_t length = random_below(random, 24); length > 0; length--)
        text = kiln_format(arena, "%s%s", text, pieces[random_below(random, COUNT(pieces))]);
    return text;
}

static void keeps_the_lines_of_any_text(void **state)
{
    (void)state;
    test_random random = {4};
    for (int i = 0; i < 20000; i++) {
        kiln_arena arena = {0};
        const char *text = random_text(&arena, &random);
        kiln_cl_lessons lessons = {.needs = i % 2 ? ~0U : KILN_CL_NO_CPP_WORDS};
        assert_true(kiln_cl_learn(&arena, &lessons, "vector_at<0> scalar_at<1>"));
        const char *result = translate(&arena, text, &lessons);
        if (count_occurrences(result, "\n") != count_occurrences(text, "\n"))
            fail_msg("lines changed in:\n%s", text);
        kiln_arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(leaves_other_text_alone),
        TEST(leaves_its_own_headers_alone),
        TEST(sees_through_continued_lines),
        TEST(converts_offsets_only_in_kernels),
        TEST(keeps_the_lines_of_any_text),
        TEST(tells_which_texts_need_half),
        TEST(repeats_operands_only_as_a_last_resort),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
