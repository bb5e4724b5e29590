#include "translate/translate.h"

#include "translate/passes.h"

#include <string.h>

/* Only the snapshot's #line may precede the mark. */
static bool is_own_header(const char *text)
{
    const char *line_end = kiln_starts_with(text, "#line ") ? strchr(text, '\n') : NULL;
    return kiln_starts_with(line_end ? line_end + 1 : text, "/* clkiln/opencl_as_cuda, in C++: ");
}

/* Not half_sqrt, or a name such as half_width. */
static bool needs_half(kiln_token_kind kind, const char *word)
{
    if (kind == KILN_TOKEN_NUMBER)
        return kiln_ends_with(word, "h") || kiln_ends_with(word, "H");
    const char *width = kiln_after(word, "half");
    return (width && !width[strspn(width, "0123456789")]) || strstr(word, "_half") ||
           kiln_starts_with(word, "HALF_") ||
           (kiln_starts_with(word, "M_") && kiln_ends_with(word, "_H"));
}

static bool packs(kiln_token_kind kind, const char *word)
{
    (void)kind;
    return kiln_has_word("packed __packed__ pack", word);
}

static bool has_word(kiln_arena *arena, const char *text,
                     bool (*is_wanted)(kiln_token_kind kind, const char *word))
{
    if (is_own_header(text))
        return false;
    for (kiln_token at = kiln_lex(text); *at.start;
         at = kiln_lex(at.end + (at.kind == KILN_TOKEN_END)))
        if ((at.kind == KILN_TOKEN_NAME || at.kind == KILN_TOKEN_NUMBER) &&
            is_wanted(at.kind, kiln_unsplice(arena, at.start, at.end)))
            return true;
    return false;
}

static bool any_has_word(kiln_arena *arena, const kiln_strings *texts,
                         bool (*is_wanted)(kiln_token_kind kind, const char *word))
{
    for (size_t i = 0; i < texts->count; i++)
        if (has_word(arena, texts->items[i], is_wanted))
            return true;
    return false;
}

void kiln_opencl_add_header_options(kiln_arena *arena, const kiln_strings *texts,
                                    kiln_strings *options)
{
    if (!any_has_word(arena, texts, needs_half))
        kiln_strings_add(arena, options, "-D__KILN_WITHOUT_HALF");
    if (any_has_word(arena, texts, packs))
        kiln_strings_add(arena, options, "-D__KILN_WITH_PACKING");
}

static bool read_program(kiln_cl_program *program, const kiln_strings *texts)
{
    kiln_cl_source source;
    for (size_t i = 0; i < texts->count; i++)
        if (!is_own_header(texts->items[i]) &&
            kiln_cl_read(program->arena, kiln_bytes_of(texts->items[i]), &source))
            (void)KILN_PUSH(program->arena, &program->sources, source);
    for (size_t i = 0; i < program->sources.count; i++) {
        (void)KILN_PUSH(program->arena, &program->bodies, &program->sources.items[i].directives);
        (void)KILN_PUSH(program->arena, &program->bodies, &program->sources.items[i].code);
    }
    return !program->arena->failed;
}

static void respell(kiln_cl_program *program, bool has_packing)
{
    kiln_cl_free_names(program);
    kiln_cl_respell_choices(program);
    kiln_cl_respell_copies(program);
    kiln_cl_refuse_inner_tags(program);
    kiln_cl_respell_enums(program);
    kiln_cl_export_constants(program);
    for (size_t i = 0; i < program->bodies.count; i++)
        kiln_cl_respell_syntax(program->arena, program->bodies.items[i]);
    if (has_packing)
        kiln_cl_respell_subscripts(program);
    kiln_cl_respell_kernels(program);
    kiln_cl_place_locals(program);
}

kiln_strings kiln_opencl_to_cuda(kiln_arena *arena, const kiln_strings *texts,
                                 const kiln_cl_lessons *lessons)
{
    kiln_arena scratch = {0};
    kiln_cl_program program = {.arena = &scratch, .lessons = lessons};
    if (read_program(&program, texts))
        respell(&program, any_has_word(&scratch, texts, packs));
    arena->failed |= scratch.failed;
    kiln_strings results = {0};
    for (size_t i = 0, read = 0; i < texts->count && !arena->failed; i++) {
        kiln_text out = {.arena = arena};
        if (is_own_header(texts->items[i]))
            kiln_text_add(&out, texts->items[i]);
        else
            kiln_cl_write(&program.sources.items[read++], &out);
        kiln_strings_add(arena, &results, kiln_text_bytes(&out).data);
    }
    kiln_arena_free(&scratch);
    return results;
}
