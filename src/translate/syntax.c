/* What can be respelled from a token's neighbours alone. */
#include "translate/passes.h"

#include <string.h>

#define SCALAR_TYPES "char uchar short ushort int uint long ulong half float double"
#define ARRAY_QUALIFIERS "static const restrict volatile"
#define BINDING_PRAGMAS "once unroll pack push_macro pop_macro message float_control options align"

typedef kiln_cl_token token;

static bool consists_of(const char *text, const char *characters)
{
    return !text[strspn(text, characters)];
}

/* An apostrophe in a dead branch's prose does not open a constant. */
static bool is_character(const token *at)
{
    const kiln_bytes source = at->source;
    return source.size > 1 && source.data[0] == '\'' && source.data[source.size - 1] == '\'';
}

/* The count is a number below 32, which no operator after it can change. */
static bool is_narrow_count(const token *count)
{
    const size_t size = strlen(count->text);
    return consists_of(count->text, "0123456789") &&
           (size == 1 || (size == 2 && strcmp(count->text, "32") < 0)) &&
           kiln_cl_is(count + 1, ") ] } ; , | & ^");
}

static void respell_shift(token *shift)
{
    if (is_narrow_count(shift + 1))
        return;
    const char *mark = kiln_cl_is(shift, "<<")   ? " __kiln_shift <<"
                       : kiln_cl_is(shift, ">>") ? " __kiln_shift >>"
                                                 : " __kiln_count() = ";
    kiln_text_add(&shift->after, mark);
}

static bool is_vector_type(kiln_arena *arena, const token *word)
{
    const kiln_bytes element = {word->text, strcspn(word->text, "0123456789")};
    const char *width = word->text + element.size;
    return *width && consists_of(width, "0123456789") &&
           kiln_has_word(SCALAR_TYPES, kiln_copy_bytes(arena, element).data);
}

/* The word in these parentheses, if they may hold just a vector type and start an operand. */
static token *cast_type(token *open)
{
    if (open[-1].kind == KILN_TOKEN_NAME && !kiln_cl_is(open - 1, "return else do case"))
        return NULL;
    token *type = open + 1 + kiln_cl_is(open + 1, "const");
    if (type->kind != KILN_TOKEN_NAME ||
        kiln_cl_is(type, SCALAR_TYPES " void bool unsigned size_t"))
        return NULL;
    token *next = kiln_cl_word_end(type) + 1;
    if (kiln_cl_is_group(next))
        next = next->partner + 1;
    return next == open->partner ? type : NULL;
}

static bool is_swizzle(const token *word)
{
    size_t size = strlen(word->text);
    if (word->kind != KILN_TOKEN_NAME || kiln_cl_is(word + 1, "##") || kiln_cl_is(word - 1, "##"))
        return false;
    if (size >= 2 && size <= 4 && consists_of(word->text, "xyzw"))
        return true;
    bool is_count = size == 3 || size == 4 || size == 5 || size == 9 || size == 17;
    return kiln_cl_is(word, "lo hi even odd") ||
           (is_count && (word->text[0] | ' ') == 's' &&
            consists_of(word->text + 1, "0123456789abcdefABCDEF"));
}

/* Clang reads `(int4)(v).x` as a component of a literal, and C++ as a cast of `v.x`. */
static bool is_component_of_one_value(token *operand)
{
    if (!kiln_cl_is_group(operand) || !kiln_cl_is(operand->partner + 1, ".") ||
        is_swizzle(operand->partner + 2))
        return false;
    for (token *at = operand + 1; at < operand->partner; at = kiln_cl_skip_group(at))
        if (kiln_cl_is(at, ","))
            return false;
    return true;
}

