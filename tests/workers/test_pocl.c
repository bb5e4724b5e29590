/* The cache and the workers on a real driver. */
#include "cache/fixture.h"

static const clkiln_request *returning(int value, unsigned flags)
{
    write_file("value.h", format("#define VALUE %d\n", value));
    return with_flags(CLKILN_REQUEST(.source = "#include \"value.h\"\n"
                                               "kernel void k(global int *out) { *out = VALUE; }"),
                      flags);
}

static int warm_in_child(const char *source)
{
    const clkiln_request *request = CLKILN_REQUEST(.source = source);
    clkiln_report *report = NULL;
    if (clkiln_warm(open_kiln(NULL), target_of(open_real_device()), request, &report) != CLKILN_OK)
        return CHILD_FAILED;
    return report->origin == CLKILN_ORIGIN_CACHE ? CHILD_HIT : CHILD_COMPILED;
}

/* Returns the path of its entry. */
static const char *check_build(clkiln *kiln, int value, clkiln_origin origin)
{
    const test_device device = open_real_device();
    clkiln_report *report = NULL;
    cl_program program =
        clkiln_build(kiln, device.context, device.id, returning(value, 0), &report);
    assert_int_equal(run_kernel(device, program, "k"), value);
    assert_int_equal(report->origin, origin);
    const char *entry = entry_path(report->key);
    clkiln_report_free(report);
    clReleaseProgram(program);
    close_device(device);
    return entry;
}

static void thirty_two_processes_warm_once_and_a_cut_entry_is_healed(void **state)
{
    (void)state;
    const clkiln_request *request = returning(11, 0);
    test_process children[32];
    for (size_t i = 0; i < COUNT(children); i++)
        children[i] = start_role(warm_in_child, request->source);
    size_t hits = 0;
    for (size_t i = 0; i < COUNT(children); i++)
        hits += finish_child(children[i]) == CHILD_HIT;
    assert_int_equal(hits, COUNT(children) - 1);

    clkiln *kiln = open_kiln(NULL);
    resize_file(check_build(kiln, 11, CLKILN_ORIGIN_CACHE), 600);
    check_build(kiln, 11, CLKILN_ORIGIN_COMPILED);
    clkiln_close(kiln);
}

static void a_real_crash_fails_one_program_of_a_batch(void **state)
{
    (void)state;
    need_native_driver();
    const test_device device = open_real_device();
    clkiln *kiln = OPEN(.jobs = 2);
    clkiln_batch *batch = submit(
        kiln, device,
        REQUESTS(CLKILN_REQUEST(.source = "#pragma clang __debug crash\n"), returning(12, 0)));
    assert_int_equal(status_at(batch, 0), CLKILN_ERROR_CRASH);
    cl_program program = clkiln_batch_take_program(batch, 1);
    close_all(batch, kiln);
    assert_int_equal(run_kernel(device, program, "k"), 12);
    clReleaseProgram(program);
    close_device(device);
}

static test_device open_pocl(void)
{
    const test_device device = open_real_device();
    if (!platform_is(device, "Portable Computing Language")) {
        close_device(device);
        skip();
    }
    return device;
}

static void a_run_that_only_builds_gives_the_next_one_a_hit(void **state)
{
    (void)state;
    close_device(open_pocl());
    clkiln *kiln = open_kiln(NULL);
    const char *entry = check_build(kiln, 13, CLKILN_ORIGIN_COMPILED);
    WAIT_UNTIL(file_exists(entry));
    clkiln_close(kiln);

    kiln = open_kiln(NULL);
    check_build(kiln, 13, CLKILN_ORIGIN_CACHE);
    assert_false(has_children());
    clkiln_close(kiln);
    assert_no_temporary_files();
}

/* PoCL compiles each kernel to machine code when the binary is asked for: here, hundreds. */
static void closing_does_not_wait_for_a_slow_fetch(void **state)
{
    (void)state;
    const test_device device = open_pocl();
    const char *source = "";
    for (int i = 0; i < 400; i++)
        source = format("%skernel void k%d(global int *out) { *out = %d; }\n", source, i, i);
    clkiln *kiln = open_kiln(NULL);
    const size_t compiled = count_occurrences(list_tree(pocl_cache()), ".so\n");
    cl_program program =
        clkiln_build(kiln, device.context, device.id, CLKILN_REQUEST(.source = source), NULL);
    WAIT_UNTIL(count_occurrences(list_tree(pocl_cache()), ".so\n") > compiled);
    clkiln_close(kiln);
    assert_false(has_children());
    assert_int_equal(maintain(CLKILN_CACHE_STATS).programs, 0);
    assert_string_equal(leftovers(), "");
    assert_int_equal(run_kernel(device, program, "k399"), 399);
    clReleaseProgram(program);
    close_device(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(thirty_two_processes_warm_once_and_a_cut_entry_is_healed),
        TEST(a_real_crash_fails_one_program_of_a_batch),
        TEST(a_run_that_only_builds_gives_the_next_one_a_hit),
        TEST(closing_does_not_wait_for_a_slow_fetch),
    };
    OFFER_ROLES(ROLE(warm_in_child));
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
