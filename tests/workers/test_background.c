/* PoCL's slow binaries, on the fake driver, whose journal shows who asks for one and when. */
#include "cache/faults.h"
#include "cache/fixture.h"

#include "os/testing_usage.h"
#include "pipeline/handle.h"

static const char not_warmed[] = "not warmed yet, so only PoCL's own cache has it";

static int use_fake_pocl(void **state)
{
    const int status = fake_setup(state);
    close_device(gpu);
    gpu = open_fake_device("pocl");
    return status;
}
#define POCL_TEST(function) cmocka_unit_test_setup_teardown(function, use_fake_pocl, fake_teardown)

static size_t fetches_of(const char *part)
{
    return journal_count("binary", part);
}

static bool is_all_taken_up(clkiln *kiln)
{
    kiln_mutex_lock(&kiln->background.lock);
    const bool is_empty = !kiln->background.queue;
    kiln_mutex_unlock(&kiln->background.lock);
    return is_empty;
}

static void a_short_run_asks_for_no_binary_and_warming_does(void **state)
{
    (void)state;
    set_variable("CLKILN_JOBS", "0");
    assert_compiled(run(numbered(0)), "first build");
    assert_compiled(run(numbered(0)), not_warmed);
    assert_int_equal(fetches_of(""), 0);
    assert_compiled(run(with_flags(numbered(0), CLKILN_WARM)), not_warmed);
    assert_hit(run(numbered(0)));
    assert_int_equal(fetches_of(""), 1);
}

static void a_handle_that_stays_open_stores_each_key_once(void **state)
{
    (void)state;
    write_file("header.h", "#pragma fake warning kept\nint as_built;\n");
    const clkiln_request *request = CLKILN_REQUEST(.source = "#include \"header.h\"\n");
    clkiln *kiln = open_kiln(NULL);
    const outcome first = build_on(kiln, gpu, request);
    build_on(kiln, gpu, request);
    write_file("header.h", "int edited_before_the_fetch;\n");
    WAIT_UNTIL(file_exists(entry_path(first.key)) && is_all_taken_up(kiln) && !has_children());
    clkiln_close(kiln);
    assert_int_equal(fetches_of(""), 1);
    assert_int_not_equal(journal_last("binary", "as_built").pid, kiln_process_id());
    assert_no_temporary_files();

    write_file("header.h", "#pragma fake warning kept\nint as_built;\n");
    const outcome later = assert_hit(run(request));
    assert_contains(later.text, "as_built");
    assert_string_equal(later.log, first.log);
}

static void a_fetch_that_crashes_is_not_repeated(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_ON_BINARY", "crash");
    clkiln *kiln = open_kiln(NULL);
    for (int i = 0; i < 3; i++)
        build_on(kiln, gpu, numbered(0));
    WAIT_UNTIL(fetches_of("") && is_all_taken_up(kiln) && !has_children());
    clkiln_close(kiln);
    assert_int_equal(fetches_of(""), 1);
    assert_string_equal(heard.text, "");
    assert_string_equal(leftovers(), "");
}

static void nothing_is_fetched_while_a_build_runs(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln(NULL);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(marked("slow", "wait go")));
    const char *entry = entry_path(build_on(kiln, gpu, numbered(0)).key);
    /* Longer than the second that the store would wait if nothing ran. */
    kiln_sleep(1.3);
    assert_false(is_all_taken_up(kiln));
    assert_false(file_exists(entry));
    write_file("go", "");
    WAIT_UNTIL(file_exists(entry));
    close_all(batch, kiln);
}

static void a_fetch_is_idle_blocks_nobody_and_ends_with_the_handle(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_ON_BINARY", "hang");
    clkiln *kiln = open_kiln(NULL);
    build_on(kiln, gpu, numbered(0));
    WAIT_UNTIL(fetches_of(""));
    const int fetcher = journal_last("binary", "").pid;
    assert_true(kiln_runs_only_when_idle(fetcher));

    clkiln *other = open_kiln(NULL);
    assert_compiled(build_on(other, gpu, numbered(0)), not_warmed);
    assert_int_equal(calls.waits, 0);
    calls.busy_locks = 0;
    WAIT_UNTIL(calls.busy_locks && is_all_taken_up(other));
    clkiln_close(other);
    assert_int_equal(fetches_of(""), 1);

    clkiln_close(kiln);
    WAIT_UNTIL(kiln_has_ended(fetcher));
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, 0);
    assert_string_equal(leftovers(), "");
}

static void check_queues_nothing(const clkiln_request *request)
{
    clkiln *kiln = open_kiln(NULL);
    assert_int_equal(build_on(kiln, gpu, request).error.status, CLKILN_OK);
    assert_false(kiln->background.thread_process);
    clkiln_close(kiln);
}

static void nothing_is_queued_without_a_cache_or_under_a_launcher(void **state)
{
    (void)state;
    check_queues_nothing(with_flags(numbered(0), CLKILN_NO_CACHE));
    set_variable("SLURM_PROCID", "0");
    check_queues_nothing(numbered(0));
}

static void a_variable_that_changes_before_closing_leaves_the_warmed_entry_alone(void **state)
{
    (void)state;
    set_variable("CLKILN_WARM", "1");
    clkiln *kiln = open_kiln(NULL);
    build_on(kiln, gpu, numbered(0));
    set_variable("POCL_EXTRA_BUILD_FLAGS", "-cl-fast-relaxed-math");
    clkiln_close(kiln);
    unset_variable("POCL_EXTRA_BUILD_FLAGS");
    assert_int_equal(fetches_of(""), 1);
    assert_contains(heard.text, "POCL_EXTRA_BUILD_FLAGS has changed");
    unset_variable("CLKILN_WARM");
    assert_hit(run(numbered(0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        POCL_TEST(a_short_run_asks_for_no_binary_and_warming_does),
        POCL_TEST(a_handle_that_stays_open_stores_each_key_once),
        POCL_TEST(a_fetch_that_crashes_is_not_repeated),
        POCL_TEST(nothing_is_fetched_while_a_build_runs),
        POCL_TEST(a_fetch_is_idle_blocks_nobody_and_ends_with_the_handle),
        POCL_TEST(nothing_is_queued_without_a_cache_or_under_a_launcher),
        POCL_TEST(a_variable_that_changes_before_closing_leaves_the_warmed_entry_alone),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
