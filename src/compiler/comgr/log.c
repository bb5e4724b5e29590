/* Makes comgr's log the same on each machine, and gives each error the usual form. */
#include "compiler/comgr/comgr.h"

#include "base/files.h"
#include "os/environment.h"
#include "source/stage.h"

#include <string.h>

/* Past a separator and `name`, or NULL. `at` may be NULL. */
static const char *after_part(const char *at, const char *name)
{
    return at && kiln_is_separator(*at) ? kiln_after(at + 1, name) : NULL;
}

/* If `at` is like "/comgr-1a2b3c/input/CompileSource", returns where that file's name starts. */
static const char *temporary_file_at(const char *at)
{
    static const char *const files[][2] = {{"input", KILN_COMGR_SOURCE_NAME},
                                           {"input", "linked."},
                                           {"include", KILN_COMGR_HEADER_NAME},
                                           {"include", "opencl-c-base.h"}};
    const char *rest = after_part(at, "comgr-");
    rest = rest ? rest + strspn(rest, "0123456789abcdef-") : NULL;
    for (size_t i = 0; rest && i < KILN_COUNT(files); i++) {
        const char *end = after_part(rest, files[i][0]);
        if (after_part(end, files[i][1]))
            return end + 1;
    }
    return NULL;
}

/* The user's temporary directory may have any name. */
static void take_back_directory(kiln_text *out)
{
    kiln_bytes named = kiln_bytes_of(kiln_get_variable(kiln_temporary_variable));
    while (named.size && kiln_is_separator(named.data[named.size - 1]))
        named.size--;
    if (named.size && out->size >= named.size &&
        memcmp(out->data + out->size - named.size, named.data, named.size) == 0)
        out->size -= named.size;
    while (out->size && kiln_is_stage_character(out->data[out->size - 1]))
        out->size--;
}

/* Errors that have no place in the source start with one of these. */
static const char *after_speaker(const char *line)
{
    static const char *const speakers[] = {"lld: ", "ld.lld: ", "clang: ", NULL};
    return kiln_starts_with_any(line, speakers) ? strchr(line, ' ') + 1 : line;
}

/* Past a location that names nothing, or the blank form that ends a message about a
 * resource's limit; else NULL. */
static const char *after_filler(const char *at)
{
    const char *rest = kiln_after(at, "<unknown>:0:0: ");
    return rest ? rest : kiln_after(at, " () exceeds limit () in ''");
}

/* Copies or replaces what is at `at`, and returns what follows that. */
static const char *tidy(kiln_text *out, const char *at)
{
    const char *rest = temporary_file_at(at);
    if (rest) {
        take_back_directory(out);
    } else if ((rest = after_part(at, "<stdin>"))) {
        /* The precompiled header was made from standard input, where comgr was built. */
        take_back_directory(out);
        kiln_text_add(out, "opencl-c.h");
    } else if (!(rest = after_filler(at))) {
        kiln_text_append(out, at, 1);
        rest = *at == '\n' ? after_speaker(at + 1) : at + 1;
    }
    return rest;
}

kiln_bytes kiln_comgr_tidy_log(kiln_arena *arena, const char *log)
{
    kiln_text out = {.arena = arena};
    for (log = after_speaker(log); *log;)
        log = tidy(&out, log);
    return kiln_text_bytes(&out);
}