/* Hands the type and the operand to a macro, which sees commas that other macros bring. */
static void respell_cast(kiln_arena *arena, token *open)
{
    token *close = open->partner;
    if (close == open + 3 && kiln_cl_is(open + 1, "struct union") && kiln_cl_is(close + 1, "{") &&
        !kiln_cl_is_name(open - 1) && !kiln_cl_is(open - 1, ")"))
        open->is_blanked = open[1].is_blanked = close->is_blanked = true; /* a compound literal */
    const token *type = cast_type(open);
    token *operand = close + 1;
    token *last = open->run_end;
    const bool precedes_string = last[1].kind == KILN_TOKEN_QUOTED && !is_character(last + 1);
    if (!type || last->section != open->section || precedes_string)
        return;
    /* Left as it is, that compiles only if the type is not a vector. */
    if (is_component_of_one_value(operand))
        return;
    bool is_sure = is_vector_type(arena, type);
    if (kiln_cl_is(operand, "{") && !kiln_cl_is(open - 1, ")")) {
        open->is_blanked = close->is_blanked = true; /* a compound literal */
    } else if (last != close || (is_sure && kiln_cl_is(operand, "- + ~ ! *"))) {
        is_sure |= operand->kind != KILN_TOKEN_NAME || !open->in_macro;
        kiln_cl_wrap(is_sure ? "__KILN_CAST" : "__KILN_MAYBE_CAST", open, last);
        kiln_text_add(&close->after, ",");
    }
}

static void respell_swizzle(token *name)
{
    if (kiln_cl_is(name - 2, "{ ,"))
        return; /* a designator */
    enum { MOST_HALVINGS = 4 };
    const token *next = name + 1;
    for (int i = 0; i < MOST_HALVINGS && kiln_cl_is(next, ".") && kiln_cl_is_name(next + 1); i++)
        next += 2;
    const bool is_assigned = kiln_cl_is(next, "++ -- " KILN_CL_ASSIGNMENTS);
    kiln_cl_wrap(is_assigned ? "__KILN_WRITE" : "__KILN_READ", name, name);
}

/* The members of an anonymous struct belong to the one around it. */
static bool can_have_methods(const token *open)
{
    return kiln_cl_opens_struct(open) && !(kiln_cl_is(open - 1, "struct union") && open->partner &&
                                           kiln_cl_is(open->partner + 1, ";"));
}

/* A member that is named like a swizzle must answer to what respell_swizzle() makes of its uses. */
static void adapt_members(kiln_arena *arena, kiln_cl_tokens *tokens)
{
    kiln_text methods = {.arena = arena};
    for (token *at = tokens->items + 1; at < tokens->items + tokens->count; at++) {
        if (is_swizzle(at) && kiln_cl_is(at + 1, "; , [ __attribute__") &&
            kiln_cl_opens_struct(at->parent))
            kiln_text_format(&methods, " __KILN_MEMBER(%s)", at->text);
        if (methods.size && kiln_cl_is(at, ";") && can_have_methods(at->parent)) {
            kiln_text_add(&at->after, methods.data);
            methods = (kiln_text){.arena = arena};
        }
    }
}

/* In C++ a tag hides other names: after `enum sign`, sign(x) would be a cast. */
static void respell_tag(token *tag)
{
    if (tag->kind != KILN_TOKEN_NAME)
        return;
    token *next = kiln_cl_skip_word(tag);
    if (next->kind == KILN_TOKEN_NAME && kiln_cl_is(next + 1, "{"))
        tag = next++; /* the first word is a macro for attributes */
    else if (kiln_cl_is_group(next) && kiln_cl_is(next->partner + 1, "{"))
        next = next->partner + 1;
    kiln_cl_wrap("__KILN_TAG", tag, next - 1);
}

/* The header makes an unknown pragma an error, so this removes each pragma that OpenCL compilers
 * ignore or treat as a hint. */
static token *respell_pragma(token *hash)
{
    token *name = hash + 2;
    bool is_advice = kiln_cl_is(name, "clang") ? kiln_cl_is(name + 1, "loop diagnostic")
                                               : !kiln_cl_is(name, BINDING_PRAGMAS);
    token *at = hash;
    for (; at->kind != KILN_TOKEN_END; at++) {
        at->is_blanked = is_advice;
        if (is_advice && kiln_cl_is(at, "FP_CONTRACT") && kiln_cl_is(at + 1, "OFF"))
            kiln_text_add(&hash->before, "__KILN_CONTRACTION_OFF");
    }
    return at;
}

