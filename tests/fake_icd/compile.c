/* The "compiler": it gathers the text, obeys the markers in it and finds the kernels. */
#include "fake_icd/fake.h"

#include <ctype.h>

#define BOM "\xEF\xBB\xBF"

typedef struct reader {
    unsigned quirks;
    bool preprocessed;
    bool failed;
    builder seen[256]; /* paths, each with its NUL, by the sum of their bytes */
    builder text;
    builder actions;
    builder *log;
} reader;

typedef struct place {
    char *file;
    long line;
} place;

static void read_text(reader *in, char *text, const char *name);

static void diagnose(reader *in, place at, const char *severity, const char *message,
                     const char *line)
{
    in->failed |= strcmp(severity, "error") == 0;
    if (in->quirks & SEVERITY_FIRST)
        add_format(in->log, "%s: %s:%ld:%d: %s\n", severity, at.file, at.line, FAKE_COLUMN,
                   message);
    else
        add_format(in->log, "%s:%ld:%d: %s: %s\n%s\n%*s\n", at.file, at.line, FAKE_COLUMN, severity,
                   message, line, FAKE_COLUMN, "^");
}

static void obey_marker(reader *in, place at, const char *action, const char *line)
{
    static const char *const severities[] = {"error", "warning", "note"};
    for (size_t i = 0; i < COUNT(severities); i++) {
        const char *message = after_word(action, severities[i]);
        if (message) {
            diagnose(in, at, severities[i], message, line);
            return;
        }
    }
    add_format(&in->actions, "%s\n", action);
}

/* `text` is what follows "#line". */
static void renumber(place *at, const char *text)
{
    char *rest = NULL;
    at->line = strtol(text, &rest, 10) - 1;
    const char *name = strchr(rest, '"');
    if (!name)
        return;
    free(at->file);
    char *out = at->file = checked(calloc(1, strlen(name)));
    for (name++; *name && *name != '"'; name++) {
        name += *name == '\\' && name[1];
        *out++ = *name;
    }
}

static bool is_first_visit(reader *in, const char *path)
{
    size_t sum = 0;
    for (const char *at = path; *at; at++)
        sum += (unsigned char)*at;
    builder *alike = &in->seen[sum % COUNT(in->seen)];
    for (size_t at = 0; at < alike->size; at += strlen(alike->data + at) + 1)
        if (strcmp(alike->data + at, path) == 0)
            return false;
    add_bytes(alike, path, strlen(path) + 1);
    return true;
}

static void paste(reader *in, const char *quoted)
{
    if (quoted[0] != '"')
        return;
    char *path = copy_part(quoted + 1, strcspn(quoted + 1, "\""));
    const kiln_descriptor file = is_first_visit(in, path) ? kiln_open_to_read(path) : 0;
    char *text = file ? kiln_take_contents(file) : NULL;
    if (text)
        read_text(in, text, path);
    free(text);
    free(path);
}

static void read_line(reader *in, place *at, const char *line)
{
    const char *start = line + strspn(line, " \t");
    const char *directive = *start == '#' ? start + 1 + strspn(start + 1, " \t") : "";
    if (in->preprocessed && isdigit((unsigned char)*directive)) {
        renumber(at, directive);
        return;
    }
    add_bytes(&in->text, line, strlen(line));
    add_bytes(&in->text, "\n", 1);
    if (strncmp(start, BOM, strlen(BOM)) == 0)
        diagnose(in, *at, "error", "unexpected character <U+FEFF>", line);
    const char *rest = after_word(directive, "pragma fake");
    if (rest)
        obey_marker(in, *at, rest, line);
    rest = after_word(directive, "line");
    if (rest && !(in->quirks & IGNORES_LINE))
        renumber(at, rest);
    rest = after_word(directive, "include");
    if (rest)
        paste(in, rest + strspn(rest, " \t"));
}

static void read_text(reader *in, char *text, const char *name)
{
    place at = {.file = copy_whole(name)};
    if (strncmp(text, BOM, strlen(BOM)) == 0)
        text += strlen(BOM);
    while (*text) {
        char *end = text + strcspn(text, "\r\n");
        char *next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        at.line++;
        read_line(in, &at, text);
        text = next;
    }
    free(at.file);
}

static bool is_word_part(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\n");
}

/* The name in "kernel [attributes] void name(", where `after` follows "kernel"; or NULL. */
static const char *kernel_name(const char *after)
{
    const char *next = skip_space(after);
    if (next != after && strncmp(next, "__attribute__", strlen("__attribute__")) == 0)
        next = strstr(next, "void");
    if (!next || next == after || strncmp(next, "void", strlen("void")) != 0)
        return NULL;
    return skip_space(next + strlen("void"));
}

char *find_kernels(const char *text, unsigned quirks, builder *log)
{
    builder names = {0};
    const char *end = text + strlen(text);
    for (const char *at = text; (at = kiln_find_text(at, end, "kernel"));) {
        at += strlen("kernel");
        const char *name = kernel_name(at);
        int length = 0;
        while (name && is_word_part(name[length]))
            length++;
        if (length == 0 || *skip_space(name + length) != '(')
            continue;
        add_format(&names, "%s%.*s", names.size ? ";" : "", length, name);
        if (quirks & NOINLINE_NOTICE)
            add_format(log,
                       "(): Warning: Function %.*s is a kernel, so overriding noinline attribute. "
                       "The function may be inlined when called.\n",
                       length, name);
    }
    return text_of(&names);
}

bool compile(const fake_model *model, const char *source, fake_code *code, builder *log)
{
    reader in = {.quirks = model->platform->quirks,
                 .preprocessed = kiln_get_variable("FAKE_ICD_CPP") != NULL,
                 .log = log};
    char *text = in.preprocessed ? run_cpp(source, code->options, log) : copy_whole(source);
    if (text)
        read_text(&in, text, model->platform->source_name);
    bool ok = text && !in.failed;
    free(text);
    for (size_t i = 0; i < COUNT(in.seen); i++)
        free(in.seen[i].data);
    code->text = text_of(&in.text);

    journal("compile", model, code);
    ok &= act(kiln_get_variable("FAKE_ICD_ON_COMPILE"), ";", log);
    ok &= act(in.actions.data, "\n", log);
    free(in.actions.data);
    code->kernels = find_kernels(ok ? code->text : "", in.quirks, log);
    return ok;
}
