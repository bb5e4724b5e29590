#include "translate/tokens.h"

#include <string.h>

static void write_token(const kiln_cl_token *token, kiln_text *out)
{
    kiln_text_append(out, token->before.data, token->before.size);
    for (const char *c = token->source.data; c < token->source.data + token->source.size; c++)
        kiln_text_append(out, token->is_blanked && !strchr("\\\n", *c) ? " " : c, 1);
    kiln_text_append(out, token->after.data, token->after.size);
    for (unsigned i = 0; i < token->closers; i++)
        kiln_text_add(out, ")");
}

void kiln_cl_write(const kiln_cl_source *source, kiln_text *out)
{
    const char *written = source->code.items[0].source.data;
    size_t code = 0;
    size_t directive = 0;
    while (code < source->code.count) {
        const kiln_cl_token *token = &source->code.items[code];
        if (directive < source->directives.count &&
            source->directives.items[directive].source.data <= token->source.data && code > 0)
            token = &source->directives.items[directive++];
        else
            code++;
        kiln_text_append(out, written, (size_t)(token->source.data - written));
        write_token(token, out);
        written = token->source.data + token->source.size;
    }
}

bool kiln_cl_is(const kiln_cl_token *token, const char *spellings)
{
    /* A token may be tested any number of times, so a long one must not be read to its end. */
    enum { TOO_LONG = 64 };
    return kiln_length_up_to(token->text, TOO_LONG) < TOO_LONG &&
           kiln_has_word(spellings, token->text);
}

bool kiln_cl_is_group(const kiln_cl_token *token)
{
    return token->partner && kiln_cl_is(token, "(");
}

kiln_cl_token *kiln_cl_word_end(kiln_cl_token *word)
{
    while (kiln_cl_is(word + 1, "##") && word[2].kind != KILN_TOKEN_END)
        word += 2;
    return word;
}

bool kiln_cl_starts_pointer(const kiln_cl_token *at)
{
    return kiln_cl_is(at, "*") || (kiln_cl_is_group(at) && kiln_cl_is(at + 1, "*"));
}

kiln_cl_token *kiln_cl_skip_word(kiln_cl_token *word)
{
    kiln_cl_token *next = kiln_cl_word_end(word) + 1;
    if (kiln_cl_is_group(next) && !kiln_cl_starts_pointer(next) &&
        (next->partner[1].kind == KILN_TOKEN_NAME || kiln_cl_is(next->partner + 1, "*")))
        next = next->partner + 1;
    return next;
}

bool kiln_cl_is_name(const kiln_cl_token *word)
{
    return word->kind == KILN_TOKEN_NAME &&
           !kiln_cl_is(word, "return else do case goto if for while switch sizeof typedef");
}

kiln_cl_token *kiln_cl_skip_attributes(kiln_cl_token *at)
{
    while (kiln_cl_is(at, "__attribute__") && kiln_cl_is_group(at + 1))
        at = at[1].partner + 1;
    return at;
}

kiln_cl_token *kiln_cl_skip_group(kiln_cl_token *at)
{
    return (kiln_cl_is_group(at) ? at->partner : at) + 1;
}

kiln_cl_token *kiln_cl_previous_word(kiln_cl_token *at)
{
    return kiln_cl_is(at - 1, ")") && at[-1].partner ? at[-1].partner - 1 : at - 1;
}

const char *kiln_cl_spell(kiln_arena *arena, const kiln_cl_token *first, const kiln_cl_token *last)
{
    kiln_text line = {.arena = arena};
    for (const kiln_cl_token *token = first; token <= last; token++)
        kiln_text_format(&line, " %s", token->text);
    return kiln_text_bytes(&line).data;
}

void kiln_cl_wrap(const char *macro, kiln_cl_token *first, kiln_cl_token *last)
{
    kiln_text_format(&first->before, " %s(", macro);
    last->closers++;
}
