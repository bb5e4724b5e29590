/* The filter is a process, not a thread, so that a driver's last words outlive its crash. */
#include "noise.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static FILE *unfiltered;
static pid_t filter;

static _Noreturn void pass_lines_on(int from)
{
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    FILE *in = fdopen(from, "r");
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t size = 0; in && (size = getline(&line, &capacity, in)) > 0;)
        if (fnmatch("+([0-9]) @(warning|error)* generated.\n", line, FNM_EXTMATCH) != 0)
            fwrite(line, 1, (size_t)size, stderr);
    _exit(EXIT_SUCCESS);
}

void noise_filter_start(void)
{
    int ends[2];
    const int original = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    unfiltered = original < 0 ? NULL : fdopen(original, "w");
    if (!unfiltered)
        return;
    setvbuf(unfiltered, NULL, _IONBF, 0);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    filter = fork();
    if (filter == 0) {
        close(ends[1]);
        pass_lines_on(ends[0]);
    }
    if (filter > 0)
        dup2(ends[1], STDERR_FILENO);
    close(ends[0]);
    close(ends[1]);
}

void noise_filter_stop(void)
{
    if (!unfiltered)
        return;
    dup2(fileno(unfiltered), STDERR_FILENO);
    fclose(unfiltered);
    unfiltered = NULL;
    if (filter > 0)
        waitpid(filter, NULL, 0);
}

FILE *message_stream(void)
{
    return unfiltered ? unfiltered : stderr;
}
