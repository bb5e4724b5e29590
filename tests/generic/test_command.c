/* Where the clkiln command of macOS differs from that of Linux. */
#include "layer/job.h"

#include <signal.h>
#include <sys/wait.h>

static void without_layers_it_says_what_it_cannot_do(void **state)
{
    (void)state;
    assert_string_equal(expect(0, CLKILN("run", "true")).err,
                        "clkiln: nothing was cached or recorded: this system's OpenCL has no "
                        "layers, and true did not use the clkiln library\n");
    assert_lacks(CLKILN("run", "env").out, "libclkiln-layer");
}

static void a_program_that_links_the_library_is_recorded(void **state)
{
    (void)state;
    assert_string_equal(expect(0, CLKILN("run", "--record=rec", APPLICATION, "settings")).err, "");
    set_variable("CLKILN_CACHE_DIR", scratch_path("new-cache"));
    assert_string_equal(
        of_each_program(CLKILN_JSON(0, "warm", "--manifest=rec/kernels.json"), "origin"),
        "compiled | compiled | compiled");
}

static const char *origin_on_system(const char *version)
{
    set_variable("SYSTEM_BUILD", version);
    return text_at(CLKILN_JSON(0, "warm", "a.cl"), "programs/0/origin");
}

static void an_update_of_the_system_is_a_miss(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    assert_string_equal(origin_on_system("24F74"), "compiled");
    assert_string_equal(origin_on_system("24F74"), "cache");
    assert_string_equal(origin_on_system("24G84"), "compiled");
}

static void a_signal_to_clkiln_is_passed_on_once(void **state)
{
    (void)state;
    const pid_t job = start_job();
    const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGINT};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        const char *before = noted();
        kill(job, numbers[i]);
        assert_noted(before, numbers[i]);
    }
    end_job(job);
}

static void it_stops_and_continues_as_a_job(void **state)
{
    (void)state;
    const pid_t job = start_job();
    const pid_t command = number_in(STARTED);
    const pid_t targets[] = {-job, job};
    for (size_t i = 0; i < COUNT(targets) * COUNT(targets); i++) {
        kill(targets[i / COUNT(targets)], SIGTSTP);
        assert_true(WIFSTOPPED(status_of(job, WUNTRACED)));
        assert_int_equal(state_of(command), 'T');
        kill(targets[i % COUNT(targets)], SIGCONT);
        await(state_of(command) == 'S' && state_of(job) == 'S');
    }
    end_job(job);
}

static void it_goes_on_while_the_command_alone_is_held(void **state)
{
    (void)state;
    const pid_t job = start_job();
    const pid_t command = number_in(STARTED);
    kill(command, SIGSTOP);
    await(state_of(command) == 'T' && state_of(job) == 'S');
    kill(command, SIGCONT);
    end_job(job);
}

int main(int argc, char **argv)
{
    offer_job_command(argc, argv);
    const struct CMUnitTest tests[] = {
        TEST(without_layers_it_says_what_it_cannot_do),
        TEST(a_program_that_links_the_library_is_recorded),
        TEST(an_update_of_the_system_is_a_miss),
        TEST(a_signal_to_clkiln_is_passed_on_once),
        TEST(it_stops_and_continues_as_a_job),
        TEST(it_goes_on_while_the_command_alone_is_held),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
