/* Results as JUnit XML, made from the JSON results. Each program is a test case. */
#include "escape.h"
#include "results.h"

#include <string.h>

static void print_attribute(const char *name, const char *value)
{
    printf(" %s=\"%s\"", name, escaped(value, ESCAPE_XML));
}

static void print_time(const json_t *result)
{
    printf(" time=\"%.3f\"", json_number_value(json_object_get(result, "ms")) / 1000);
}

/* Returns the name of the element that says what went wrong, or "". Source that does not compile
 * is a "failure", and anything else is an "error". */
static const char *problem_of(const json_t *result)
{
    const char *status = text_of(result, "status");
    if (!*status)
        return "";
    return strcmp(status, clkiln_status_name(CLKILN_ERROR_COMPILE)) == 0 ? "failure" : "error";
}

static void print_case(const json_t *result, const char *name, const char *file)
{
    const char *problem = problem_of(result);
    const char *log = text_of(result, "log");
    fputs("    <testcase", stdout);
    print_attribute("name", name);
    print_attribute("classname", file);
    print_time(result);
    puts(">");
    if (*problem) {
        printf("      <%s", problem);
        print_attribute("message", text_of(result, "error"));
        print_attribute("type", text_of(result, "status"));
        printf(">%s</%s>\n", escaped(*log ? log : text_of(result, "error"), ESCAPE_XML), problem);
    } else if (*log) {
        printf("      <system-out>%s</system-out>\n", escaped(log, ESCAPE_XML));
    }
    puts("    </testcase>");
}

static size_t count_problems(const json_t *programs, const char *kind)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(programs); i++)
        count += strcmp(problem_of(json_array_get(programs, i)), kind) == 0;
    return count;
}

/* A failure of the whole run is a case of its own, so that an empty report does not pass. */
void print_junit(const json_t *run)
{
    const json_t *programs = json_object_get(run, "programs");
    const size_t stopped = *problem_of(run) != '\0';
    puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>");
    printf("  <testsuite name=\"clkiln\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
           json_array_size(programs) + stopped, count_problems(programs, "failure"),
           count_problems(programs, "error") + stopped);
    print_time(run);
    puts(">");
    for (size_t i = 0; i < json_array_size(programs); i++) {
        const json_t *program = json_array_get(programs, i);
        print_case(program, text_of(program, "name"), text_of(program, "file"));
    }
    if (stopped)
        print_case(run, "clkiln", "clkiln");
    puts("  </testsuite>\n</testsuites>");
}
