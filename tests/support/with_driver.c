/* with-driver fake|real|compiler COMMAND...: gives a test script what TEST() gives a cmocka test.
 * `compiler` is the real driver, for a script that needs no kernel's results. */
#include "support/support.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    const char *kind = argc < 3 ? "" : argv[1];
    if (strcmp(kind, "fake") == 0) {
        use_fake_driver();
    } else if (strcmp(kind, "real") == 0) {
        need_results();
        use_real_driver();
    } else if (strcmp(kind, "compiler") == 0) {
        use_real_driver();
    } else {
        fputs("usage: with-driver fake|real|compiler COMMAND...\n", stderr);
        return 2;
    }

    pid_t child = 0;
    int status = 0;
    if (scratch_setup(NULL) != 0 || posix_spawnp(&child, argv[2], NULL, NULL, argv + 2, environ) ||
        waitpid(child, &status, 0) != child) {
        fprintf(stderr, "with-driver: cannot run %s\n", argv[2]);
        return 2;
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
