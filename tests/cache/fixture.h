/* What the tests of the cache and of the workers share. */
#ifndef TEST_CACHE_FIXTURE_H
#define TEST_CACHE_FIXTURE_H

#include "os/clock.h"
#include "os/process.h"
#include "support/fake.h"

#include <clkiln/cache.h>

/* A TEST with the journal on, no fault injected, an empty `heard`, and `gpu` open on a fake AMD
 * card. Afterwards no object of the driver and no child process may be left. */
#define FAKE_TEST(function) cmocka_unit_test_setup_teardown(function, fake_setup, fake_teardown)
int fake_setup(void **state);
int fake_teardown(void **state);
extern test_device gpu;

/* Handles from open_kiln() log here, and use the worker of this build. `options` may be NULL. */
extern test_log heard;
clkiln *open_kiln(const clkiln_options *options);
#define OPEN(...) open_kiln(CLKILN_OPTIONS(__VA_ARGS__))
#define assert_warnings(count) assert_int_equal(heard.counts[CLKILN_LOG_WARNING], count)

/* A request for one kernel, told from others by the word `mark`. `action` is for the fake driver's
 * "#pragma fake", or NULL. */
const clkiln_request *marked(const char *mark, const char *action);
const clkiln_request *numbered(size_t number);
const clkiln_request *with_flags(const clkiln_request *request, unsigned flags);
/* Whether a program of the fake driver was made from that request's source. Asserts nothing, so
 * any thread or child may ask. */
bool is_made_from(cl_program program, const clkiln_request *request);

/* What a build on the fake driver gave. */
typedef struct outcome {
    clkiln_error error;
    bool is_hit;
    const char *reason;
    const char *key;
    const char *log;
    const char *text; /* what the program was compiled from; "" if there is none */
} outcome;

outcome build_on(clkiln *kiln, test_device device, const clkiln_request *request);
/* On a handle of its own, as a new run of an application would. */
outcome run_on(test_device device, const clkiln_request *request);
outcome run(const clkiln_request *request);

#define assert_hit(built) check_outcome((built), "", __FILE__, __LINE__)
#define assert_compiled(built, reason) check_outcome((built), (reason), __FILE__, __LINE__)
outcome check_outcome(outcome built, const char *reason, const char *file, int line);

clkiln_target target_of(test_device device);
size_t compiles_of(const char *part);

/* Opens a batch, and adds the REQUESTS() to it. */
clkiln_batch *submit(clkiln *kiln, test_device device, const clkiln_request *const *requests);
#define REQUESTS(...) ((const clkiln_request *const[]){__VA_ARGS__, NULL})
/* Waits for that program. */
clkiln_status status_at(clkiln_batch *batch, size_t index);
void close_all(clkiln_batch *batch, clkiln *kiln);

/* The trouble is said once, builds go on and are remembered in memory, and warming fails. */
void check_builds_despite(const char *trouble);
/* A first build with these options leaves its entry in `directory`, which is private. */
void check_place(const clkiln_options *options, const char *directory);

const char *cache_directory(void);
const char *entry_path(const char *key);
/* All in the cache's work directory but the ledger, as list_tree() gives it. */
const char *leftovers(void);
clkiln_cache_stats maintain(clkiln_cache_action action);

/* PoCL's own cache, which lasts for this process and its children. */
const char *pocl_cache(void);
/* The real driver behind Wine sees no variable that a test sets, and its crash hangs the process.
 */
void need_native_driver(void);

/* The limit is only there to turn a hang into a failure. */
#define WAIT_UNTIL(condition)                                                                      \
    for (int waited = 0; !(condition); waited++)                                                   \
    pause_or_give_up(waited, #condition)
void pause_or_give_up(int waited, const char *condition);

/* A request's name and source with the model of `gpu`, as the argument of a role. There,
 * take_order() opens `gpu` and returns the request. */
const char *order_for(const clkiln_request *request);
const clkiln_request *take_order(const char *order);

/* Builds a request on `gpu` with a handle of its own, and returns a status for a child. */
enum { CHILD_COMPILED = 10, CHILD_HIT, CHILD_FAILED };
int build_and_tell(const clkiln_request *request);
/* The role that does so for an order. main() must offer it before start_build() is used. */
int build_in_child(const char *order);
test_process start_build(const clkiln_request *request);
/* Returns its status, and passes on what it printed on standard error. */
int finish_child(test_process child);

#endif
