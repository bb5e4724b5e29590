/* clkiln generates the code that a bare nvrtcCompileProgram generates. */
#include "oracle/rounds.h"

enum { EXIT_SKIPPED = 77 };

int main(void)
{
    plan planned = {.test_name = "oracle-nvrtc", .routes = local_routes, .edits = 2};
    if (!open_nvrtc(&planned.with)) {
        puts("skipped, no NVRTC");
        return EXIT_SKIPPED;
    }
    return run_rounds(&planned) != 0;
}
