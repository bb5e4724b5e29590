/* Only the front end knows where a name is declared, as a macro may make it. It tells when the
 * source goes on to declare that name as something else. */
#include "compiler/ocloc/locate.h"

#include "source/lexer.h"
#include "source/spirv.h"

#include <string.h>

/* The quoted name in an error that has no place, or NULL. */
static const char *subject_of(kiln_bytes line, kiln_arena *arena)
{
    const char *quote =
        kiln_starts_with(line.data, "error: ") ? memchr(line.data, '\'', line.size) : NULL;
    if (!quote)
        return NULL;
    kiln_bytes name = {quote + 1, 0};
    while (kiln_is_name_character(name.data[name.size]))
        name.size++;
    return name.size && name.data[name.size] == '\'' ? kiln_copy_bytes(arena, name).data : NULL;
}

static kiln_bytes clashes_for(kiln_bytes log, kiln_arena *arena)
{
    kiln_text clashes = {.arena = arena};
    for (const char *at = log.data; *at;) {
        const char *name = subject_of(kiln_take_line(&at), arena);
        if (name)
            kiln_text_format(&clashes, "#undef %s\ntypedef int %s;\n", name, name);
    }
    return kiln_text_bytes(&clashes);
}

/* Adds "file:line:column: " from the note that follows the error about the clash. */
static void add_place(kiln_text *out, const char *answers, const char *name)
{
    const char *at = strstr(answers, kiln_format(out->arena, "redefinition of '%s'", name));
    const char *end = at ? strstr(at, "note: previous definition is here") : NULL;
    const char *start = end;
    while (end && start > at && start[-1] != '\n')
        start--;
    if (end)
        kiln_text_append(out, start, (size_t)(end - start));
}

kiln_bytes kiln_ocloc_locate_errors(const kiln_ocloc *ocloc, kiln_bytes log, kiln_bytes source,
                                    const char *options, const char *internal_options)
{
    const kiln_bytes clashes = clashes_for(log, ocloc->arena);
    if (!clashes.size || kiln_is_spirv(source))
        return log;
    /* The #error keeps the back end out of it, even if nothing clashes. */
    const char *question = kiln_format(ocloc->arena, "%s\n\n%s#error\n", source.data, clashes.data);
    const char *answers =
        kiln_ocloc_build(ocloc, kiln_bytes_of(question), options, internal_options).log;
    kiln_text located = {.arena = ocloc->arena};
    for (const char *at = log.data; *at;) {
        const kiln_bytes line = kiln_take_line(&at);
        const char *name = subject_of(line, ocloc->arena);
        if (name)
            add_place(&located, answers, name);
        kiln_text_append(&located, line.data, line.size);
        kiln_text_add(&located, "\n");
    }
    return kiln_text_bytes(&located);
}
