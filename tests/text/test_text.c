/* What os/text.h, os/bytes.h and os/character.h do on every system. */
#include "os/character.h"
#include "os/text.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define BYTES(text) ((kiln_bytes){text, sizeof(text) - 1})

static void patterns_match_whole_texts(void **state)
{
    (void)state;
    static const struct {
        const char *pattern, *match, *other;
    } cases[] = {{"", "", "a"},
                 {"a*c", "a/b/c", "a/b/cd"},
                 {"*a*ab", "aaab", "ab"},
                 {"fp[0-9]?([0-9]).h", "fp16.h", "fp128.h"},
                 {"[-+*/]=", "-=", ",="},
                 {"void [*]", "void *", "void x"},
                 {"@(a|b?(c|d))e", "bde", "bcde"},
                 {"@(x[);|]*|y)", "x|z", "y)"},
                 {"*@(|a)", "b", NULL},
                 {"@(nan|ilogb)(*|)", "nan(x|)", "nan"},
                 {"?(*/)cub/*", "a/cub/cub/b", "acub/b"},
                 {"[\x80-\xff]*", "\xc3\xa9", "e"}};
    for (size_t i = 0; i < COUNT(cases); i++)
        if (!kiln_matches_pattern(cases[i].pattern, cases[i].match) ||
            (cases[i].other && kiln_matches_pattern(cases[i].pattern, cases[i].other)))
            fail_msg("%s", cases[i].pattern);
}

/* A matcher that backtracks would never finish. */
static void ambiguous_patterns_finish_on_long_texts(void **state)
{
    (void)state;
    enum { SIZE = 20000 };
    static const char *const parts[] = {"?(a)", "@(*a|a*)", "*a"};
    static char text[SIZE + 1];
    memset(text, 'a', SIZE);
    for (size_t i = 0; i < COUNT(parts); i++) {
        char pattern[KILN_LONGEST_PATTERN + 1];
        size_t size = 0;
        while (size + strlen(parts[i]) + strlen("*b") < sizeof pattern)
            size += (size_t)snprintf(pattern + size, sizeof pattern - size, "%s", parts[i]);
        memcpy(pattern + size, "*b", sizeof "*b");
        text[SIZE - 1] = 'a';
        assert_false(kiln_matches_pattern(pattern, text));
        text[SIZE - 1] = 'b';
        assert_true(kiln_matches_pattern(pattern, text));
    }
}

static void case_is_ignored_in_ascii_only(void **state)
{
    (void)state;
    assert_true(kiln_equal_ignoring_case("MiB az", "mIb AZ"));
    assert_false(kiln_equal_ignoring_case("Mi", "MiB"));
    assert_false(kiln_equal_ignoring_case("MiB", "Mi"));
    assert_false(kiln_equal_ignoring_case("[", "{"));
    assert_false(kiln_equal_ignoring_case("\xc9", "\xe9"));
    assert_string_equal(kiln_find_ignoring_case("an InInTel", "intel"), "InTel");
    assert_string_equal(kiln_find_ignoring_case("", ""), "");
    assert_null(kiln_find_ignoring_case("Inte", "intel"));
}

static void searches_keep_within_their_ends(void **state)
{
    (void)state;
    static const char text[] = "abaab\0ab";
    assert_ptr_equal(kiln_find_or_end(text, 'b'), text + 1);
    assert_ptr_equal(kiln_find_or_end(text, 'c'), text + 5);
    assert_ptr_equal(kiln_find_last(text, text + 7, 'b'), text + 4);
    assert_ptr_equal(kiln_find_last(text, text + 1, 'a'), text);
    assert_null(kiln_find_last(text + 2, text + 4, 'b'));
    assert_ptr_equal(kiln_find_text(text + 1, text + 8, "ab"), text + 3);
    assert_ptr_equal(kiln_find_text(text + 4, text + 8, "ab"), text + 6);
    assert_null(kiln_find_text(text + 4, text + 7, "ab"));
    assert_ptr_equal(kiln_find_text(text, text, ""), text);
    assert_int_equal(kiln_length_up_to(text, 3), 3);
    assert_int_equal(kiln_length_up_to(text, 8), 5);
}

static void expect_utf8(kiln_encoding encoding, kiln_bytes wide, bool is_whole, const char *wanted)
{
    char utf8[11] = "";
    size_t size = sizeof utf8 - 1;
    assert_int_equal(kiln_convert_to_utf8(encoding, wide, utf8, &size), is_whole);
    assert_int_equal(size, strlen(wanted));
    assert_string_equal(utf8, wanted);
}

