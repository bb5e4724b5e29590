/* What `clkiln run` does as a process only with a layer and with Linux's help. */
#include "layer/job.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void it_says_when_it_saw_no_opencl(void **state)
{
    (void)state;
    assert_string_equal(CLKILN("run", "true").err, "clkiln: saw no OpenCL call from true\n");
    assert_string_equal(CLKILN("run", CLIENT, "load", "libOpenCL.so.1", "list").err, "");
}

static void a_missing_layer_is_an_error(void **state)
{
    (void)state;
    make_directory("a:b/bin");
    expect(0, RUN("cp", CLKILN_EXECUTABLE, "a:b/bin"));
    setenv("LD_LIBRARY_PATH", LIBRARY_DIRECTORY, 1);
    assert_not_started("the layer is missing: libclkiln-layer.so", "a:b/bin/clkiln", "run");
    expect(0, RUN("cp", LAYER_LIBRARY, "a:b/bin"));
    assert_not_started("its path has a \":\"", "a:b/bin/clkiln", "run");
}

static void each_signal_arrives_once(void **state)
{
    (void)state;
    const pid_t job = start_job();
    const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGRTMIN};
    const pid_t targets[] = {job, -job, job};
    for (size_t i = 0; i < COUNT(numbers); i++)
        for (size_t j = 0; j < COUNT(targets); j++) {
            const char *before = noted();
            kill(targets[j], numbers[i]);
            assert_noted(before, numbers[i]);
        }
    end_job(job);
}

static void it_stops_and_continues_with_the_command(void **state)
{
    (void)state;
    const pid_t job = start_job();
    const pid_t command = number_in(STARTED);
    const pid_t targets[] = {-job, job, command};
    for (size_t i = 0; i < COUNT(targets) * COUNT(targets); i++) {
        kill(targets[i / COUNT(targets)], SIGTSTP);
        const int status = status_of(job, WUNTRACED);
        assert_true(WIFSTOPPED(status));
        assert_int_equal(WSTOPSIG(status), SIGTSTP);
        assert_int_equal(state_of(command), 'T');
        kill(targets[i % COUNT(targets)], SIGCONT);
        await(state_of(command) == 'S' && state_of(job) == 'S');
    }
    end_job(job);
}

static void no_worker_outlives_a_killed_command(void **state)
{
    (void)state;
    write_file("a.cl", format("#pragma fake touch %s\n#pragma fake hang\n", scratch_path("busy")));
    start_journal();
    const test_process run =
        START(CLKILN_EXECUTABLE, "run", "sh", "-c",
              "echo $$ >started; exec \"$0\" build --timeout=600 a.cl", CLKILN_EXECUTABLE);
    await(file_exists("busy"));
    const pid_t compiler = journal_last("compile", "hang").pid;
    assert_int_not_equal(compiler, number_in(STARTED));
    kill(number_in(STARTED), SIGKILL);
    expect(128 + SIGKILL, finish_program(run));
    assert_false(file_exists(format("/proc/%d", compiler)));
}

int main(int argc, char **argv)
{
    offer_job_command(argc, argv);
    const struct CMUnitTest tests[] = {
        TEST(it_says_when_it_saw_no_opencl),
        TEST(a_missing_layer_is_an_error),
        TEST(each_signal_arrives_once),
        TEST(it_stops_and_continues_with_the_command),
        TEST(no_worker_outlives_a_killed_command),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
