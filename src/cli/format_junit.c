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

static bool has_status(const json_t *result, clkiln_status status)
{
    return strcmp(text_of(result, "status"), clkiln_status_name(status)) == 0;
}

/* Returns the name of the element that says what went wrong, or "". Source that does not compile
 * or is past a limit is a "failure", and anything else is an "error". */
static const char *problem_of(const json_t *result)
{
    if (has_status(result, CLKILN_ERROR_COMPILE) || has_status(result, CLKILN_ERROR_RESOURCES))
        return "failure";
    return *text_of(result, "status") ? "error" : "";
}

/* These are in no log, since the compiler knows nothing of limits. */
static const char *list_excesses(const json_t *result)
{
    const json_t *diagnostics = json_object_get(result, "diagnostics");
    kiln_text lines = new_text();
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        const json_t *each = json_array_get(diagnostics, i);
        const long long line = json_integer_value(json_object_get(each, "line"));
        if (strcmp(text_of(each, "severity"), clkiln_severity_name(CLKILN_SEVERITY_ERROR)) != 0)
            continue;
        if (line)
            kiln_text_format(&lines, "%s:%lld: ", text_of(each, "file"), line);
        kiln_text_format(&lines, "error: %s\n", text_of(each, "message"));
    }
    return finish_text(&lines);
}

static void print_problem(const json_t *result, const char *problem, const char *details)
{
    printf("      <%s", problem);
    print_attribute("message", text_of(result, "error"));
    print_attribute("type", text_of(result, "status"));
    printf(">%s</%s>\n", escaped(*details ? details : text_of(result, "error"), ESCAPE_XML),
           problem);
}

static void print_output(const char *log, const json_t *notes)
{
    kiln_text text = new_text();
    kiln_text_format(&text, "%s%s", log, *log && !kiln_ends_with(log, "\n") ? "\n" : "");
    for (size_t i = 0; i < json_array_size(notes); i++)
        kiln_text_format(&text, "note: %s\n", json_string_value(json_array_get(notes, i)));
    if (text.size)
        printf("      <system-out>%s</system-out>\n", escaped(finish_text(&text), ESCAPE_XML));
}

static void print_case(const json_t *result, const char *name, const char *file)
{
    const char *problem = problem_of(result);
    const char *log = text_of(result, "log");
    const bool is_past_limit = has_status(result, CLKILN_ERROR_RESOURCES);
    fputs("    <testcase", stdout);
    print_attribute("name", name);
    print_attribute("classname", file);
    print_time(result);
    puts(">");
    if (*problem)
        print_problem(result, problem, is_past_limit ? list_excesses(result) : log);
    print_output(*problem && !is_past_limit ? "" : log, json_object_get(result, "notes"));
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
        print_case(program, program_title(text_of(program, "name"), text_of(program, "arch")),
                   text_of(program, "file"));
    }
    if (stopped)
        print_case(run, "clkiln", "clkiln");
    puts("  </testsuite>\n</testsuites>");
}
