/* The C that `clkiln embed` writes. Projects commit it, so every later release must compile and
 * read it. It gives the four members of clkiln_file by position. */
#include "embed.h"

#include <ctype.h>
#include <string.h>

enum { PIECE_BYTES = 200 };

static const char notice[] = "/* Written by `clkiln embed`. Do not edit. */\n";

/* Writes ASCII only, and no trigraph. An octal escape has three digits, so a digit may follow it.
 */
static void append_literal(buffer *out, const char *text, size_t size)
{
    append_text(out, "\"");
    for (size_t i = 0; i < size; i++) {
        const unsigned char byte = (unsigned char)text[i];
        if (byte == '\n')
            append_text(out, "\\n");
        else if (byte == '"' || byte == '\\' || (byte == '?' && i && text[i - 1] == '?'))
            append_format(out, "\\%c", byte);
        else if (byte < ' ' || byte > '~')
            append_format(out, "\\%03o", byte);
        else
            append_bytes(out, text + i, 1);
    }
    append_text(out, "\"");
}

static void append_optional(buffer *out, const char *text)
{
    if (text)
        append_literal(out, text, strlen(text));
    else
        append_text(out, "NULL");
}

/* Writes one literal for each line, or for each piece of a long one. */
static void append_contents(buffer *out, const clkiln_file *file)
{
    if (!file->text || !file->length) {
        append_optional(out, file->text);
        return;
    }
    for (size_t at = 0, size = 0; at < file->length; at += size) {
        size = file->length - at < PIECE_BYTES ? file->length - at : PIECE_BYTES;
        const char *line_end = memchr(file->text + at, '\n', size);
        size = line_end ? (size_t)(line_end + 1 - (file->text + at)) : size;
        append_text(out, at ? "\n     " : "");
        append_literal(out, file->text + at, size);
    }
}

static void append_declarations(buffer *out, const char *symbol)
{
    append_format(out,
                  "#include <clkiln/core.h>\n\n"
                  "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                  "extern const clkiln_file %s[];\n"
                  "extern const size_t %s_count;\n"
                  "#ifdef __cplusplus\n}\n#endif\n",
                  symbol, symbol);
}

void append_table_source(buffer *out, const file_table *table)
{
    append_text(out, notice);
    append_declarations(out, table->symbol);
    append_text(out, "\n#pragma GCC diagnostic push\n"
                     "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n");
    append_format(out, "const clkiln_file %s[] = {\n", table->symbol);
    for (size_t i = 0; i < table->count; i++) {
        const clkiln_file *file = &table->files[i].file;
        append_text(out, "    {");
        append_optional(out, file->name);
        append_text(out, ",\n     ");
        append_contents(out, file);
        append_format(out, ",\n     %zu, ", file->length);
        append_optional(out, file->same_as);
        append_text(out, "},\n");
    }
    append_format(out, "};\n#pragma GCC diagnostic pop\nconst size_t %s_count = %zu;\n",
                  table->symbol, table->count);
}

void append_table_header(buffer *out, const file_table *table)
{
    append_format(out, "%s#ifndef CLKILN_TABLE_%s\n#define CLKILN_TABLE_%s\n\n", notice,
                  table->symbol, table->symbol);
    append_declarations(out, table->symbol);
    append_text(out, "\n#endif\n");
}

/* As in GCC, backslashes are doubled only where a blank follows them. */
static void append_make_name(buffer *out, const char *name)
{
    for (const char *at = name; *at; at++) {
        const bool escapes_blank = *at == '\\' && isblank((unsigned char)at[strspn(at, "\\")]);
        if (escapes_blank || strchr(" \t#:", *at))
            append_text(out, "\\");
        else if (*at == '$')
            append_text(out, "$");
        append_bytes(out, at, 1);
    }
}

/* Each input gets an empty rule too, so that Make still works after a header has been removed. */
bool append_depfile(buffer *out, const char *target, const char *const *inputs, size_t count,
                    clkiln_error *error)
{
    for (size_t i = 0; i <= count; i++)
        if (strpbrk(i < count ? inputs[i] : target, "\r\n"))
            return refuse(
                error, "a depfile cannot name \"%s\", because it contains a line break; rename it",
                i < count ? inputs[i] : target);
    append_make_name(out, target);
    append_text(out, ":");
    for (size_t i = 0; i < count; i++) {
        append_text(out, " \\\n  ");
        append_make_name(out, inputs[i]);
    }
    append_text(out, "\n");
    for (size_t i = 0; i < count; i++) {
        append_make_name(out, inputs[i]);
        append_text(out, ":\n");
    }
    return true;
}
