#include "translate/tokens.h"

#include <string.h>

static void write_insertion(const kiln_text *insertion, kiln_text *out)
{
    if (insertion)
        kiln_text_append(out, insertion->data, insertion->size);
}

static void write_token(const kiln_cl_token *token, kiln_text *out)
{
    write_insertion(token->before, out);
    for (const char *c = token->source.data; c < token->source.data + token->source.size; c++)
        kiln_text_append(out, token->is_blanked && !strchr("\\\n", *c) ? " " : c, 1);
    write_insertion(token->after, out);
    for (unsigned i = 0; i < token->closers; i++)
        kiln_text_add(out, ")");
}

void kiln_cl_write(const kiln_cl_source *source, kiln_text *out)
{
    const char *written = source->text.data;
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
    while (*spellings) {
        size_t size = strcspn(spellings, " ");
        if (size == token->text.size && !memcmp(spellings, token->text.data, size))
            return true;
        spellings += size + (spellings[size] != 0);
    }
    return false;
}

bool kiln_cl_is_group(const kiln_cl_token *token)
{
    return token->partner && kiln_cl_is(token, "(");
}

kiln_cl_token *kiln_cl_word_end(kiln_cl_token *word)
{
    while (kiln_cl_is(word + 1, "##") && word[2].kind != KILN_CL_EDGE)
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
        (next->partner[1].kind == KILN_CL_WORD || kiln_cl_is(next->partner + 1, "*")))
        next = next->partner + 1;
    return next;
}

bool kiln_cl_is_name(const kiln_cl_token *word)
{
    return word->kind == KILN_CL_WORD &&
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
    for (const kiln_cl_token *token = first; token <= last; token++) {
        kiln_text_add(&line, " ");
        kiln_text_append(&line, token->text.data, token->text.size);
    }
    return kiln_text_bytes(&line).data;
}

void kiln_cl_insert(kiln_arena *arena, kiln_text **place, const char *text)
{
    if (!*place)
        *place = kiln_new(arena, 1, sizeof **place);
    if (*place) {
        (*place)->arena = arena;
        kiln_text_add(*place, text);
    }
}

void kiln_cl_wrap(kiln_arena *arena, const char *macro, kiln_cl_token *first, kiln_cl_token *last)
{
    kiln_cl_insert(arena, &first->before, kiln_format(arena, " %s(", macro));
    last->closers++;
}
