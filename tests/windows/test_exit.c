/* A program that ends while clkiln.dll compiles on a thread of its own. */
#include "os/clock.h"
#include "support/support.h"

#include <clkiln/batch.h>
#include <clkiln/run.h>

#include <stdlib.h>

static void start_compiling(const char *actions)
{
    set_variable("CLKILN_JOBS", "0");
    set_variable("FAKE_ICD_ON_COMPILE", format("touch started;%s", actions));
    set_variable("FAKE_ICD_DEVICES", "nvidia");
    clkiln *kiln = clkiln_open(NULL, NULL);
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_OPENCL, NULL, NULL);
    assert_non_null(queue);
    clkiln_batch_add(clkiln_batch_open(kiln, NULL, NULL, NULL), clkiln_queue_target(queue),
                     CLKILN_REQUEST(.source = "kernel void k(void) {}"));
    while (!kiln_exists("started"))
        kiln_sleep(0.01);
}

static int exit_while_compiling(const char *actions)
{
    start_compiling(actions);
    exit(7);
}

/* Windows kills the other threads, and then still calls each DLL. */
static int skip_handlers_while_compiling(const char *actions)
{
    start_compiling(actions);
    _Exit(8);
}

static void exit_waits_for_the_driver(void **state)
{
    (void)state;
    assert_int_equal(RUN_ROLE(exit_while_compiling, "sleep 500;touch finished").status, 7);
    assert_true(kiln_exists("finished"));
}

static void nothing_waits_for_a_thread_that_is_dead(void **state)
{
    (void)state;
    assert_int_equal(RUN_ROLE(skip_handlers_while_compiling, "hang").status, 8);
}

int main(void)
{
    OFFER_ROLES(ROLE(exit_while_compiling), ROLE(skip_handlers_while_compiling));
    use_fake_driver();
    const struct CMUnitTest tests[] = {TEST(exit_waits_for_the_driver),
                                       TEST(nothing_waits_for_a_thread_that_is_dead)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
