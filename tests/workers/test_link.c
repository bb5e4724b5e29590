/* How the parts of a linked program are shared out, cached and reported. */
#include "cache/fixture.h"

#include "os/thread.h"

enum { PART_COUNT = 8 };

static const char *const names[PART_COUNT] = {"0.cl", "1.cl", "2.cl", "3.cl",
                                              "4.cl", "5.cl", "6.cl", "7.cl"};

static void write_part(size_t index, const char *action)
{
    write_file(names[index], marked(numbered(index)->name, action)->source);
}

/* Writes the first `count` parts, each with that action for the fake driver. */
static clkiln_request *program_of(size_t count, const char *action)
{
    for (size_t i = 0; i < count; i++)
        write_part(i, action);
    return (clkiln_request *)with_flags(
        CLKILN_REQUEST(.file = names[0], .link = names + 1, .link_count = count - 1), 0);
}

static void check_has_parts(const char *text, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(count_occurrences(text, numbered(i)->name), 1);
}

static void one_edited_part_of_eight_is_compiled_alone(void **state)
{
    (void)state;
    const clkiln_request *request = program_of(PART_COUNT, NULL);
    check_has_parts(assert_compiled(run(request), "first build").text, PART_COUNT);
    assert_int_equal(compiles_of(""), PART_COUNT);
    start_journal();
    assert_hit(run(request));
    assert_int_equal(journal_count("load", ""), 1);

    write_part(5, "log edited");
    const outcome built = assert_compiled(run(request), "5.cl changed (1 of 8 parts)");
    check_has_parts(built.text, PART_COUNT);
    assert_contains(built.text, "log edited");
    assert_int_equal(compiles_of(""), 1);
    assert_int_equal(journal_count("link", ""), 1);
    assert_compiled(run(program_of(3, NULL)), "its parts were cached, but not linked");
    assert_int_equal(compiles_of(""), 1);
    assert_no_temporary_files();
}

static void an_object_is_never_taken_for_the_program_of_its_file(void **state)
{
    (void)state;
    run(program_of(2, NULL));
    assert_compiled(run(CLKILN_REQUEST(.file = names[0])), "first build");
}

static cl_program built_parts;

static void *build_parts(void *kiln)
{
    const clkiln_request *request =
        CLKILN_REQUEST(.file = names[0], .link = names + 1, .link_count = 4);
    built_parts = clkiln_build(kiln, gpu.context, gpu.id, request, NULL);
    return NULL;
}

static void parts_compile_at_the_same_time(void **state)
{
    (void)state;
    program_of(5, "wait go");
    clkiln *kiln = OPEN(.jobs = 3);
    kiln_thread thread;
    assert_true(kiln_thread_start(&thread, build_parts, kiln));
    WAIT_UNTIL(compiles_of("") == 3);
    write_file("go", "");
    kiln_thread_join(thread);
    check_has_parts(compiled_text(built_parts), 5);
    assert_int_equal(compiles_of(""), 5);
    clReleaseProgram(built_parts);
    clkiln_close(kiln);
}

static void programs_of_a_batch_share_a_part(void **state)
{
    (void)state;
    const clkiln_request *first = program_of(3, "wait go");
    clkiln_request second = *first;
    second.file = names[3];
    write_part(3, "wait go");
    clkiln *kiln = OPEN(.jobs = 4);
    clkiln_batch *batch = submit(kiln, gpu, REQUESTS(first, &second, first));
    WAIT_UNTIL(compiles_of("") == 4);
    write_file("go", "");
    assert_int_equal(clkiln_batch_wait_all(batch), CLKILN_OK);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(clkiln_batch_wait(batch, i)->kernel_count, 3);
    close_all(batch, kiln);
    assert_int_equal(compiles_of(""), 4);
    assert_int_equal(journal_count("link", ""), 2);
}

static void a_driver_that_reuses_no_object_still_links(void **state)
{
    (void)state;
    static const char *const abilities[] = {"binary", "load", "link"};
    for (size_t i = 0; i < COUNT(abilities); i++) {
        set_variable("FAKE_ICD_OBJECTS_LACK", abilities[i]);
        const clkiln_request *request = program_of(3, format("warning %s", abilities[i]));
        write_file("own.h", "int in_header;\n");
        write_file(names[2], format("#include \"own.h\"\n%s", read_file(names[2], NULL)));
        const outcome built = run(request);
        check_has_parts(built.text, 3);
        assert_contains(built.text, "in_header");
        assert_int_equal(count_occurrences(built.log, "warning: "), 3);
        assert_hit(run(request));
    }
}

