/* What only POSIX lets happen to a source tree. */
#include "opencl/fixture.h"

#define V_FROM(header) "#include " header "\n" KERNEL("V")
#define VERBATIM(...) TRY(PLAIN, .flags = CLKILN_VERBATIM, __VA_ARGS__)

CASE(what_a_pipe_holds_cannot_be_known)
{
    assert_int_equal(RUN("mkfifo", "pipe").status, 0);
    for (int i = 0; i < 2; i++) {
        const outcome built = VERBATIM(.source = "#if 0\n#include \"pipe\"\n#endif\n" ANY_KERNEL);
        assert_origin(built, CLKILN_ORIGIN_COMPILED);
        assert_contains(built.report->reason, "not a regular file");
    }
}

/* ".." still leads somewhere from there, but no worker could follow. */
CASE(includes_are_not_cached_in_a_working_directory_that_is_gone)
{
    write_file("inc/v.h", "#define V 1\n");
    make_directory("gone");
    enter_directory("gone");
    remove_file("../gone");
    assert_contains(VERBATIM(.source = V_FROM("<v.h>"), .options = "-I../inc").report->reason,
                    "the working directory is gone");
    assert_string_equal(VERBATIM(.source = ANY_KERNEL).report->reason, "first build");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(what_a_pipe_holds_cannot_be_known),
        FAKE_TEST(includes_are_not_cached_in_a_working_directory_that_is_gone),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
