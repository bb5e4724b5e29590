/* `clkiln run` as a process: the user must not be able to tell it from its command. */
#include "cli/harness.h"

#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHELL(script) CLKILN("run", "--", "sh", "-c", script)
#define STARTED "started"

/* Waits for up to a minute. */
#define await(condition)                                                                           \
    for (int tries = 0; !(condition); tries++, usleep(5000))                                       \
    assert_true(tries < 12000)

static const char *self;

/* The command for the tests of signals. It writes a letter for each, and ends after SIGUSR2. */
static void note_signal(int number)
{
    const int file = open("signals", O_WRONLY | O_APPEND | O_CREAT, 0600);
    const char letter = (char)('a' + number);
    if (write(file, &letter, 1) != 1 || close(file) != 0 || number == SIGUSR2)
        _exit(0);
}

static int note_signals(void)
{
    const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGRTMIN};
    struct sigaction action = {.sa_handler = note_signal};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT(numbers); i++)
        sigaction(numbers[i], &action, NULL);
    FILE *file = fopen("starting", "w");
    if (!file || fprintf(file, "%d", getpid()) < 0 || fclose(file) != 0 ||
        rename("starting", STARTED) != 0)
        return 1;
    /* A failed test must not leave it behind. */
    alarm(100);
    for (;;)
        pause();
}

static pid_t number_in(const char *path)
{
    await(file_exists(path) && *read_file(path, NULL));
    return (pid_t)strtol(read_file(path, NULL), NULL, 10);
}

/* 0 if it has ended. */
static char state_of(pid_t id)
{
    char state = 0;
    FILE *file = fopen(format("/proc/%d/stat", id), "r");
    if (file && (fscanf(file, "%*d (%*[^)]) %c", &state) != 1 || state == 'Z'))
        state = 0;
    if (file)
        fclose(file);
    return state;
}

/* As a job of a shell, in a process group of its own. */
static pid_t start_job(void)
{
    const pid_t job = fork();
    if (job == 0) {
        setpgid(0, 0);
        signal(SIGTSTP, SIG_DFL);
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        execl(CLKILN_EXECUTABLE, "clkiln", "run", self, "note-signals", NULL);
        _exit(1);
    }
    number_in(STARTED);
    return job;
}

static int status_of(pid_t job, int options)
{
    int status = 0;
    await(waitpid(job, &status, options | WNOHANG) == job);
    return status;
}

/* A signal that is wrongly passed on gets there before the next. */
static void assert_noted(const char *before, int number)
{
    await(file_exists("signals") && strlen(read_file("signals", NULL)) > strlen(before));
    usleep(50000);
    assert_string_equal(read_file("signals", NULL), format("%s%c", before, 'a' + number));
}

static const char *noted(void)
{
    return file_exists("signals") ? read_file("signals", NULL) : "";
}

static void end_job(pid_t job)
{
    kill(job, SIGUSR2);
    assert_int_equal(status_of(job, 0), 0);
}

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

static void it_says_when_it_saw_no_opencl(void **state)
{
    (void)state;
    assert_string_equal(CLKILN("run", "true").err, "clkiln: saw no OpenCL call from true\n");
    assert_string_equal(CLKILN("run", CLIENT, "load", "libOpenCL.so.1", "list").err, "");
}

#define assert_not_started(cause, ...)                                                             \
    assert_contains(expect(125, RUN(__VA_ARGS__, "touch", STARTED)).err, (cause));                 \
    assert_false(file_exists(STARTED))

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
#define SHOW "grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"
    assert_string_equal(expect(0, RUN(SETTINGS, CLKILN_EXECUTABLE, "run", SHOW)).out,
                        expect(0, RUN(SETTINGS, SHOW)).out);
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

static void a_terminals_signals_arrive_once(void **state)
{
    (void)state;
    int terminal = -1;
    const pid_t job = forkpty(&terminal, NULL, NULL, NULL);
    if (job == 0) {
        execl(CLKILN_EXECUTABLE, "clkiln", "run", "sh", "-c",
              "read line && [ -t 1 ] && exec \"$0\" \"$line\"", self, NULL);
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
    expect(0, CLKILN("run", "sh", "-c", "\"$0\" note-signals &", self));
    const pid_t daemon = number_in(STARTED);
    kill(daemon, SIGUSR2);
    assert_noted("", SIGUSR2);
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
    if (argc > 1 && strcmp(argv[1], "note-signals") == 0)
        return note_signals();
    const struct CMUnitTest tests[] = {
        TEST(the_status_is_the_commands),
        TEST(words_after_the_command_are_its_own),
        TEST(it_says_when_it_saw_no_opencl),
        TEST(bad_input_is_refused_before_the_start),
        TEST(a_missing_layer_is_an_error),
        TEST(relative_paths_become_absolute),
        TEST(streams_pass_through),
        TEST(signal_settings_are_inherited),
        TEST(death_by_a_signal_is_passed_on),
        TEST(each_signal_arrives_once),
        TEST(a_terminals_signals_arrive_once),
        TEST(it_stops_and_continues_with_the_command),
        TEST(the_command_ends_if_clkiln_is_killed),
        TEST(a_daemon_is_left_alone),
        TEST(no_worker_outlives_a_killed_command),
    };
    static char own_path[4096];
    self = realpath("/proc/self/exe", own_path);
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
