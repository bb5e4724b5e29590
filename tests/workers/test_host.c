/* Whatever state the host process is in, its workers are kept and it can end. */
#include "cache/fixture.h"

#include "os/testing_usage.h"

static void a_wait_for_a_stopped_process_counts_towards_the_time_out(void **state)
{
    (void)state;
    const clkiln_request *request = marked("shared", "wait go");
    const test_process holder = start_build(request);
    WAIT_UNTIL(compiles_of("shared"));
    assert_true(kiln_set_suspended(holder.pid, true));
    write_file("go", "");
    clkiln *kiln = OPEN(.timeout = 0.2);
    const outcome waited = build_on(kiln, gpu, request);
    clkiln_close(kiln);
    assert_true(kiln_set_suspended(holder.pid, false));
    assert_int_equal(finish_child(holder), CHILD_COMPILED);
    assert_int_equal(waited.error.status, CLKILN_ERROR_TIMEOUT);
    assert_contains(waited.error.message, "waiting for another build");
}

static void the_warm_variable_only_warns_of_what_it_cannot_store(void **state)
{
    (void)state;
    set_variable("CLKILN_WARM", "1");
    static const char *const options[] = {"-g", "-Wf,-Isystem"};
    for (size_t i = 0; i < COUNT(options); i++) {
        clkiln_request request = *numbered(i);
        request.options = options[i];
        assert_int_equal(run(&request).error.status, CLKILN_OK);
        assert_warnings(i + 1);
        assert_contains(heard.text, format("%s cannot be warmed", request.name));
        assert_int_equal(run(with_flags(&request, CLKILN_WARM)).error.status, CLKILN_ERROR_CACHE);
    }
    write_file("no-folder", "");
    set_variable("CLKILN_CACHE_DIR", "no-folder/cache");
    assert_int_equal(run(numbered(9)).error.status, CLKILN_OK);
    assert_contains(heard.text, "p009 cannot be warmed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_wait_for_a_stopped_process_counts_towards_the_time_out),
        FAKE_TEST(the_warm_variable_only_warns_of_what_it_cannot_store),
    };
    OFFER_ROLES(ROLE(build_in_child));
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
