/* with-driver fake|real|compiler COMMAND...: gives a test script what TEST() gives a cmocka test.
 * `compiler` is the real driver, for a script that needs no kernel's results. */
#include "support/inside.h"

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

    kiln_child child;
    if (scratch_setup(NULL) != 0 ||
        !kiln_child_start(&child, (const char *const *)argv + 2, child_environment(),
                          (kiln_descriptor[3]){0})) {
        fprintf(stderr, "with-driver: cannot run %s\n", argv[2]);
        return 2;
    }
    return kiln_child_wait(child);
}