static void the_link_gets_the_options_that_it_takes(void **state)
{
    (void)state;
    clkiln_request *request = program_of(2, NULL);
    request->options = "-cl-mad-enable -cl-denorms-are-zero -Werror";
    static const char *const models[] = {"amd", "nvidia", "pocl"};
    for (size_t i = 0; i < COUNT(models); i++) {
        const test_device device = open_fake_device(models[i]);
        check_has_parts(run_on(device, request).text, 2);
        assert_contains(journal_last("compile", "p001").options, request->options);
        assert_string_equal(journal_last("link", "").options, i < 2 ? "-cl-denorms-are-zero" : "");
        close_device(device);
    }
}

static void a_driver_of_opencl_1_1_is_refused(void **state)
{
    (void)state;
    const test_device device = open_fake_device("clover");
    const outcome built = run_on(device, program_of(2, NULL));
    assert_int_equal(built.error.status, CLKILN_ERROR_UNSUPPORTED);
    assert_contains(built.error.message, "OpenCL 1.2");
    close_device(device);
}

static void a_failed_link_keeps_its_log_and_its_objects(void **state)
{
    (void)state;
    const clkiln_request *request = program_of(2, NULL);
    write_file(names[1], "int " FAKE_UNDEFINED "(void);\n");
    const outcome built = run(request);
    assert_int_equal(built.error.status, CLKILN_ERROR_COMPILE);
    assert_contains(built.error.message, "unresolved external symbol " FAKE_UNDEFINED);
    assert_compiled(run(program_of(2, NULL)), "1.cl changed (1 of 2 parts)");
}

static void a_part_that_crashes_or_hangs_is_named(void **state)
{
    (void)state;
    clkiln_request *request = program_of(3, NULL);
    request->flags = CLKILN_ISOLATE;
    write_part(0, "crash");
    outcome built = run(request);
    assert_int_equal(built.error.status, CLKILN_ERROR_CRASH);
    assert_contains(built.error.message, "0.cl");
    write_part(0, NULL);
    assert_compiled(run(request), "first build (1 of 3 parts)");

    write_part(2, "hang");
    request->timeout = 0.2;
    built = run(request);
    assert_int_equal(built.error.status, CLKILN_ERROR_TIMEOUT);
    assert_contains(built.error.message, "2.cl");
    assert_string_equal(leftovers(), "");
}

static void an_isolated_link_may_crash_or_hang(void **state)
{
    (void)state;
    clkiln_request *request = program_of(2, NULL);
    request->flags = CLKILN_ISOLATE;
    set_variable("FAKE_ICD_ON_LINK", "crash");
    assert_int_equal(run(request).error.status, CLKILN_ERROR_CRASH);
    set_variable("FAKE_ICD_ON_LINK", "hang");
    request->timeout = 0.2;
    assert_int_equal(run(request).error.status, CLKILN_ERROR_TIMEOUT);
}

static void cancelling_stops_every_part(void **state)
{
    (void)state;
    for (int jobs = 1; jobs <= 2; jobs++) {
        start_journal();
        clkiln *kiln = OPEN(.jobs = jobs);
        clkiln_batch *batch = submit(kiln, gpu, REQUESTS(program_of(PART_COUNT, "hang")));
        WAIT_UNTIL(compiles_of("") == (size_t)jobs);
        clkiln_batch_cancel(batch);
        assert_int_equal(status_at(batch, 0), CLKILN_ERROR_CANCELLED);
        close_all(batch, kiln);
        assert_int_equal(compiles_of(""), jobs);
        assert_string_equal(leftovers(), "");
    }
}

static void a_refused_entry_is_linked_again_from_its_objects(void **state)
{
    (void)state;
    const clkiln_request *request = program_of(3, NULL);
    run(request);
    set_variable("FAKE_ICD_FAIL", "clCreateProgramWithBinary:1:-42");
    const outcome built = run(request);
    check_has_parts(built.text, 3);
    assert_contains(built.reason, "the driver refused its entry");
    assert_int_equal(compiles_of(""), 3);
}