/* C++17 has no trigraphs, so it would keep the three characters. */
static bool holds_trigraph(const token *quoted)
{
    for (const char *at = quoted->text; (at = strstr(at, "??")); at++)
        if (at[2] && strchr("=/'()!<>-", at[2]))
            return true;
    return false;
}

static bool is_designator(const token *at)
{
    return at->kind != KILN_TOKEN_END && kiln_cl_is(at - 1, "{ ,") && at->parent &&
           kiln_cl_is(at->parent, "{") &&
           (kiln_cl_is(at, ".") ||
            (kiln_cl_is(at, "[") && at->partner && kiln_cl_is(at->partner + 1, "= . [")));
}

/* In a parameter such as `a[static 2]`, these words change no value. */
static void drop_array_qualifiers(token *open)
{
    for (token *at = open + 1; kiln_cl_is(at, ARRAY_QUALIFIERS) && !at->is_parameter; at++)
        at->is_blanked = true;
}

static void respell_token(kiln_arena *arena, token *at)
{
    if (at->kind == KILN_TOKEN_QUOTED && holds_trigraph(at))
        kiln_cl_refuse(at, "a trigraph");
    else if (kiln_cl_is(at, "^") && kiln_cl_is(at - 1, "(") && kiln_cl_is_name(at + 1) &&
             kiln_cl_is(at + 2, ")"))
        kiln_cl_refuse(at, "a block of OpenCL C 2.0");
    else if (is_designator(at))
        kiln_cl_refuse(at, "a designated initializer");
    else if (is_character(at))
        kiln_cl_wrap("__KILN_CHARACTER", at, at);
    else if (kiln_cl_is(at, "global") && !at->is_parameter && !kiln_cl_is(at - 1, "##") &&
             !kiln_cl_is(at + 1, "##"))
        at->is_blanked = true;
    else if (kiln_cl_is(at, "["))
        drop_array_qualifiers(at);
    else if (kiln_cl_is(at, "!") && kiln_cl_is(at - 1, "sizeof"))
        kiln_text_add(&at->before, "+"); /* an int, not a bool */
    else if (kiln_cl_is(at, "enum struct union"))
        respell_tag(kiln_cl_skip_attributes(at + 1));
    else if (kiln_cl_is(at, "<< >> <<= >>="))
        respell_shift(at);
    else if (kiln_cl_is_group(at))
        respell_cast(arena, at);
    else if (kiln_cl_is(at - 1, ". ->") && is_swizzle(at))
        respell_swizzle(at);
}

static void respell_subscript(void *context, token *open)
{
    (void)context;
    if (!kiln_cl_is(open, "[") || open->is_blanked || !open->partner ||
        kiln_cl_is(open + 1, "] " ARRAY_QUALIFIERS))
        return;
    if (!kiln_cl_is_name(open - 1) && !kiln_cl_is(open - 1, ") ]") &&
        open[-1].kind != KILN_TOKEN_END)
        return; /* a designator, or the subscript of a string or a number */
    const bool is_assigned = kiln_cl_is(open->partner + 1, "++ -- " KILN_CL_ASSIGNMENTS);
    kiln_text_add(&open->after, is_assigned ? "__kiln_target((" : "__kiln_index((");
    kiln_text_add(&open->partner->before, "))");
}

void kiln_cl_respell_subscripts(kiln_cl_program *program)
{
    kiln_cl_visit(program, respell_subscript, NULL);
}

void kiln_cl_respell_syntax(kiln_arena *arena, kiln_cl_tokens *tokens)
{
    for (token *at = tokens->items + 1; at < tokens->items + tokens->count; at++) {
        if (!at->in_macro && kiln_cl_is(at, "#") && kiln_cl_is(at + 1, "pragma"))
            at = respell_pragma(at);
        else
            respell_token(arena, at);
    }
    adapt_members(arena, tokens);
}
