#include "oracle/defines.h"

#include "oracle/program.h"

#include <inttypes.h>
#include <math.h>

static bool is_typed(const define *made)
{
    return made->layer == IN_HANDLE || made->layer == IN_REQUEST;
}

/* `spelled` is the value as an option string has it. */
static void set_text(generator *from, define *made, const char *value, const char *spelled)
{
    made->value = value;
    made->typed = clkiln_define_raw(made->name, value);
    made->option = format("-D%s%s=%s", ONE_IN(from, 4) ? " " : "", made->name, spelled);
}

/* For text that holds no quotes of its own. */
static void set_expression(generator *from, define *made, const char *value)
{
    const char *quote = ONE_IN(from, 2) ? "'" : "\"";
    set_text(from, made, value, strchr(value, ' ') ? format("%s%s%s", quote, value, quote) : value);
}

static void draw_number(generator *from, define *made)
{
    static const int64_t edges[] = {0, -1, INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MAX, INT64_MIN};
    const int64_t number = ONE_IN(from, 3) ? PICK(from, edges) : (int64_t)BELOW(from, 300) - 100;
    set_expression(from, made,
                   number == INT64_MIN ? "(-9223372036854775807-1)" : format("%" PRId64, number));
    made->typed = clkiln_define_integer(made->name, number);
}

static void draw_character(generator *from, define *made)
{
    static const char *const letters[] = {"'n'", "'t'", "'N'", "'7'", "('n'+1)"};
    static const char *const others[] = {"'\\n'",   "'\\t'",   "'\\0'", "'\\\\'", "'\\''",
                                         "'\\x41'", "'\\101'", "' '",   "','",    "'\"'"};
    const bool is_letter = !(from->features & ESCAPES) || ONE_IN(from, 2);
    const char *value = is_letter ? PICK(from, letters) : PICK(from, others);
    set_text(from, made, value, is_letter && ONE_IN(from, 4) ? format("\"%s\"", value) : value);
}

static void draw_integer(generator *from, define *made)
{
    static const char *const expressions[] = {"1+2", "40 + 2", "(1 << 6)", "0x7fu", "1 ? 60 : 2"};
    switch (BELOW(from, from->features & CHARACTERS ? 7 : 4)) {
    case 0:
        made->value = "1";
        made->typed = clkiln_define_flag(made->name);
        made->option = format("-D%s", made->name);
        break;
    case 1:
        set_expression(from, made, PICK(from, expressions));
        break;
    case 2:
    case 3:
        draw_number(from, made);
        break;
    default:
        draw_character(from, made);
    }
}

static void draw_real(generator *from, define *made)
{
    const double fraction = (double)(int64_t)random_next(&from->random) / 0x1p63;
    const double real = ldexp(fraction, (int)BELOW(from, 200) - 100);
    const bool is_float = ONE_IN(from, 2);
    set_expression(from, made, is_float ? format("%af", (double)(float)real) : format("%a", real));
    made->typed = is_float ? clkiln_define_float(made->name, (float)real)
                           : clkiln_define_double(made->name, real);
}

static void draw_string(generator *from, define *made)
{
    static const char *const plain[] = {"a", "7", " ", "/*", "//", "%s", "-I"};
    static const char *const awkward[] = {"\"", "\\", "\n", "?\?/", "\xc3\xa9", "\1", "'", "7"};
    const char *text = "";
    const char *octal = "";
    for (size_t parts = BELOW(from, 4); parts > 0; parts--)
        text = format("%s%s", text, is_typed(made) ? PICK(from, awkward) : PICK(from, plain));
    for (const char *at = text; *at; at++)
        octal = format("%s\\%03o", octal, (unsigned char)*at);
    set_text(from, made, format("\"%s\"", octal), format("'\"%s\"'", text));
    made->typed = clkiln_define_string(made->name, text);
}

static void draw_function(generator *from, define *made)
{
    static const char *const bodies[] = {"((x)*(x))", "x+1", "(x - 7)", "x##0", "sizeof(#x)"};
    made->name = format("%s(x)", made->name);
    set_expression(from, made, PICK(from, bodies));
}

static void draw_header(generator *from, define *made)
{
    const char *spelling =
        random_macro_spelling(from, (size_t)(made->name[strlen("HEADER_")] - 'A'));
    set_text(from, made, spelling, format("'%s'", spelling));
}

static void draw_small(generator *from, define *made)
{
    set_expression(from, made, format("%zu", 1 + BELOW(from, 5)));
}

#define INTEGER(name)                                                                              \
    {                                                                                              \
        name, draw_integer, 0,                                                                     \
        {                                                                                          \
            "1 * " name " / 2", "sizeof(" name ")", name                                           \
        }                                                                                          \
    }
#define REAL(name)                                                                                 \
    {                                                                                              \
        name, draw_real, 0,                                                                        \
        {                                                                                          \
            "BITS(" name ")", "BITS(" name ") >> 32"                                               \
        }                                                                                          \
    }
#define BYTE(name, index) name "[" #index " % sizeof(" name ")]"

const macro macros[] = {
    INTEGER("I0"),
    INTEGER("I1"),
    INTEGER("I2"),
    INTEGER("I3"),
    INTEGER("I4"),
    REAL("R0"),
    {"S0", draw_string, 0, {"sizeof(S0)", BYTE("S0", 0), BYTE("S0", 1), BYTE("S0", 2)}},
    {"F0", draw_function, 0, {"2 * F0(12)"}},
    {"HEADER_C", draw_header, MACRO_INCLUDES, {NULL}},
    /* Compilers' built-in headers test these, define them or use them as names. */
    {"NDEBUG", draw_small, BUILT_IN_NAMES, {NULL}},
    {"FLT_DIG", draw_small, BUILT_IN_NAMES, {"FLT_DIG"}},
    {"x", draw_small, BUILT_IN_NAMES, {"x"}},
    {"M_PI", draw_real, BUILT_IN_NAMES, {"BITS(M_PI)"}},
};
const size_t macro_count = COUNT(macros);

define random_define(generator *from, layer where)
{
    const macro *chosen = &PICK(from, macros);
    while (chosen->needed_features & ~from->features)
        chosen = &PICK(from, macros);
    define made = {.layer = where, .name = chosen->name};
    if (chosen->needed_features != BUILT_IN_NAMES && ONE_IN(from, 10)) {
        made.typed = clkiln_define_remove(made.name);
        made.option = format("-U%s", made.name);
    } else {
        chosen->draw(from, &made);
    }
    return made;
}
