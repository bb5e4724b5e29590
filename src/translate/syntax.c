/* The macros and names that are inserted here are defined under cl/clkiln/opencl_as_cuda/. */
#include "translate/syntax.h"

#include "translate/tokens.h"

#include <string.h>

#define SCALAR_TYPES "char uchar short ushort int uint long ulong float double"
#define BINDING_PRAGMAS "once unroll pack push_macro pop_macro message float_control options align"

typedef kiln_cl_token token;

static const char own_header_mark[] = "/* clkiln/opencl_as_cuda, in C++: ";

static bool consists_of(const token *word, size_t from, const char *characters)
{
    for (size_t i = from; i < word->text.size; i++)
        if (!strchr(characters, word->text.data[i]))
            return false;
    return true;
}

/* The count is a number below 32, which no operator after it can change. */
static bool is_narrow_count(const token *count)
{
    return count->kind == KILN_CL_NUMBER && consists_of(count, 0, "0123456789") &&
           (count->text.size == 1 ||
            (count->text.size == 2 && memcmp(count->text.data, "32", 2) < 0)) &&
           kiln_cl_is(count + 1, ") ] } ; , | & ^");
}

static void respell_shift(kiln_arena *arena, token *shift)
{
    if (is_narrow_count(shift + 1))
        return;
    const char *mark = kiln_cl_is(shift, "<<")   ? " __kiln_shift <<"
                       : kiln_cl_is(shift, ">>") ? " __kiln_shift >>"
                                                 : " __kiln_count() = ";
    kiln_cl_insert(arena, &shift->after, mark);
}

static bool is_vector_type(const token *word)
{
    token element = *word;
    while (element.text.size && strchr("0123456789", element.text.data[element.text.size - 1]))
        element.text.size--;
    return element.text.size < word->text.size && kiln_cl_is(&element, SCALAR_TYPES);
}

/* The word in these parentheses, if they may hold just a vector type and start an operand. */
static token *cast_type(token *open)
{
    if (open[-1].kind == KILN_CL_WORD && !kiln_cl_is(open - 1, "return else do case"))
        return NULL;
    token *type = open + 1 + kiln_cl_is(open + 1, "const");
    if (type->kind != KILN_CL_WORD || kiln_cl_is(type, SCALAR_TYPES " void bool unsigned size_t"))
        return NULL;
    token *next = kiln_cl_word_end(type) + 1;
    if (kiln_cl_is_group(next))
        next = next->partner + 1;
    return next == open->partner ? type : NULL;
}

static bool is_swizzle(const token *word)
{
    size_t size = word->text.size;
    if (word->kind != KILN_CL_WORD || kiln_cl_is(word + 1, "##") || kiln_cl_is(word - 1, "##"))
        return false;
    if (size >= 2 && size <= 4 && consists_of(word, 0, "xyzw"))
        return true;
    bool is_count = size == 3 || size == 4 || size == 5 || size == 9 || size == 17;
    return kiln_cl_is(word, "lo hi even odd") || (is_count && (word->text.data[0] | ' ') == 's' &&
                                                  consists_of(word, 1, "0123456789abcdefABCDEF"));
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
    const token *type = cast_type(open);
    token *close = open->partner;
    token *operand = close + 1;
    token *last = open->run_end;
    if (!type || last->section != open->section || last[1].kind == KILN_CL_STRING)
        return;
    /* Left as it is, that compiles only if the type is not a vector. */
    if (is_component_of_one_value(operand))
        return;
    bool is_sure = is_vector_type(type);
    if (kiln_cl_is(operand, "{") && !kiln_cl_is(open - 1, ")")) {
        open->is_blanked = close->is_blanked = true; /* a compound literal */
    } else if (last != close || (is_sure && kiln_cl_is(operand, "- + ~ ! *"))) {
        is_sure |= operand->kind != KILN_CL_WORD || !open->in_macro;
        kiln_cl_wrap(arena, is_sure ? "__KILN_CAST" : "__KILN_MAYBE_CAST", open, last);
        kiln_cl_insert(arena, &close->after, ",");
    }
}

static void respell_swizzle(kiln_arena *arena, token *name)
{
    if (kiln_cl_is(name - 2, "{ ,"))
        return; /* a designator */
    bool is_assigned = kiln_cl_is(name + 1, "= += -= *= /= %= &= |= ^= <<= >>=");
    kiln_cl_wrap(arena, is_assigned ? "__KILN_WRITE" : "__KILN_READ", name, name);
}

static bool opens_struct(const token *open)
{
    if (!open || !kiln_cl_is(open, "{"))
        return false;
    const token *at = open - 1;
    if (at->kind == KILN_CL_WORD && !kiln_cl_is(at, "struct union"))
        at--;
    if (kiln_cl_is(at, ")") && at->partner && kiln_cl_is(at->partner - 1, "__attribute__"))
        at = at->partner - 2;
    return kiln_cl_is(at, "struct union");
}

/* The members of an anonymous struct belong to the one around it. */
static bool can_have_methods(const token *open)
{
    return opens_struct(open) && !(kiln_cl_is(open - 1, "struct union") && open->partner &&
                                   kiln_cl_is(open->partner + 1, ";"));
}

