/* A miss is explained by what happened, and an entry goes only if it is at fault. */
#include "cache/fixture.h"

static const clkiln_request *variant(int size)
{
    return with_flags(CLKILN_REQUEST(.name = "sweep", .source = "int a = WG;",
                                     .options = format("-DWG=%d", size)),
                      0);
}

static void a_second_sweep_blames_no_define(void **state)
{
    (void)state;
    set_variable("CLKILN_JOBS", "0");
    const test_device pocl = open_fake_device("pocl");
    for (int size = 1; size <= 3; size++)
        run_on(pocl, variant(size));
    for (int size = 1; size <= 3; size++)
        assert_compiled(run_on(pocl, variant(size)),
                        "not warmed yet, so only PoCL's own cache has it");
    close_device(pocl);

    for (int size = 1; size <= 3; size++)
        remove_file(entry_path(run(variant(size)).key));
    for (int size = 1; size <= 3; size++)
        assert_compiled(run(variant(size)), "its entry was removed, or could not be stored");
    assert_compiled(run(variant(4)), "define WG changed");
}

static void one_program_is_not_taken_for_another(void **state)
{
    (void)state;
    assert_compiled(run(CLKILN_REQUEST(.source = "int one;")), "first build");
    assert_compiled(run(CLKILN_REQUEST(.source = "int two;")), "first build");
    assert_compiled(run(CLKILN_REQUEST(.source = "int one;", .options = "-DN")), "define N is new");
    write_file("a/k.cl", "int of_a;");
    write_file("b/k.cl", "int of_b;");
    assert_compiled(run(CLKILN_REQUEST(.file = "k.cl", .root = "a")), "first build");
    assert_compiled(run(CLKILN_REQUEST(.file = "k.cl", .root = "b")), "first build");
}

static void the_wrong_context_is_named_and_costs_no_entry(void **state)
{
    (void)state;
    run(numbered(0));
    const test_device other = open_fake_device("amd-cdna");
    for (size_t program = 0; program < 2; program++) {
        const outcome built =
            run_on((test_device){.id = gpu.id, .context = other.context}, numbered(program));
        assert_int_equal(built.error.status, CLKILN_ERROR_INPUT);
        assert_contains(built.error.message, "the cl_context does not hold the device gfx1030");
    }
    close_device(other);
    assert_hit(run(numbered(0)));
}

static void a_call_that_fails_costs_no_entry(void **state)
{
    (void)state;
    run(numbered(0));
    set_variable("FAKE_ICD_FAIL", "clBuildProgram:0");
    const outcome built = run(numbered(0));
    unset_variable("FAKE_ICD_FAIL");
    assert_int_equal(built.error.status, CLKILN_ERROR_DRIVER);
    assert_contains(built.reason, "its entry could not be loaded");
    assert_hit(run(numbered(0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_second_sweep_blames_no_define),
        FAKE_TEST(one_program_is_not_taken_for_another),
        FAKE_TEST(the_wrong_context_is_named_and_costs_no_entry),
        FAKE_TEST(a_call_that_fails_costs_no_entry),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
