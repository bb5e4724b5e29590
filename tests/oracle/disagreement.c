#include "oracle/disagreement.h"

#include "oracle/program.h"
#include "oracle/promises.h"
#include "oracle/request.h"

enum { MOST_DIFFERENCES = 6 };

static const char *listing(const scene *now)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    print_files(out, now);
    assert_int_equal(fclose(out), 0);
    return keep(text);
}

static const char *take_line(const char **text)
{
    const size_t length = strcspn(*text, "\n");
    const char *line = format("%.*s", (int)length, *text);
    *text += length + ((*text)[length] != '\0');
    return line;
}

/* A line that ends in an observation gets that one's value and source line. */
static void print_line(const char *who, const char *line, const char *files)
{
    const char *last_word = strrchr(line, ' ');
    const long long number = last_word ? strtoll(last_word, NULL, 10) : 0;
    const char *origin = strstr(files, format("SEE(%lld,", number / OBSERVATION_UNIT));
    while (origin && origin > files && origin[-1] != '\n')
        origin--;
    if (origin)
        line = format("%lld from %s", number % OBSERVATION_UNIT, take_line(&origin));
    fprintf(stderr, "  %-8s%s\n", who, line);
}

void print_differences(const scene *now, const char *expected, const result *got)
{
    const char *files = listing(now);
    const char *actual = got->outcome;
    for (int shown = 0; shown < MOST_DIFFERENCES && *expected && *actual;) {
        const char *bare = take_line(&expected);
        const char *ours = take_line(&actual);
        if (strcmp(bare, ours) == 0)
            continue;
        print_line("bare:", bare, files);
        print_line("clkiln:", ours, files);
        shown++;
    }
    fprintf(stderr, "  clkiln's report: %s\n", got->remarks);
}

void print_case(const compiler *with, const scene *now, const scene *meanwhile,
                const char *bare_log)
{
    const bare_input input = bare_input_for(with, now);
    fputs("The case:\n", stderr);
    print_request(stderr, now);
    fprintf(stderr, "working directory meanwhile, with other files: %s\nbare options:",
            meanwhile->directory);
    for (size_t i = 0; i < input.option_count; i++)
        fprintf(stderr, " %s", input.options[i]);
    fprintf(stderr, "\nbare source:\n%s\nbare log:\n%s\n", input.source, bare_log);
    print_files(stderr, now);
}
