/* What the cmocka suites share. A function that cannot do its job fails the test, so call these
 * from the test's own thread. Text that they return lives until the test ends; do not free it.
 *
 *     int main(void)
 *     {
 *         const struct CMUnitTest tests[] = {TEST(builds_a_file)};
 *         use_real_driver();
 *         return cmocka_run_group_tests(tests, NULL, NULL);
 *     }
 */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <clkiln/core.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* For a request: the files to link. */
#define LINK(...)                                                                                  \
    .link = (const char *[]){__VA_ARGS__}, .link_count = COUNT(((const char *[]){__VA_ARGS__}))

/* A TEST runs in a new, empty working directory. HOME, XDG_CACHE_HOME and TMPDIR are empty folders
 * beside it. Variables of clkiln, GROMACS, the fake ICD and job launchers are unset. Afterwards the
 * files are removed and the environment is put back, so a test may call setenv() freely. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, scratch_setup, scratch_teardown)
int scratch_setup(void **state);
int scratch_teardown(void **state);

/* The absolute path of `name` in the test's first working directory. */
const char *scratch_path(const char *name);
/* A folder that lasts until the process exits. */
const char *process_directory(void);

/* Frees `memory` when the test ends, and returns it. */
void *keep(void *memory);
void free_kept(void);
const char *format(const char *pattern, ...) __attribute__((format(printf, 1, 2)));
size_t count_occurrences(const char *text, const char *part);

#define assert_contains(text, part) check_contains((text), (part), true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains((text), (part), false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/* These three make the directories above `path` too. */
void make_directory(const char *path);
void write_file(const char *path, const char *text);
void write_bytes(const char *path, const void *bytes, size_t size);
/* Followed by a NUL. `size` may be NULL. */
char *read_file(const char *path, size_t *size);
bool file_exists(const char *path);
void remove_tree(const char *path);
/* The paths of all that lies under `directory`, at any depth, sorted, each ended by a newline.
 * Folders end with a slash. "" if it is empty or missing. */
const char *list_tree(const char *directory);
#define assert_no_temporary_files() assert_string_equal(list_tree(getenv("TMPDIR")), "")

typedef struct test_process {
    pid_t pid;
    int status; /* the exit status, or 128 plus the signal that killed it */
    const char *out;
    const char *err;
    FILE *streams[2]; /* where `out` and `err` collect while it runs */
} test_process;

/* `argv` ends with NULL and is searched for in PATH. Standard input is empty. */
test_process start_program(const char *const *argv);
test_process finish_program(test_process started);
#define START(...) start_program((const char *const[]){__VA_ARGS__, NULL})
#define RUN(...) finish_program(START(__VA_ARGS__))

bool has_children(void);

/* Start one as {0}, and pass `.log = collect_log, .log_user = &log`. Each message is added to
 * `text` with a newline, for as long as there is room. */
typedef struct test_log {
    size_t counts[CLKILN_LOG_INFO + 1];
    char text[64 * 1024];
} test_log;
void collect_log(void *log, clkiln_log_level level, const char *text);

/* The same numbers for a seed on every machine. Start one as {seed}. */
typedef struct test_random {
    uint64_t state;
} test_random;
uint64_t random_next(test_random *random);
size_t random_below(test_random *random, size_t limit);

/* Call one of these in main(). The loader keeps the drivers that it finds first, so calling
 * another later changes only what child processes get. A real driver's own cache starts empty and
 * lasts for this process. */
void use_fake_driver(void);
/* The chosen_device() among the machine's drivers. With none, PoCL alone, or else the driver whose
 * .icd file CLKILN_TEST_ICD names. */
void use_real_driver(void);
/* Every driver, with the loader's variables as the user has them. */
void use_machine_drivers(void);
/* CLKILN_TEST_DEVICE after use_real_driver(), or NULL: "cpu", "gpu", "accelerator", or part of the
 * name of a device or platform. Tests run with CLKILN_DEVICE set to it. */
const char *chosen_device(void);

/* The list is new, and its entries are those of `environ`. */
char **copy_environment(void);
/* The same, without the damage that an OpenCL loader has done. start_program() passes it on. */
char **child_environment(void);

/* Skips the test on a driver that builds programs but computes nothing, which
 * CLKILN_TEST_NO_RESULTS announces. Called in main(), it skips the whole program. */
void need_results(void);

#endif
