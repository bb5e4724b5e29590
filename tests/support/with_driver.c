/* with-driver fake|real COMMAND...: gives a test script what TEST() gives a cmocka test. */
#include "support/support.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    if (argc < 3 || (strcmp(argv[1], "fake") != 0 && strcmp(argv[1], "real") != 0)) {
        fputs("usage: with-driver fake|real COMMAND...\n", stderr);
        return 2;
    }
    if (strcmp(argv[1], "fake") == 0)
        use_fake_driver();
    else
        use_real_driver();

    pid_t child = 0;
    int status = 0;
    if (scratch_setup(NULL) != 0 || posix_spawnp(&child, argv[2], NULL, NULL, argv + 2, environ) ||
        waitpid(child, &status, 0) != child) {
        fprintf(stderr, "with-driver: cannot run %s\n", argv[2]);
        return 2;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
