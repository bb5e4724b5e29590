/* The worker whose compiler is spawned, and not forked. */
#include "cache/fixture.h"

/* /proc gives the size of its files as 0. */
static bool was_started_with(int process, const char *variable)
{
    return RUN("grep", "-qz", format("^%s=", variable), format("/proc/%d/environ", process))
               .status == 0;
}

/* The other tests of this folder would pass with the usual worker too. */
static void the_compiler_is_a_program_of_its_own(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("slow", "wait go")));
    WAIT_UNTIL(compiles_of("slow"));
    const int compiler = journal_last("compile", "slow").pid;
    assert_true(kiln_is_same_file(format("/proc/%d/exe", compiler), GENERIC_WORKER));
    assert_true(was_started_with(compiler, "CLKILN_PRIVATE_LIFELINE"));
    assert_false(was_started_with(kiln_parent_of(compiler), "CLKILN_PRIVATE_LIFELINE"));
    write_file("go", "");
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    close_all(batch, kiln);
}

static void its_last_words_are_kept_without_a_temporary_folder(void **state)
{
    (void)state;
    set_variable("TMPDIR", scratch_path("missing"));
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("talker", "nonsense")));
    assert_int_equal(status_at(batch, 0), CLKILN_ERROR_CRASH);
    assert_contains(clkiln_batch_wait(batch, 0)->log, "no such action");
    close_all(batch, kiln);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(the_compiler_is_a_program_of_its_own),
        FAKE_TEST(its_last_words_are_kept_without_a_temporary_folder),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
