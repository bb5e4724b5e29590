/* Runs the command as a user does, and reads its JSON. */
#ifndef TEST_CLI_HARNESS_H
#define TEST_CLI_HARNESS_H

#include "support/fake.h"
#include "support/tool.h"

#include <jansson.h>

#define CLKILN(...) RUN(CLKILN_EXECUTABLE, __VA_ARGS__)
#define CLKILN_IN(folder, ...)                                                                     \
    run_in((folder), (const char *const[]){CLKILN_EXECUTABLE, __VA_ARGS__, NULL})
test_process run_in(const char *folder, const char *const *argv);
#define KERNEL(name) "kernel void " name "(global int *out) { *out = 1; }\n"

/* Returns `run`, and shows its output if the status is another. */
#define expect(status, run) check_status((status), (run), __FILE__, __LINE__)
test_process check_status(int status, test_process run, const char *file, int line);

/* Skips the rest of the test if the program is not installed. */
void require_program(const char *name);

/* Whether the command said that it has no NVRTC. */
bool lacks_nvrtc(test_process run);

/* Whether the name of a file may hold any byte but a slash. */
bool allows_any_name(void);
/* Returns the argument that builds `source` under that name: its file, or else a manifest. */
const char *program_named(const char *name, const char *source);

/* Standard output must be exactly one object. It lives until the next call. */
json_t *json_output(test_process run);
/* The same for a file. */
json_t *json_file(const char *path);
#define CLKILN_JSON(status, ...) json_output(expect((status), CLKILN(__VA_ARGS__, "--json")))

/* Follows a path such as "programs/0/name". NULL if there is nothing there. */
json_t *at(json_t *json, const char *path);
/* A string as it is, anything else as compact JSON, and "absent" for nothing. */
const char *text_at(json_t *json, const char *path);
#define assert_at(json, path, text) assert_string_equal(text_at((json), (path)), (text))
/* The member at `path` of each program, with " | " between. */
const char *of_each_program(json_t *run, const char *path);

/* The status is 2, and both standard error and the JSON name the cause. */
#define assert_refused(cause, ...)                                                                 \
    check_refused((cause), expect(2, CLKILN(__VA_ARGS__, "--json")), __FILE__, __LINE__)
void check_refused(const char *cause, test_process run, const char *file, int line);

#endif
