#include "support/support.h"

static void **kept;
static size_t kept_count;

void *keep(void *memory)
{
    assert_non_null(memory);
    void **grown = reallocarray(kept, kept_count + 1, sizeof *kept);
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
    char *text = NULL;
    va_list arguments;
    va_start(arguments, pattern);
    int length = vasprintf(&text, pattern, arguments);
    va_end(arguments);
    assert_true(length >= 0);
    return keep(text);
}

size_t count_occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + strlen(part), part))
        count++;
    return count;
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