static void parts_come_from_tables_too(void **state)
{
    (void)state;
    const clkiln_file embedded[] = {{.name = "lib/a.cl", .text = "#include \"a.h\"\n"},
                                    {.name = "lib/a.h", .text = "int embedded;\n"}};
    const clkiln_file own = {.name = "b.cl", .text = "int in_memory;\n"};
    clkiln *kiln = OPEN(.files = embedded, .file_count = COUNT(embedded));
    const outcome built = build_on(kiln, gpu,
                                   CLKILN_REQUEST(.source = "int main_text;\n", .files = &own,
                                                  .file_count = 1, LINK("lib/a.cl", "b.cl")));
    assert_contains(built.text, "int main_text;");
    assert_contains(built.text, "int embedded;");
    assert_contains(built.text, "int in_memory;");
    const outcome missing = build_on(kiln, gpu, CLKILN_REQUEST(.source = "", LINK("b.cl")));
    assert_int_equal(missing.error.status, CLKILN_ERROR_NOT_FOUND);
    assert_contains(missing.error.message, "b.cl");
    clkiln_close(kiln);
}

static void inspecting_shows_every_part(void **state)
{
    (void)state;
    clkiln_request *request = program_of(2, NULL);
    request->flags = CLKILN_SHOW_SOURCE;
    write_file("both.h", "int n = CLKILN_WARP_SIZE;\n");
    write_file(names[0], "#include \"both.h\"\nint first;\n");
    write_file(names[1], "#include \"both.h\"\nint second;\n");
    clkiln *kiln = open_kiln(NULL);
    const clkiln_target target = target_of(gpu);
    for (int has_device = 0; has_device < 2; has_device++) {
        clkiln_report *report = NULL;
        assert_int_equal(clkiln_inspect(kiln, has_device ? &target : NULL, request, &report), 0);
        assert_int_equal(report->file_count, 3);
        assert_contains(report->source, "int first;");
        assert_contains(report->source, "int second;");
        assert_int_equal(compiles_of("both"), 0);
        if (has_device)
            assert_string_equal(report->key, run(request).key);
        clkiln_report_free(report);
    }
    clkiln_close(kiln);
}

static void a_hit_dumps_each_part(void **state)
{
    (void)state;
    const clkiln_request *request = program_of(2, NULL);
    run(request);
    set_variable("CLKILN_DUMP_DIR", "dump");
    set_variable("CLKILN_DUMP_INTERM_FILES", "1");
    const outcome built = run(request);
    for (size_t i = 0; i < 2; i++)
        assert_contains(read_file(format("dump/0_cl-%.8s.part%zu.cl", built.key, i + 1), NULL),
                        numbered(i)->name);
}

static void one_uncacheable_part_leaves_the_others_cached(void **state)
{
    (void)state;
    const clkiln_request *request = program_of(3, NULL);
    write_file(names[1], "#define HAS __has_include(\"x.h\")\nint unpinned;\n");
    for (int i = 0; i < 2; i++)
        assert_contains(run(request).reason, "unpinned");
    assert_int_equal(compiles_of("p00"), 2);
    assert_int_equal(journal_count("link", ""), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(one_edited_part_of_eight_is_compiled_alone),
        FAKE_TEST(an_object_is_never_taken_for_the_program_of_its_file),
        FAKE_TEST(parts_compile_at_the_same_time),
        FAKE_TEST(programs_of_a_batch_share_a_part),
        FAKE_TEST(a_driver_that_reuses_no_object_still_links),
        FAKE_TEST(the_link_gets_the_options_that_it_takes),
        FAKE_TEST(a_driver_of_opencl_1_1_is_refused),
        FAKE_TEST(a_failed_link_keeps_its_log_and_its_objects),
        FAKE_TEST(a_part_that_crashes_or_hangs_is_named),
        FAKE_TEST(an_isolated_link_may_crash_or_hang),
        FAKE_TEST(cancelling_stops_every_part),
        FAKE_TEST(a_refused_entry_is_linked_again_from_its_objects),
        FAKE_TEST(parts_come_from_tables_too),
        FAKE_TEST(inspecting_shows_every_part),
        FAKE_TEST(a_hit_dumps_each_part),
        FAKE_TEST(one_uncacheable_part_leaves_the_others_cached),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
