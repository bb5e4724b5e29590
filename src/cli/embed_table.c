/* The C that `clkiln embed` writes. Projects commit it, so every later release must compile and
 * read it. It gives the four members of clkiln_file by position. */
#include "embed.h"

#include "base/files.h"

#include <ctype.h>
#include <string.h>

enum { PIECE_BYTES = 200 };

static const char notice[] = "/* Written by `clkiln embed`. Do not edit. */\n";

static void append_literal(kiln_text *out, const char *text, size_t size)
{
    kiln_arena scratch = {0};
    kiln_text_add(out, kiln_quote(&scratch, (kiln_bytes){text, size}, KILN_QUOTE_AS_ASCII_LINES));
    out->arena->failed |= scratch.failed;
    kiln_arena_free(&scratch);
}

static void append_optional(kiln_text *out, const char *text)
{
    if (text)
        append_literal(out, text, strlen(text));
    else
        kiln_text_add(out, "NULL");
}

/* Writes one literal for each line, or for each piece of a long one. */
static void append_contents(kiln_text *out, const clkiln_file *file)
{
    if (!file->text || !file->length) {
        append_optional(out, file->text);
        return;
    }
    for (size_t at = 0, size = 0; at < file->length; at += size) {
        size = file->length - at < PIECE_BYTES ? file->length - at : PIECE_BYTES;
        const char *line_end = memchr(file->text + at, '\n', size);
        size = line_end ? (size_t)(line_end + 1 - (file->text + at)) : size;
        kiln_text_add(out, at ? "\n     " : "");
        append_literal(out, file->text + at, size);
    }
}

static void append_declarations(kiln_text *out, const char *symbol)
{
    kiln_text_format(out,
                     "#include <clkiln/core.h>\n\n"
                     "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                     "extern const clkiln_file %s[];\n"
                     "extern const size_t %s_count;\n"
                     "#ifdef __cplusplus\n}\n#endif\n",
                     symbol, symbol);
}

void append_table_source(kiln_text *out, const file_table *table)
{
    kiln_text_add(out, notice);
    append_declarations(out, table->symbol);
    /* MSVC warns of a pragma that it does not know. */
    kiln_text_add(out, "\n#ifndef _MSC_VER\n#pragma GCC diagnostic push\n"
                       "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n#endif\n");
    kiln_text_format(out, "const clkiln_file %s[] = {\n", table->symbol);
    for (size_t i = 0; i < table->count; i++) {
        const clkiln_file *file = &table->files[i].file;
        kiln_text_add(out, "    {");
        append_optional(out, file->name);
        kiln_text_add(out, ",\n     ");
        append_contents(out, file);
        kiln_text_format(out, ",\n     %zu, ", file->length);
        append_optional(out, file->same_as);
        kiln_text_add(out, "},\n");
    }
    kiln_text_format(out,
                     "};\n#ifndef _MSC_VER\n#pragma GCC diagnostic pop\n#endif\n"
                     "const size_t %s_count = %zu;\n",
                     table->symbol, table->count);
}

void append_table_header(kiln_text *out, const file_table *table)
{
    kiln_text_format(out, "%s#ifndef CLKILN_TABLE_%s\n#define CLKILN_TABLE_%s\n\n", notice,
                     table->symbol, table->symbol);
    append_declarations(out, table->symbol);
    kiln_text_add(out, "\n#endif\n");
}

/* As in GCC, backslashes are doubled only where a blank follows them. Make and Ninja on Windows
 * know a drive's colon, and Make only if it has no escape. */
static void append_make_name(kiln_text *out, const char *path)
{
    const char *name = checked(kiln_path_with_slashes(&command_arena, path));
    const char *after_root = name + kiln_path_root_size(name);
    for (const char *at = name; *at; at++) {
        const bool escapes_blank = *at == '\\' && isblank((unsigned char)at[strspn(at, "\\")]);
        if (escapes_blank || strchr(at < after_root ? " \t#" : " \t#:", *at))
            kiln_text_add(out, "\\");
        else if (*at == '$')
            kiln_text_add(out, "$");
        kiln_text_append(out, at, 1);
    }
}

/* Each input gets an empty rule too, so that Make still works after a header has been removed. */
bool append_depfile(kiln_text *out, const char *target, const char *const *inputs, size_t count,
                    clkiln_error *error)
{
    for (size_t i = 0; i <= count; i++)
        if (strpbrk(i < count ? inputs[i] : target, "\r\n"))
            return refuse(
                error, "a depfile cannot name \"%s\", because it contains a line break; rename it",
                i < count ? inputs[i] : target);
    append_make_name(out, target);
    kiln_text_add(out, ":");
    for (size_t i = 0; i < count; i++) {
        kiln_text_add(out, " \\\n  ");
        append_make_name(out, inputs[i]);
    }
    kiln_text_add(out, "\n");
    for (size_t i = 0; i < count; i++) {
        append_make_name(out, inputs[i]);
        kiln_text_add(out, ":\n");
    }
    return true;
}
