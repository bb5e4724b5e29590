#include "layer/job.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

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

pid_t number_in(const char *path)
{
    await(file_exists(path) && *read_file(path, NULL));
    return (pid_t)strtol(read_file(path, NULL), NULL, 10);
}

char state_of(pid_t id)
{
    char state = 0;
    FILE *file = fopen(format("/proc/%d/stat", id), "r");
    if (file && (fscanf(file, "%*d (%*[^)]) %c", &state) != 1 || state == 'Z'))
        state = 0;
    if (file)
        fclose(file);
    return state;
}

pid_t start_job(void)
{
    const pid_t job = fork();
    if (job == 0) {
        setpgid(0, 0);
        signal(SIGTSTP, SIG_DFL);
        close(STDOUT_FILENO);
        close(STDERR_FILENO);
        execl(CLKILN_EXECUTABLE, "clkiln", "run", own_executable(), "note-signals", NULL);
        _exit(1);
    }
    number_in(STARTED);
    return job;
}

int status_of(pid_t job, int options)
{
    int status = 0;
    await(waitpid(job, &status, options | WNOHANG) == job);
    return status;
}

/* A signal that is wrongly passed on gets there before the next. */
void assert_noted(const char *before, int number)
{
    await(file_exists("signals") && strlen(read_file("signals", NULL)) > strlen(before));
    usleep(50000);
    assert_string_equal(read_file("signals", NULL), format("%s%c", before, 'a' + number));
}

const char *noted(void)
{
    return file_exists("signals") ? read_file("signals", NULL) : "";
}

void end_job(pid_t job)
{
    kill(job, SIGUSR2);
    assert_int_equal(status_of(job, 0), 0);
}

void offer_job_command(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "note-signals") == 0)
        exit(note_signals());
}
