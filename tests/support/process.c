#include "support/support.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

test_process start_program(const char *const *argv)
{
    test_process process = {0};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (int i = 0; i < 2; i++) {
        process.streams[i] = tmpfile();
        assert_non_null(process.streams[i]);
        fcntl(fileno(process.streams[i]), F_SETFD, FD_CLOEXEC);
        posix_spawn_file_actions_adddup2(&actions, fileno(process.streams[i]), STDOUT_FILENO + i);
    }
    int problem = posix_spawnp(&process.pid, argv[0], &actions, NULL, (char *const *)argv,
                               child_environment());
    posix_spawn_file_actions_destroy(&actions);
    if (problem)
        fail_msg("cannot start %s: %s", argv[0], strerror(problem));
    return process;
}

static const char *take_output(FILE *stream)
{
    const char *text = read_file(format("/proc/self/fd/%d", fileno(stream)), NULL);
    fclose(stream);
    return text;
}

test_process finish_program(test_process started)
{
    int status = 0;
    assert_int_equal(waitpid(started.pid, &status, 0), started.pid);
    return (test_process){
        .pid = started.pid,
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = take_output(started.streams[0]),
        .err = take_output(started.streams[1]),
    };
}

bool has_children(void)
{
    siginfo_t ended;
    return waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0;
}
