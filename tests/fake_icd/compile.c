/* The "compiler": it gathers the text, obeys the markers in it and finds the kernels. */
#include "fake_icd/fake.h"

#include <ctype.h>
#include <fcntl.h>
#include <search.h>

#define BOM "\xEF\xBB\xBF"

typedef struct reader {
    unsigned quirks;
    bool preprocessed;
    bool failed;
    void *seen; /* a tsearch() tree of paths */
    FILE *text;
    FILE *actions;
    FILE *log;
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
        fprintf(in->log, "%s: %s:%ld:%d: %s\n", severity, at.file, at.line, FAKE_COLUMN, message);
    else
        fprintf(in->log, "%s:%ld:%d: %s: %s\n%s\n%*s\n", at.file, at.line, FAKE_COLUMN, severity,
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
    fprintf(in->actions, "%s\n", action);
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

static int compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void paste(reader *in, const char *quoted)
{
    if (quoted[0] != '"')
        return;
    char *path = checked(strndup(quoted + 1, strcspn(quoted + 1, "\"")));
    if (*(char **)checked(tsearch(path, &in->seen, compare_paths)) != path) {
        free(path);
        return;
    }
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return;
    char *text = read_and_close(file);
    read_text(in, text, path);
    free(text);
}

static void read_line(reader *in, place *at, const char *line)
{
    const char *start = line + strspn(line, " \t");
    const char *directive = *start == '#' ? start + 1 + strspn(start + 1, " \t") : "";
    if (in->preprocessed && isdigit((unsigned char)*directive)) {
        renumber(at, directive);
        return;
    }
    fputs_unlocked(line, in->text);
    fputc_unlocked('\n', in->text);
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
    place at = {.file = checked(strdup(name))};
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

char *find_kernels(const char *text, unsigned quirks, FILE *log)
{
    char *names = NULL;
    size_t size = 0;
    FILE *out = checked(open_memstream(&names, &size));
    const char *end = text + strlen(text);
    for (const char *at = text;
         (at = memmem(at, (size_t)(end - at), "kernel", strlen("kernel")));) {
        at += strlen("kernel");
        const char *name = kernel_name(at);
        int length = 0;
        while (name && is_word_part(name[length]))
            length++;
        if (length == 0 || *skip_space(name + length) != '(')
            continue;
        fprintf(out, "%s%.*s", ftell(out) ? ";" : "", length, name);
        if (quirks & NOINLINE_NOTICE)
            fprintf(log,
                    "(): Warning: Function %.*s is a kernel, so overriding noinline attribute. "
                    "The function may be inlined when called.\n",
                    length, name);
    }
    fclose(out);
    return names;
}

bool compile(const fake_model *model, const char *source, fake_code *code, FILE *log)
{
    char *actions = NULL;
    size_t sizes[2];
    reader in = {.quirks = model->platform->quirks,
                 .preprocessed = getenv("FAKE_ICD_CPP") != NULL,
                 .text = checked(open_memstream(&code->text, &sizes[0])),
                 .actions = checked(open_memstream(&actions, &sizes[1])),
                 .log = log};
    char *text = in.preprocessed ? run_cpp(source, code->options, log) : checked(strdup(source));
    if (text)
        read_text(&in, text, model->platform->source_name);
    bool ok = text && !in.failed;
    free(text);
    tdestroy(in.seen, free);
    fclose(in.text);
    fclose(in.actions);

    journal("compile", model, code);
    ok &= act(getenv("FAKE_ICD_ON_COMPILE"), ";", log);
    ok &= act(actions, "\n", log);
    free(actions);
    code->kernels = find_kernels(ok ? code->text : "", in.quirks, log);
    return ok;
}
