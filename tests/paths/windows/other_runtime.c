/* A program whose C runtime is not the library's. check-other-runtime builds it, and reads what it
 * logs to the file "log" and to its standard error. */
#include <clkiln/report.h>

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    if (!(condition))                                                                              \
    exit(printf("line %d: %s\n", __LINE__, #condition) != 0)

static void fail_to_read(FILE *log, const char *file)
{
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = log), NULL);
    CHECK(kiln);
    CHECK(clkiln_inspect(kiln, NULL, CLKILN_REQUEST(.file = file), NULL) == CLKILN_ERROR_NOT_FOUND);
    clkiln_close(kiln);
}

static void inspect_in_a_locale_with_a_comma(void)
{
    CHECK(setlocale(LC_ALL, "German"));
    CHECK(_putenv("CLKILN_TIMEOUT=0.5") == 0);
    clkiln *kiln = clkiln_open(NULL, NULL);
    const clkiln_define define = clkiln_define_double("HALF", 0.5);
    clkiln_report *report = NULL;
    CHECK(clkiln_inspect(kiln, NULL,
                         CLKILN_REQUEST(.source = "", .defines = &define, .define_count = 1),
                         &report) == CLKILN_OK);
    CHECK(report->override_count == 1 && strcmp(report->overrides[0], "CLKILN_TIMEOUT=0.5") == 0);
    const char *value = "";
    for (size_t i = 0; i < report->define_count; i++)
        value = strcmp(report->defines[i].name, "HALF") == 0 ? report->defines[i].value : value;
    CHECK(strcmp(value, "0.5") == 0);
    clkiln_report_free(report);
    clkiln_close(kiln);
}

#undef clkiln_open
static void open_as_a_binding_does(void)
{
    clkiln_error error;
    CHECK(!clkiln_open(CLKILN_OPTIONS(.log_file = stderr), &error));
    CHECK(error.status == CLKILN_ERROR_INPUT && strstr(error.message, "log_file"));
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.app = "heat"), NULL);
    CHECK(kiln);
    clkiln_close(kiln);
}

int main(void)
{
    FILE *log = fopen("log", "wb");
    CHECK(log);
    fputs("before\n", log);
    fail_to_read(log, "first.cl");
    fputs("after\n", log);
    CHECK(fclose(log) == 0);
    fail_to_read(stderr, "second.cl");
    inspect_in_a_locale_with_a_comma();
    open_as_a_binding_does();
    return 0;
}
