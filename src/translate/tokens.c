#include "translate/tokens.h"

#include <string.h>

static void write_source(const kiln_cl_token *token, kiln_text *out)
{
    const bool is_blank = token->is_blanked || token->is_dropped;
    if (token->is_renamed && !is_blank)
        kiln_text_add(out, KILN_CL_NAME_PREFIX);
    for (const char *c = token->source.data; c < token->source.data + token->source.size; c++)
        kiln_text_append(out, is_blank && !strchr("\\\n", *c) ? " " : c, 1);
}

static void write_token(const kiln_cl_token *token, kiln_text *out)
{
    if (token->is_dropped) {
        write_source(token, out);
        return;
    }
    kiln_text_append(out, token->before.data, token->before.size);
    write_source(token, out);
    kiln_text_append(out, token->after.data, token->after.size);
    for (unsigned i = 0; i < token->closers; i++)
        kiln_text_add(out, ")");
}

/* Takes the token that comes first in the text. Of two at one place, the empty one does. */
static const kiln_cl_token *take_first(kiln_cl_tokens *lists, size_t count)
{
    kiln_cl_tokens *best = NULL;
    for (kiln_cl_tokens *list = lists; list < lists + count; list++)
        if (list->count &&
            (!best || list->items->source.data < best->items->source.data ||
             (list->items->source.data == best->items->source.data && !list->items->source.size)))
            best = list;
    if (!best)
        return NULL;
    best->count--;
    return best->items++;
}

void kiln_cl_write(const kiln_cl_source *source, kiln_text *out)
{
    kiln_cl_tokens lists[] = {source->code, source->directives, source->heads};
    const char *written = source->code.items[0].source.data;
    for (const kiln_cl_token *token; (token = take_first(lists, KILN_COUNT(lists)));) {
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

bool kiln_cl_opens_struct(const kiln_cl_token *open)
{
    if (!open || !kiln_cl_is(open, "{"))
        return false;
    const kiln_cl_token *at = open - 1;
    if (at->kind == KILN_TOKEN_NAME && !kiln_cl_is(at, "struct union"))
        at--;
    if (kiln_cl_is(at, ")") && at->partner && kiln_cl_is(at->partner - 1, "__attribute__"))
        at = at->partner - 2;
    return kiln_cl_is(at, "struct union");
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

kiln_cl_token *kiln_cl_function_name(kiln_cl_token *open)
{
    kiln_cl_token *name = open - 1;
    if (kiln_cl_is(name, ")") && name->partner)
        name = name->partner - 1;
    while (name->kind != KILN_TOKEN_END && kiln_cl_is(name - 1, "##") &&
           name[-2].kind != KILN_TOKEN_END)
        name -= 2;
    if (!kiln_cl_is_name(name) || kiln_cl_is(name, "__attribute__"))
        return NULL;
    const kiln_cl_token *type = name - 1;
    bool is_attribute =
        kiln_cl_is(type, ")") && type->partner && kiln_cl_is_name(type->partner - 1);
    return kiln_cl_is_name(type) || kiln_cl_is(type, "*") || is_attribute ? name : NULL;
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

void kiln_cl_rename(kiln_arena *arena, kiln_cl_token *word)
{
    word->is_renamed = true;
    word->text = kiln_format(arena, KILN_CL_NAME_PREFIX "%s", word->text);
}

void kiln_cl_refuse(kiln_cl_token *at, const char *construct)
{
    kiln_text_format(&at->before, " __KILN_REFUSE(\"%s\") ", construct);
}