static void wide_text_is_converted_up_to_its_first_fault(void **state)
{
    (void)state;
    static const char all[] = "z\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80";
    expect_utf8(KILN_UTF16, BYTES("\xff\xfez\0\xe9\0\xac\x20\x3d\xd8\0\xde"), true, all);
    expect_utf8(KILN_UTF16, BYTES("\xfe\xff\0z\0\xe9\x20\xac\xd8\x3d\xde\0"), true, all);
    expect_utf8(KILN_UTF32, BYTES("\xff\xfe\0\0z\0\0\0\xe9\0\0\0\xac\x20\0\0\0\xf6\1\0"), true,
                all);
    expect_utf8(KILN_UTF32, BYTES("\0\0\xfe\xff\0\x10\xff\xff"), true, "\xf4\x8f\xbf\xbf");
    expect_utf8(KILN_UTF16, BYTES("\xff\xfez\0z"), false, "z");
    expect_utf8(KILN_UTF16, BYTES("\xff\xfez\0\0\xd8"), false, "z");
    expect_utf8(KILN_UTF16, BYTES("\xff\xfez\0\0\xd8z\0"), false, "z");
    expect_utf8(KILN_UTF16, BYTES("\xff\xfez\0\0\xdc\0\xdc"), false, "z");
    expect_utf8(KILN_UTF32, BYTES("\0\0\xfe\xff\0\0\xd8\0\0\0\xdc\0"), false, "");
    expect_utf8(KILN_UTF32, BYTES("\0\0\xfe\xff\0\x11\0\0"), false, "");
    expect_utf8(KILN_UTF16, BYTES("\xff\xfez\0\xe9\0\xac\x20\x3d\xd8\0\xdez\0"), false, all);
}

static void characters_take_their_columns(void **state)
{
    (void)state;
    static const long cases[][2] = {
        {KILN_NOT_UTF8, 1}, {'a', 1},    {0xad, 1},    {0x2ff, 1},   {0x300, 0},   {0x36f, 0},
        {0x370, 1},         {0x1161, 0}, {0x200b, 0},  {0x3099, 0},  {0x4e2d, 2},  {0xac00, 2},
        {0xff21, 2},        {0xff61, 1}, {0x1f600, 2}, {0xe0100, 0}, {0x10ffff, 1}};
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(kiln_character_columns(cases[i][0]), cases[i][1]);
}

static void expect_real(const char *text, double wanted, const char *wanted_rest)
{
    double value = 0;
    const char *rest = NULL;
    assert_true(kiln_read_real(text, &value, &rest));
    assert_memory_equal(&value, &wanted, sizeof value);
    assert_string_equal(rest, wanted_rest);
}

static void expect_printed(double value, const char *wanted)
{
    char text[32];
    snprintf(text, sizeof text, "%g", value);
    kiln_use_decimal_point(text);
    assert_string_equal(text, wanted);
}

static void numbers_have_a_point(void **state)
{
    (void)state;
    expect_real("1.5 GB", 1.5, " GB");
    expect_real("1,5", 1, ",5");
    expect_real("1,5.5", 1, ",5.5");
    expect_real("-.25e1.5", -2.5, ".5");
    expect_real("2.", 2, "");
    expect_real("2x.5", 2, "x.5");
    expect_real(".", 0, ".");
    expect_real("0x1.8p1f", 3, "f");
    expect_real("-inf", -INFINITY, "");
    errno = 0;
    expect_real("1.5e999", INFINITY, "");
    assert_int_equal(errno, ERANGE);
    expect_printed(-12.25, "-12.25");
    expect_printed(1.5e30, "1.5e+30");
    expect_printed(1e-30, "1e-30");
    expect_printed(7, "7");
}

int main(int count, char **arguments)
{
    if (count > 1 &&
        (!setlocale(LC_NUMERIC, arguments[1]) || *localeconv()->decimal_point == '.')) {
        fprintf(stderr, "%s is no locale with a decimal separator of its own\n", arguments[1]);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patterns_match_whole_texts),
        cmocka_unit_test(ambiguous_patterns_finish_on_long_texts),
        cmocka_unit_test(case_is_ignored_in_ascii_only),
        cmocka_unit_test(searches_keep_within_their_ends),
        cmocka_unit_test(wide_text_is_converted_up_to_its_first_fault),
        cmocka_unit_test(characters_take_their_columns),
        cmocka_unit_test(numbers_have_a_point)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
