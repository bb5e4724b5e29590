/* The C that `clkiln embed` writes. Projects commit it, so every later release must compile and
 * read it: it gives the four members of clkiln_file by position. */
#include "embed.h"

#include <ctype.h>
#include <string.h>

enum { PIECE_BYTES = 200 };

static const char notice[] = "/* Written by `clkiln embed`. Do not edit. */\n";

/* ASCII only, with no trigraph. An octal escape has three digits, so a digit may follow it. */
static void write_literal(FILE *out, const char *text, size_t size)
{
    fputc('"', out);
    for (size_t i = 0; i < size; i++) {
        const unsigned char byte = (unsigned char)text[i];
        if (byte == '\n')
            fputs("\\n", out);
        else if (byte == '"' || byte == '\\' || (byte == '?' && i && text[i - 1] == '?'))
            fprintf(out, "\\%c", byte);
        else if (byte < ' ' || byte > '~')
            fprintf(out, "\\%03o", byte);
        else
            fputc(byte, out);
    }
    fputc('"', out);
}

static void write_optional(FILE *out, const char *text)
{
    if (text)
        write_literal(out, text, strlen(text));
    else
        fputs("NULL", out);
}

/* A literal for each line, or for each piece of a long one. */
static void write_contents(FILE *out, const clkiln_file *file)
{
    if (!file->text || !file->length) {
        write_optional(out, file->text);
        return;
    }
    for (size_t at = 0, size = 0; at < file->length; at += size) {
        size = file->length - at < PIECE_BYTES ? file->length - at : PIECE_BYTES;
        const char *line_end = memchr(file->text + at, '\n', size);
        size = line_end ? (size_t)(line_end + 1 - (file->text + at)) : size;
        fputs(at ? "\n     " : "", out);
        write_literal(out, file->text + at, size);
    }
}

static void write_declarations(FILE *out, const char *symbol)
{
    fprintf(out,
            "#include <clkiln/core.h>\n\n"
            "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
            "extern const clkiln_file %s[];\n"
            "extern const size_t %s_count;\n"
            "#ifdef __cplusplus\n}\n#endif\n",
            symbol, symbol);
}

void write_table_source(FILE *out, const file_table *table)
{
    fputs(notice, out);
    write_declarations(out, table->symbol);
    fputs("\n#pragma GCC diagnostic push\n"
          "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n",
          out);
    fprintf(out, "const clkiln_file %s[] = {\n", table->symbol);
    for (size_t i = 0; i < table->count; i++) {
        const clkiln_file *file = &table->files[i].file;
        fputs("    {", out);
        write_optional(out, file->name);
        fputs(",\n     ", out);
        write_contents(out, file);
        fprintf(out, ",\n     %zu, ", file->length);
        write_optional(out, file->same_as);
        fputs("},\n", out);
    }
    fprintf(out, "};\n#pragma GCC diagnostic pop\nconst size_t %s_count = %zu;\n", table->symbol,
            table->count);
}

void write_table_header(FILE *out, const file_table *table)
{
    fprintf(out, "%s#ifndef CLKILN_TABLE_%s\n#define CLKILN_TABLE_%s\n\n", notice, table->symbol,
            table->symbol);
    write_declarations(out, table->symbol);
    fputs("\n#endif\n", out);
}

/* As GCC does: backslashes are doubled only where a blank follows them. */
static void write_make_name(FILE *out, const char *name)
{
    for (const char *at = name; *at; at++) {
        const bool escapes_blank = *at == '\\' && isblank((unsigned char)at[strspn(at, "\\")]);
        if (escapes_blank || strchr(" \t#:", *at))
            fputc('\\', out);
        else if (*at == '$')
            fputc('$', out);
        fputc(*at, out);
    }
}

/* Each input gets an empty rule too, so that Make goes on when a header has been removed. */
bool write_depfile(FILE *out, const char *target, const char *const *inputs, size_t count,
                   clkiln_error *error)
{
    for (size_t i = 0; i <= count; i++)
        if (strpbrk(i < count ? inputs[i] : target, "\r\n"))
            return refuse(error, "a depfile cannot name \"%s\", which holds a line end; rename it",
                          i < count ? inputs[i] : target);
    write_make_name(out, target);
    fputc(':', out);
    for (size_t i = 0; i < count; i++) {
        fputs(" \\\n  ", out);
        write_make_name(out, inputs[i]);
    }
    fputc('\n', out);
    for (size_t i = 0; i < count; i++) {
        write_make_name(out, inputs[i]);
        fputs(":\n", out);
    }
    return true;
}
