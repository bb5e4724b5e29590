/* One queue for the whole suite, on the back end that the command line names. */
#ifndef TEST_RUN_FIXTURE_H
#define TEST_RUN_FIXTURE_H

#include "support/support.h"

#include <clkiln/run.h>

typedef struct run_fixture {
    clkiln_backend backend;
    clkiln *kiln;
    clkiln_queue *queue;
    clkiln_error error;
} run_fixture;

extern run_fixture run;

/* Opens `run` on "cuda", or else on OpenCL, around `tests`. Returns the exit status. */
int run_suite(const char *backend, const char *root, int (*tests)(void));

/* Both take a call that was given &run.error. */
#define assert_done(call) check_status((call), CLKILN_OK, "", __FILE__, __LINE__)
#define assert_refused(call, status, part)                                                         \
    check_status((call), (status), (part), __FILE__, __LINE__)
void check_status(clkiln_status got, clkiln_status wanted, const char *part, const char *file,
                  int line);
/* For a call that returns a pointer. */
clkiln_status status_of(const void *made);

clkiln_program *build(const clkiln_request *request);
clkiln_function *function_of(clkiln_program *program, const char *name);
clkiln_buffer *buffer_of(const void *data, size_t size);
/* All of it, kept until the test ends. */
void *contents_of(const clkiln_buffer *buffer);

/* Opens a queue, builds, copies, launches and closes, up to the first failure. */
bool use_everything(size_t local_size);

/* Each returns how many of its tests failed. */
int test_buffers(void);
int test_launches(void);
int test_algorithms(void);

#endif
