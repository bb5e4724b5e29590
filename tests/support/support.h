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

#include "os/attributes.h"
#include "os/testing.h"

#include <clkiln/core.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* For a request: the files to link. */
#define LINK(...)                                                                                  \
    .link = (const char *[]){__VA_ARGS__}, .link_count = COUNT(((const char *[]){__VA_ARGS__}))

/* A TEST runs in a new, empty working directory. The user's home, cache_home() and
 * temporary_folder() are empty folders beside it. Variables of clkiln, GROMACS, the fake ICD and
 * job launchers are unset. Afterwards the files are removed and the environment is put back, so a
 * test may set variables freely. */
#define TEST(function) cmocka_unit_test_setup_teardown(function, scratch_setup, scratch_teardown)
int scratch_setup(void **state);
int scratch_teardown(void **state);

/* The absolute path of `name` in the test's first working directory. */
const char *scratch_path(const char *name);
/* A folder that lasts until the process exits. */
const char *process_directory(void);
/* As the system's variables name them now. */
const char *cache_home(void);
const char *temporary_folder(void);
const char *working_directory(void);
void enter_directory(const char *path);
const char *own_executable(void);

/* On Windows the C library's getenv() sees neither what these set nor UTF-8. */
void set_variable(const char *name, const char *value);
void unset_variable(const char *name);
/* NULL if it is unset. */
const char *get_variable(const char *name);
/* The paths as one list, in the way of PATH. */
#define PATH_LIST(...) join_paths((const char *const[]){__VA_ARGS__, NULL})
const char *join_paths(const char *const *paths);

/* Frees `memory` when the test ends, and returns it. */
void *keep(void *memory);
void free_kept(void);
const char *format(const char *pattern, ...) KILN_PRINTF(1, 2);
char *copy_text(const char *text);
/* Ends `*rest` at the first `separator` and returns it. `*rest` moves past that, or to NULL. */
char *cut_at(char **rest, char separator);
size_t count_occurrences(const char *text, const char *part);

#define assert_contains(text, part) check_contains((text), (part), true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains((text), (part), false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

/* These four make the directories above `path` too. */
void make_directory(const char *path);
void write_file(const char *path, const char *text);
void write_bytes(const char *path, const void *bytes, size_t size);
void copy_file(const char *from, const char *to);
/* Followed by a NUL. `size` may be NULL. */
char *read_file(const char *path, size_t *size);
bool file_exists(const char *path);
kiln_file_status file_status(const char *path);
/* A file, a link or an empty folder. */
void remove_file(const char *path);
/* Replaces a file at `to`. */
void rename_file(const char *from, const char *to);
void resize_file(const char *path, uint64_t size);
void set_modified(const char *path, struct timespec time);
void set_access(const char *path, kiln_access access);
void make_hard_link(const char *path, const char *existing);
/* Wine has no symbolic links, and Windows allows them only to some. There make_link() skips the
 * test, so ask first if the rest of the test is worth running without. */
bool has_links(void);
void make_link(const char *path, const char *target);
/* Such a link to a file, or without those a hard link. */
void make_second_name(const char *path, const char *target);
void remove_tree(const char *path);
/* The paths of all that lies under `directory`, at any depth, sorted, each ended by a newline.
 * Folders end with a slash. "" if it is empty or missing. */
const char *list_tree(const char *directory);
#define assert_no_temporary_files() assert_string_equal(list_tree(temporary_folder()), "")

typedef struct test_process {
    int pid;
    int status; /* the exit status, or such as KILN_STATUS_KILLED */
    const char *out;
    const char *err;
    kiln_child child;
    kiln_descriptor streams[3]; /* where `out` and `err` collect while it runs */
} test_process;

/* `argv` ends with NULL and is searched for in PATH. Standard input is empty. */
test_process start_program(const char *const *argv);
test_process finish_program(test_process started);
#define START(...) start_program((const char *const[]){__VA_ARGS__, NULL})
#define RUN(...) finish_program(START(__VA_ARGS__))

bool has_children(void);

/* In place of fork(): this executable is started again, and calls `play` with a copy of `argument`.
 * What that returns is its status; no exit handler runs unless it calls exit(). It has the test's
 * variables, working directory and scratch_path(), and none of its memory. It ends with its parent.
 *
 *     int main(void)
 *     {
 *         OFFER_ROLES(ROLE(build_once), ROLE(hold_a_lock));
 *         use_fake_driver();
 *         ...
 */
typedef int test_play(const char *argument);
test_process start_role(test_play *play, const char *argument);
#define RUN_ROLE(play, argument) finish_program(start_role((play), (argument)))

typedef struct test_role {
    const char *name;
    test_play *play;
} test_role;
#define ROLE(play)                                                                                 \
    {                                                                                              \
#play, play                                                                                \
    }
/* Call it first in main(). It does not return in a process that was started in a role. */
#define OFFER_ROLES(...) offer_roles((const test_role[]){__VA_ARGS__, {NULL, NULL}})
void offer_roles(const test_role *roles);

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
/* The same with a copy of its library, at `path`. */
void use_fake_driver_at(const char *path);
void copy_fake_driver(const char *path);
/* The chosen_device() among the machine's drivers. With none, PoCL alone, or else the driver whose
 * .icd file CLKILN_TEST_ICD names. */
void use_real_driver(void);
/* False under Wine, whose opencl.dll lacks clCompileProgram() and clLinkProgram(). */
bool real_driver_links(void);
/* Every driver, with the loader's variables as the user has them. */
void use_machine_drivers(void);
/* CLKILN_TEST_DEVICE after use_real_driver(), or NULL: "cpu", "gpu", "accelerator", or part of the
 * name of a device or platform. Tests run with CLKILN_DEVICE set to it. */
const char *chosen_device(void);

/* Skips the test on a driver that builds programs but computes nothing, which
 * CLKILN_TEST_NO_RESULTS announces. Called in main(), it skips the whole program. */
void need_results(void);

#endif
