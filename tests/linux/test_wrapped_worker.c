/* Where the C library can close descriptors as it starts a process, a worker never has the host's,
 * and keeps those that a wrapper or a preloaded library opens. */
#include "cache/fixture.h"

#include <sys/stat.h>
#include <unistd.h>

static void a_wrapper_gets_no_descriptor_of_the_host_and_keeps_its_own(void **state)
{
    (void)state;
    const int hosts = 40; /* above those that a shell takes */
    assert_int_equal(dup2(STDERR_FILENO, hosts), hosts);
    write_file("wrapper", format("#!/bin/sh\n[ ! -e /proc/$$/fd/%d ] || : >leaked\n"
                                 "exec '%s' 9>own\n",
                                 hosts, WORKER_EXECUTABLE));
    assert_int_equal(chmod("wrapper", 0700), 0);
    clkiln *kiln = OPEN(.worker = "wrapper");
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("slow", "wait go")));
    WAIT_UNTIL(compiles_of("slow"));
    const bool has_own =
        kiln_is_same_file(format("/proc/%d/fd/9", journal_last("compile", "slow").pid), "own");
    write_file("go", "");
    assert_int_equal(status_at(batch, 0), CLKILN_OK);
    close_all(batch, kiln);
    close(hosts);
    assert_false(file_exists("leaked"));
    assert_true(has_own);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_wrapper_gets_no_descriptor_of_the_host_and_keeps_its_own),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
