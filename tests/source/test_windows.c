/* What only Windows lets happen to a source tree. */
#include "opencl/fixture.h"

#include "os/testing_denial.h"

#define V_FROM(header) "#include " header "\n" KERNEL("V")

CASE(no_other_header_stands_in_for_one_in_use)
{
    const char *const sources[] = {V_FROM("<a.h>"), "#define H \"a.h\"\n" V_FROM("H")};
    write_file("site/a.h", "#define V 1\n");
    write_file("fallback/a.h", "#define V 2\n");
    for (size_t i = 0; i < COUNT(sources); i++) {
        const clkiln_request *request =
            CLKILN_REQUEST(.source = sources[i], .options = "-Isite -Ifallback");
        const kiln_descriptor held = kiln_open_exclusively("site/a.h");
        assert_true(held);
        const outcome refused = try_build(PLAIN, request);
        kiln_close(held);
        assert_refused(refused, CLKILN_ERROR_SYSTEM, "site/a.h");
        assert_means(check_built(try_build(PLAIN, request), __FILE__, __LINE__), "1");
    }
}

CASE(no_file_in_memory_stands_in_for_an_override_in_use)
{
    write_file("site/k.cl", ANY_KERNEL);
    set_variable("CLKILN_FILE_PATH", "site");
    const kiln_descriptor held = kiln_open_exclusively("site/k.cl");
    const outcome built = TRY(PLAIN, .file = "k.cl", FILES({.name = "k.cl", .text = ANY_KERNEL}));
    kiln_close(held);
    assert_null(built.program);
    assert_contains(built.report->error.message, "k.cl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(no_other_header_stands_in_for_one_in_use),
        FAKE_TEST(no_file_in_memory_stands_in_for_an_override_in_use),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
