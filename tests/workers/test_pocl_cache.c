/* What clkiln leaves in PoCL's own cache, and what it takes from there. */
#include "cache/fixture.h"

#include "os/text.h"

#define SOURCE "kernel void k(global int *out) { *out = 5; }\n"

enum { COMPILED = 10, HIT, FAILED, NOT_POCL };

/* The application, as a process of its own. `how` is "closes" or "exits". */
static int application(const char *how)
{
    const test_device device = open_real_device();
    if (!platform_is(device, "Portable Computing Language"))
        return NOT_POCL;
    clkiln *kiln = open_kiln(NULL);
    clkiln_report *report = NULL;
    cl_program program =
        clkiln_build(kiln, device.context, device.id, CLKILN_REQUEST(.source = SOURCE), &report);
    const int status = run_kernel(device, program, "k") != 5   ? FAILED
                       : report->origin == CLKILN_ORIGIN_CACHE ? HIT
                                                               : COMPILED;
    clkiln_report_free(report);
    if (strcmp(how, "exits") == 0)
        exit(status);
    clkiln_close(kiln);
    return status;
}

static int warm_without_launch(const char *unused)
{
    (void)unused;
    return (int)clkiln_warm(open_kiln(NULL), target_of(open_real_device()),
                            CLKILN_REQUEST(.source = SOURCE), NULL);
}

static void move_to_new_node(void)
{
    remove_tree(pocl_cache());
    make_directory(pocl_cache());
}

static int run_application(const char *how)
{
    const int status = finish_child(start_role(application, how));
    if (status == NOT_POCL)
        skip();
    return status;
}

/* A stored binary names each piece of machine code in it by its work-group size. */
static bool has_code_for(const char *size)
{
    const char *name = format("/k/%s", size);
    for (char *rest = copy_text(list_tree(cache_directory())); rest;) {
        const char *path = cut_at(&rest, '\n');
        size_t length = 0;
        const char *entry = kiln_matches_pattern("*.clkiln", path) ? read_file(path, &length) : "";
        for (size_t at = 0; at < length; at++)
            if (strncmp(entry + at, name, strlen(name)) == 0)
                return true;
    }
    return false;
}

static bool has_launched_code(void)
{
    return has_code_for("1-1-1");
}

static void warming_an_application_stores_what_it_launched(void **state)
{
    (void)state;
    static const char *const endings[] = {"closes", "exits"};
    for (size_t i = 0; i < COUNT(endings); i++) {
        remove_tree(cache_directory());
        move_to_new_node();
        set_variable("CLKILN_WARM", "1");
        assert_int_equal(run_application(endings[i]), COMPILED);
        assert_true(has_launched_code());
        unset_variable("CLKILN_WARM");
        move_to_new_node();
        assert_int_equal(run_application("closes"), HIT);
    }
}

static void warming_an_application_upgrades_an_earlier_entry(void **state)
{
    (void)state;
    move_to_new_node();
    assert_int_equal(finish_child(start_role(warm_without_launch, "")), CLKILN_OK);
    assert_false(has_launched_code());
    move_to_new_node();
    set_variable("CLKILN_WARM", "1");
    set_variable("CLKILN_JOBS", "0");
    assert_int_equal(run_application("closes"), HIT);
    assert_true(has_launched_code());
}

static void a_new_node_unpacks_no_generic_code(void **state)
{
    (void)state;
    move_to_new_node();
    assert_int_equal(finish_child(start_role(warm_without_launch, "")), CLKILN_OK);
    move_to_new_node();
    assert_int_equal(run_application("closes"), HIT);
    const char *unpacked = list_tree(pocl_cache());
    assert_contains(unpacked, "/k/1-1-1");
    assert_null(strstr(unpacked, "/k/0-0-0"));
}

static void generic_code_is_kept_where_pocl_runs_it(void **state)
{
    (void)state;
    need_native_driver();
    move_to_new_node();
    set_variable("POCL_WORK_GROUP_SPECIALIZATION", "0");
    set_variable("CLKILN_WARM", "1");
    assert_int_equal(run_application("closes"), COMPILED);
    unset_variable("POCL_WORK_GROUP_SPECIALIZATION");
    assert_true(has_code_for("0-0-0"));
}

static size_t programs_in_pocl(void)
{
    return count_occurrences(list_tree(pocl_cache()), "program.bc\n");
}

/* This comes last: the others empty the cache that its driver has open. */
static void an_uncacheable_build_reuses_the_drivers_cache(void **state)
{
    (void)state;
    const test_device device = open_real_device();
    if (!platform_is(device, "Portable Computing Language")) {
        close_device(device);
        skip();
    }
    write_file("k.cl", "#define HAS(name) __has_include(name)\n#include \"value.h\"\n"
                       "kernel void k(global int *out) { *out = VALUE; }\n");
    clkiln *kiln = open_kiln(NULL);
    size_t at_first = 0;
    for (int i = 0; i < 6; i++) {
        write_file("value.h", format("#define VALUE %d\n", i / 3));
        clkiln_report *report = NULL;
        const clkiln_request *request =
            CLKILN_REQUEST(.file = "k.cl", .flags = i % 3 == 1 ? CLKILN_ISOLATE : 0);
        cl_program program = clkiln_build(kiln, device.context, device.id, request, &report);
        assert_contains(report->reason, "unpinned");
        assert_int_equal(run_kernel(device, program, "k"), i / 3);
        at_first = i == 0 ? programs_in_pocl() : at_first;
        assert_int_equal(programs_in_pocl(), at_first + (size_t)i / 3);
        clkiln_report_free(report);
        clReleaseProgram(program);
    }
    clkiln_close(kiln);
    close_device(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(warming_an_application_stores_what_it_launched),
        TEST(warming_an_application_upgrades_an_earlier_entry),
        TEST(a_new_node_unpacks_no_generic_code),
        TEST(generic_code_is_kept_where_pocl_runs_it),
        TEST(an_uncacheable_build_reuses_the_drivers_cache),
    };
    OFFER_ROLES(ROLE(application), ROLE(warm_without_launch));
    need_results();
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
