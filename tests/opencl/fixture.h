/* Builds through the public API, on one device at a time. What these functions make is released
 * when the test ends, and then no temporary file or object of the fake driver may be left. */
#ifndef TEST_FIXTURE_H
#define TEST_FIXTURE_H

#include "os/environment.h"
#include "os/process.h"
#include "support/fake.h"

/* Starts on the fake model "amd", with the journal and `cpp` on. */
#define FAKE_TEST(function) cmocka_unit_test_setup_teardown(function, fake_setup, fixture_teardown)
#define REAL_TEST(function) cmocka_unit_test_setup_teardown(function, real_setup, fixture_teardown)
int fake_setup(void **state);
int real_setup(void **state);
int fixture_teardown(void **state);
/* The teardown does this. A role has none. */
void release_all(void);

/* Declares a test whose `state` is of no interest. */
#define CASE(name) static void name(void **state KILN_UNUSED)

void use_model(const char *model);
/* The fixture takes the device over. */
void use_device(test_device device);
/* In one context with the first. */
void use_second_of(const cl_device_id both[2]);
test_device current_device(void);
clkiln_target current_target(void);

clkiln *open_kiln(const clkiln_options *options);
#define OPEN(...) open_kiln(CLKILN_OPTIONS(__VA_ARGS__))
#define PLAIN open_kiln(NULL)
/* The message with which either opening a handle or its first build fails. */
const char *first_complaint(const clkiln_options *options);
/* For a test in which DEBUG keeps them. */
void discard_staged_files(void);

typedef struct outcome {
    cl_program program;
    const clkiln_report *report;
} outcome;

outcome try_build(clkiln *kiln, const clkiln_request *request);
outcome check_built(outcome built, const char *file, int line);
#define TRY(kiln, ...) try_build((kiln), CLKILN_REQUEST(__VA_ARGS__))
#define BUILD(kiln, ...) check_built(TRY((kiln), __VA_ARGS__), __FILE__, __LINE__)
const clkiln_report *keep_report(clkiln_report *report);

/* The build failed with that status, and its message or the compiler's log holds `part`. */
#define assert_refused(built, status, part)                                                        \
    check_refused((built), (status), (part), __FILE__, __LINE__)
void check_refused(outcome built, clkiln_status status, const char *part, const char *file,
                   int line);

/* A program whose kernel `k` stores the expression. */
#define KERNEL(expression) "kernel void k(global int *out) { *out = " expression "; }\n"
#define ANY_KERNEL KERNEL("1")
/* On a real driver, what `k` stores. */
int value_of(outcome built);
/* The work-group size multiple that the driver prefers for the kernel "k". */
size_t preferred_multiple_of(outcome built);
/* On the fake one, the expression after preprocessing. */
const char *expression_of(outcome built);
#define assert_means(built, expression) assert_string_equal(expression_of(built), (expression))
#define assert_origin(built, expected) assert_int_equal((built).report->origin, (expected))

/* The value that the report gives a macro, or "undefined". */
const char *define_of(outcome built, const char *name);
/* Each followed by a newline. */
const char *notes_of(outcome built);
const char *overrides_of(outcome built);
const char *file_names_of(outcome built);
/* Each as "file:line: severity" and a newline, with `file` relative to the scratch folder. */
const char *places_of(outcome built);

/* For the `defines`, `include_dirs` and `files` of a request or of a handle's options. */
#define LIST(items, count, type, ...)                                                              \
    .items = (type[]){__VA_ARGS__}, .count = COUNT(((type[]){__VA_ARGS__}))
#define DEFINES(...) LIST(defines, define_count, clkiln_define, __VA_ARGS__)
#define INCLUDE_DIRS(...) LIST(include_dirs, include_dir_count, const char *, __VA_ARGS__)
#define FILES(...) LIST(files, file_count, clkiln_file, __VA_ARGS__)

/* The key that a request has on the current device. */
const char *key_of(const clkiln_request *request);

#endif