/* A member that is named like a swizzle must answer to what respell_swizzle() makes of its uses. */
static void adapt_members(kiln_arena *arena, kiln_cl_tokens *tokens)
{
    kiln_text methods = {.arena = arena};
    for (token *at = tokens->items + 1; at < tokens->items + tokens->count; at++) {
        if (is_swizzle(at) && kiln_cl_is(at + 1, "; , [ __attribute__") && opens_struct(at->parent))
            kiln_text_format(&methods, " __KILN_MEMBER(%.*s)", (int)at->text.size, at->text.data);
        if (methods.size && kiln_cl_is(at, ";") && can_have_methods(at->parent)) {
            kiln_cl_insert(arena, &at->after, kiln_text_bytes(&methods).data);
            methods = (kiln_text){.arena = arena};
        }
    }
}

/* In C++ a tag hides other names: after `enum sign`, sign(x) would be a cast. */
static void respell_tag(kiln_arena *arena, token *tag)
{
    if (tag->kind != KILN_CL_WORD)
        return;
    token *next = kiln_cl_skip_word(tag);
    if (next->kind == KILN_CL_WORD && kiln_cl_is(next + 1, "{"))
        tag = next++; /* the first word is a macro for attributes */
    else if (kiln_cl_is_group(next) && kiln_cl_is(next->partner + 1, "{"))
        next = next->partner + 1;
    kiln_cl_wrap(arena, "__KILN_TAG", tag, next - 1);
}

/* The header makes an unknown pragma an error, so this removes each pragma that OpenCL compilers
 * ignore or treat as a hint. */
static token *respell_pragma(kiln_arena *arena, token *hash)
{
    token *name = hash + 2;
    bool is_advice = kiln_cl_is(name, "clang") ? kiln_cl_is(name + 1, "loop diagnostic")
                                               : !kiln_cl_is(name, BINDING_PRAGMAS);
    token *at = hash;
    for (; at->kind != KILN_CL_EDGE; at++) {
        at->is_blanked = is_advice;
        if (is_advice && kiln_cl_is(at, "FP_CONTRACT") && kiln_cl_is(at + 1, "OFF"))
            kiln_cl_insert(arena, &hash->before, "__KILN_CONTRACTION_OFF");
    }
    return at;
}

/* C++17 has no trigraphs, so it would keep the three characters. */
static bool holds_trigraph(const token *quoted)
{
    const char *text = quoted->text.data;
    for (size_t i = 2; i < quoted->text.size; i++)
        if (text[i - 2] == '?' && text[i - 1] == '?' && strchr("=/'()!<>-", text[i]))
            return true;
    return false;
}

static void respell_token(kiln_arena *arena, token *at)
{
    if ((at->kind == KILN_CL_CHARACTER || at->kind == KILN_CL_STRING) && holds_trigraph(at))
        kiln_cl_insert(arena, &at->before, " __kiln_trigraphs_are_not_covered ");
    else if (at->kind == KILN_CL_CHARACTER)
        kiln_cl_wrap(arena, "__KILN_CHARACTER", at, at);
    else if (kiln_cl_is(at, "global") && !at->is_parameter && !kiln_cl_is(at - 1, "##") &&
             !kiln_cl_is(at + 1, "##"))
        at->is_blanked = true;
    else if (kiln_cl_is(at, "!") && kiln_cl_is(at - 1, "sizeof"))
        kiln_cl_insert(arena, &at->before, "+"); /* an int, not a bool */
    else if (kiln_cl_is(at, "enum struct union"))
        respell_tag(arena, kiln_cl_skip_attributes(at + 1));
    else if (kiln_cl_is(at, "<< >> <<= >>="))
        respell_shift(arena, at);
    else if (kiln_cl_is_group(at))
        respell_cast(arena, at);
    else if (kiln_cl_is(at - 1, ". ->") && is_swizzle(at))
        respell_swizzle(arena, at);
}

static void respell(kiln_arena *arena, kiln_cl_tokens *tokens)
{
    for (token *at = tokens->items + 1; at < tokens->items + tokens->count; at++) {
        if (!at->in_macro && kiln_cl_is(at, "#") && kiln_cl_is(at + 1, "pragma"))
            at = respell_pragma(arena, at);
        else
            respell_token(arena, at);
    }
    adapt_members(arena, tokens);
    kiln_cl_respell_kernels(arena, tokens);
    kiln_cl_place_locals(arena, tokens);
}

/* Only the snapshot's #line may precede the mark. */
static bool is_own_header(kiln_bytes text)
{
    const char *line_end = kiln_starts_with(text.data, "#line ") ? strchr(text.data, '\n') : NULL;
    return kiln_starts_with(line_end ? line_end + 1 : text.data, own_header_mark);
}

kiln_bytes kiln_opencl_to_cuda(kiln_arena *arena, kiln_bytes text)
{
    if (!text.size || is_own_header(text))
        return kiln_copy_bytes(arena, text);
    kiln_arena scratch = {0};
    kiln_text out = {.arena = arena};
    kiln_cl_source source;
    if (kiln_cl_read(&scratch, text, &source)) {
        respell(&scratch, &source.code);
        respell(&scratch, &source.directives);
    }
    if (scratch.failed)
        arena->failed = true;
    else
        kiln_cl_write(&source, &out);
    kiln_arena_free(&scratch);
    return kiln_text_bytes(&out);
}
