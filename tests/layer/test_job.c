/* `clkiln run` as a process on any Unix: the user must not be able to tell it from its command. */
#include "layer/job.h"

#include <pty.h>
#include <signal.h>
#include <sys/wait.h>

#define SHELL(script) CLKILN("run", "--", "sh", "-c", script)

static void the_status_is_the_commands(void **state)
{
    (void)state;
    expect(0, CLKILN("run", "true"));
    expect(3, SHELL("exit 3"));
    expect(127, SHELL("exit 127"));
    assert_contains(expect(127, CLKILN("run", "no-such-command")).err,
                    "cannot run no-such-command");
    write_file("text", "");
    assert_lacks(expect(126, CLKILN("run", "./text")).err, "saw no");
    expect(126, CLKILN("run", "/"));
    assert_no_temporary_files();
}

static void words_after_the_command_are_its_own(void **state)
{
    (void)state;
    assert_string_equal(CLKILN("run", "printf", "%s|", "--warm", "--", "", "-h", "a b").out,
                        "--warm|--||-h|a b|");
    assert_contains(expect(0, CLKILN("run", "--help")).out, "125");
}

static void bad_input_is_refused_before_the_start(void **state)
{
    (void)state;
    assert_contains(expect(125, CLKILN("run", "--")).err, "needs a command");
    assert_not_started("--frobnicate", CLKILN_EXECUTABLE, "run", "--frobnicate");
    assert_not_started("does not take --jobs", CLKILN_EXECUTABLE, "run", "--jobs=2");
    write_file("file", "");
    assert_not_started("file/r.json", CLKILN_EXECUTABLE, "run", "--report=file/r.json");
    assert_not_started("file/kept", CLKILN_EXECUTABLE, "run", "--record=file/kept");
    setenv("CLKILN_CACHE_SIZE", "plenty", 1);
    assert_not_started("CLKILN_CACHE_SIZE", CLKILN_EXECUTABLE, "run");
    assert_no_temporary_files();
}

static void relative_paths_become_absolute(void **state)
{
    (void)state;
    setenv("CLKILN_CACHE_DIR", "overridden", 1);
    setenv("CLKILN_DUMP_DIR", "dumps", 1);
    setenv("CLKILN_CACHE_PATH", "a::/b", 1);
    const test_process run =
        CLKILN("run", "--cache-dir=kept", "--warm", "printenv", "CLKILN_CACHE_DIR",
               "CLKILN_DUMP_DIR", "CLKILN_CACHE_PATH", "CLKILN_WARM");
    const char *here = keep(realpath(".", NULL));
    assert_string_equal(run.out, format("%s/kept\n%s/dumps\n%s/a::/b\n1\n", here, here, here));
}

/* The script gets the command as "$@", with clkiln and without. */
static void assert_inherits(const char *script, const char *command)
{
    const char *bare = RUN("bash", "-c", script, "bash", "bash", "-c", command).out;
    assert_string_not_equal(bare, "");
    assert_string_equal(
        RUN("bash", "-c", script, "bash", CLKILN_EXECUTABLE, "run", "bash", "-c", command).out,
        bare);
}

static void streams_pass_through(void **state)
{
    (void)state;
    assert_inherits("echo in | \"$@\" 2>&1 | grep -v clkiln:", "cat; echo err >&2");
    const char *list = "for n in {0..20}; do [ -e /proc/$$/fd/$n ] && echo $n >&7; done";
    assert_inherits("\"$@\" 7>&1", list);
    assert_inherits("\"$@\" 7>&1 <&- >&- 2>&-", list);
    /* The command goes on only once its reader has seen the end. */
    assert_inherits("mkfifo seen; \"$@\" | { cat; echo >seen; }; rm seen",
                    "echo out; exec >&-; read -t 60 <>seen || touch late");
    assert_false(file_exists("late"));
}

static void signal_settings_are_inherited(void **state)
{
    (void)state;
#define SETTINGS "env", "--ignore-signal=HUP,CHLD", "--block-signal=USR1"
    /* It leaves out the C library's own signals, which an old libpthread takes as it loads. */
#define SHOW "env", "--list-signal-handling", "true"
    const char *alone = expect(0, RUN(SETTINGS, SHOW)).err;
    assert_contains(alone, "USR1");
    const char *under = expect(0, RUN(SETTINGS, CLKILN_EXECUTABLE, "run", SHOW)).err;
    assert_contains(under, "clkiln: ");
    assert_string_equal(format("%.*s", (int)(strstr(under, "clkiln: ") - under), under), alone);
}

static void death_by_a_signal_is_passed_on(void **state)
{
    (void)state;
    const int numbers[] = {SIGALRM, SIGKILL};
    for (size_t i = 0; i < COUNT(numbers); i++) {
        remove(STARTED);
        const pid_t job = start_job();
        kill(number_in(STARTED), numbers[i]);
        const int status = status_of(job, 0);
        assert_true(WIFSIGNALED(status));
        assert_int_equal(WTERMSIG(status), numbers[i]);
        assert_no_temporary_files();
    }
}

static void a_terminals_signals_arrive_once(void **state)
{
    (void)state;
    int terminal = -1;
    const pid_t job = forkpty(&terminal, NULL, NULL, NULL);
    if (job == 0) {
        execl(CLKILN_EXECUTABLE, "clkiln", "run", "sh", "-c",
              "read line && [ -t 1 ] && exec \"$0\" \"$line\"", own_executable(), NULL);
        _exit(1);
    }
    assert_true(dprintf(terminal, "note-signals\n") > 0);
    number_in(STARTED);
    assert_int_equal(write(terminal, "\3", 1), 1);
    assert_noted("", SIGINT);
    /* A hang-up goes to the session's leader alone. */
    const char *before = noted();
    close(terminal);
    assert_noted(before, SIGHUP);
    end_job(job);
}

static void the_command_ends_if_clkiln_is_killed(void **state)
{
    (void)state;
    const pid_t job = start_job();
    char *children = read_file(format("/proc/%d/task/%d/children", job, job), NULL);
    assert_contains(children, read_file(STARTED, NULL));
    kill(job, SIGKILL);
    status_of(job, 0);
    for (pid_t child = 0; (child = (pid_t)strtol(children, &children, 10));)
        await(!state_of(child));
}

static void a_daemon_is_left_alone(void **state)
{
    (void)state;
    expect(0, CLKILN("run", "sh", "-c", "\"$0\" note-signals &", own_executable()));
    const pid_t daemon = number_in(STARTED);
    kill(daemon, SIGUSR2);
    assert_noted("", SIGUSR2);
}

int main(int argc, char **argv)
{
    offer_job_command(argc, argv);
    const struct CMUnitTest tests[] = {
        TEST(the_status_is_the_commands),
        TEST(words_after_the_command_are_its_own),
        TEST(bad_input_is_refused_before_the_start),
        TEST(relative_paths_become_absolute),
        TEST(streams_pass_through),
        TEST(signal_settings_are_inherited),
        TEST(death_by_a_signal_is_passed_on),
        TEST(a_terminals_signals_arrive_once),
        TEST(the_command_ends_if_clkiln_is_killed),
        TEST(a_daemon_is_left_alone),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
