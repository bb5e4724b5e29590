#include "support/inside.h"

static void **kept;
static size_t kept_count;

void *keep(void *memory)
{
    assert_non_null(memory);
    void **grown = realloc(kept, (kept_count + 1) * sizeof *kept);
    if (!grown)
        abort();
    kept = grown;
    kept[kept_count++] = memory;
    return memory;
}

void free_kept(void)
{
    while (kept_count)
        free(kept[--kept_count]);
    free(kept);
    kept = NULL;
}

const char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const int length = vsnprintf(NULL, 0, pattern, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    char *text = keep(malloc((size_t)length + 1));
    va_start(arguments, pattern);
    vsnprintf(text, (size_t)length + 1, pattern, arguments);
    va_end(arguments);
    return text;
}

char *copy_text(const char *text)
{
    return (char *)format("%s", text);
}

char *cut_at(char **rest, char separator)
{
    char *start = *rest;
    char *end = start ? strchr(start, separator) : NULL;
    if (end)
        *end++ = '\0';
    *rest = end;
    return start;
}

size_t count_occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + strlen(part), part))
        count++;
    return count;
}

void insist(bool is_done, const char *action, const char *subject)
{
    if (!is_done)
        fail_msg("cannot %s %s: %s", action, subject, kiln_describe_cause().text);
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line)
{
    if (text && (strstr(text, part) != NULL) == wanted)
        return;
    fprintf(stderr, "%s \"%s\" in:\n%s\n", wanted ? "Expected" : "Did not expect", part,
            text ? text : "(null)");
    _fail(file, line);
}

void collect_log(void *log, clkiln_log_level level, const char *text)
{
    test_log *collected = log;
    size_t used = strlen(collected->text);
    collected->counts[level]++;
    snprintf(collected->text + used, sizeof collected->text - used, "%s\n", text);
}
