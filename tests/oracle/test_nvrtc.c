/* clkiln generates the code that a bare nvrtcCompileProgram generates. */
#include "oracle/rounds.h"

#include <clkiln/cuda.h>

enum { EXIT_SKIPPED = 77 };

/* Few random trees count levels in a header that a macro with several values names. */
static void a_macro_include_adds_one_level(void **state)
{
    (void)state;
    write_file("a.h", "static_assert(__INCLUDE_LEVEL__ == 1, \"\");\n");
    write_file("k.cu", "#if 0\n#define H \"b.h\"\n#endif\n#define H \"a.h\"\n#include H\n");
    clkiln *kiln = clkiln_open(NULL, NULL);
    assert_int_equal(clkiln_warm(kiln, clkiln_cuda_arch_target("compute_80"),
                                 CLKILN_REQUEST(.file = "k.cu"), NULL),
                     CLKILN_OK);
    clkiln_close(kiln);
}

int main(void)
{
    plan planned = {.test_name = "oracle-nvrtc", .routes = local_routes, .edits = 2};
    if (!open_nvrtc(&planned.with)) {
        puts("skipped, no NVRTC");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest cases[] = {TEST(a_macro_include_adds_one_level)};
    return cmocka_run_group_tests(cases, NULL, NULL) + run_rounds(&planned) != 0;
}
