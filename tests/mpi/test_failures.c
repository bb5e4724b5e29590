/* Whatever fails, on whichever rank, all come back. Even ranks have one kind of device and odd
 * ranks another, so rank 0 reads and leads, and rank 1 only leads. */
#include "mpi/ranks.h"

#include <glob.h>

static const clkiln_request heat = {.size = sizeof heat, .file = "heat.cl"};

static const char *own_model(void)
{
    return rank % 2 ? "amd" : "arm";
}

static void write_heat(void)
{
    write_source("heat.cl", "#include \"step.h\"\n");
    write_source("step.h", "int the_step;\n");
}

static void a_compile_error_reaches_all_who_asked(void **state)
{
    (void)state;
    write_heat();
    write_source("bad.cl", "#include \"bad.h\"\n");
    write_source("bad.h", "\n#pragma fake error no good\n");
    const char *header = from_reader(scratch_path("bad.h"));
    /* Two groups, with one key. */
    const built result =
        build("amd",
              rank == 0 ? &heat : CLKILN_REQUEST(.file = "bad.cl", .name = format("%d", rank % 2)));
    assert_int_equal(total("compile", "no good"), 1);
    if (rank == 0) {
        has_program(result);
        return;
    }
    const clkiln_report *report = lacks_program(result, CLKILN_ERROR_COMPILE).report;
    assert_string_equal(report->error.driver_error, "CL_BUILD_PROGRAM_FAILURE");
    assert_contains(report->log, format("%s:2:%d: error: no good", header, FAKE_COLUMN));
    assert_string_equal(report->diagnostics[0].source_line, "#pragma fake error no good");
    assert_int_equal(said.counts[CLKILN_LOG_ERROR], 1);
    char text[1024];
    assert_in_range(clkiln_report_format(report, 0, text, sizeof text), 1, sizeof text - 1);
    text[strlen(text) - 1] = '\0';
    assert_contains(said.text, text);
    assert_contains(said.text, format("%s:2:%d: error: no good", header, FAKE_COLUMN));
}

static void all_get_the_same_log_and_message(void **state)
{
    (void)state;
    write_source("heat.cl", "#pragma fake warning beware\n");
    const clkiln_request *strict =
        CLKILN_REQUEST(.file = "heat.cl", .flags = CLKILN_WARNINGS_AS_ERRORS);
    const clkiln_report *report = lacks_program(build("amd", strict), CLKILN_ERROR_COMPILE).report;
    assert_contains(report->log, "beware");
    assert_same_everywhere(report->log);
    report = lacks_program(build(own_model(), CLKILN_REQUEST(.file = "absent.cl")),
                           CLKILN_ERROR_NOT_FOUND)
                 .report;
    assert_contains(report->error.message, from_reader(scratch_path("absent.cl")));
    assert_same_everywhere(report->error.message);
}

static void a_bad_argument_fails_only_its_rank(void **state)
{
    (void)state;
    write_heat();
    const clkiln_request bad[] = {{.size = 3},
                                  {.size = sizeof heat, .file = "heat.cl", .options = "-D"}};
    test_device device = fake_device("amd");
    device.context = rank == 2 ? NULL : device.context;
    const built result = build_on(MPI_COMM_WORLD, rank == 3 ? NULL : open_handle(NULL), device,
                                  rank < 2 ? &bad[rank] : &heat);
    if (rank < 4)
        lacks_program(result, CLKILN_ERROR_INPUT);
    else
        has_program(result);
}

static void a_reader_without_a_handle_fails_all(void **state)
{
    (void)state;
    const built result =
        build_on(MPI_COMM_WORLD, rank == 0 ? NULL : open_handle(NULL), fake_device("amd"), &heat);
    assert_contains(lacks_program(result, CLKILN_ERROR_INPUT).report->error.message,
                    "clkiln_open() failed");
}

static void a_bad_communicator_is_refused(void **state)
{
    (void)state;
    clkiln *kiln = open_handle(NULL);
    const test_device device = fake_device("amd");
    lacks_program(build_on(MPI_COMM_NULL, kiln, device, &heat), CLKILN_ERROR_INPUT);
    assert_contains(said.text, "MPI_COMM_NULL");
    MPI_Comm between = connect_halves();
    lacks_program(build_on(between, kiln, device, &heat), CLKILN_ERROR_INPUT);
    assert_contains(said.text, "intercommunicator");
    MPI_Comm_free(&between);
    has_program(build_on(MPI_COMM_SELF, kiln, device, CLKILN_REQUEST(.source = "int alone;")));
}

static void a_failed_probe_fails_its_group(void **state)
{
    (void)state;
    write_source("heat.cl", "int lanes = CLKILN_WARP_SIZE;\n");
    if (rank == 1)
        setenv("FAKE_ICD_FAIL", "clCreateKernel:0", 1);
    const built result = build(own_model(), &heat);
    if (rank % 2)
        assert_contains(lacks_program(result, CLKILN_ERROR_DRIVER).report->error.message,
                        "clCreateKernel");
    else
        has_program(result);
}

static void damaged_entries_are_replaced(void **state)
{
    (void)state;
    write_heat();
    has_program(build(own_model(), &heat));
    glob_t found = {0};
    glob(format("%s/clkiln/*.*", getenv("XDG_CACHE_HOME")), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        write_file(found.gl_pathv[i], "This is not what clkiln wrote here.");
    globfree(&found);
    assert_string_equal(has_program(build(own_model(), &heat)).report->reason,
                        "its entry was damaged");
    assert_int_equal(has_program(build(own_model(), &heat)).report->origin, CLKILN_ORIGIN_CACHE);
    assert_int_equal(total("compile", ""), 4);
}

static void refused_entries_are_replaced(void **state)
{
    (void)state;
    write_heat();
    has_program(build(own_model(), &heat));
    if (rank < 2)
        setenv("FAKE_ICD_ON_LOAD", "fail", 1);
    setenv("FAKE_ICD_ON_COMPILE", "log made afresh", 1);
    const clkiln_report *report = has_program(build(own_model(), &heat)).report;
    assert_int_equal(report->origin, CLKILN_ORIGIN_COMPILED);
    assert_contains(report->reason, "the driver refused its entry");
    unsetenv("FAKE_ICD_ON_LOAD");
    assert_contains(has_program(build(own_model(), &heat)).report->log, "made afresh");
    assert_int_equal(total("compile", ""), 4);
}

static void ranks_that_refuse_the_binary_compile_for_themselves(void **state)
{
    (void)state;
    write_heat();
    setenv("FAKE_ICD_ON_LOAD", "fail", 1);
    for (size_t run = 1; run <= 2; run++) {
        assert_contains(compiled_text(has_program(build(own_model(), &heat)).program), "the_step");
        assert_int_equal(journal_count("compile", ""), run);
    }
}

static void one_rank_without_the_program_fails_its_group(void **state)
{
    (void)state;
    write_heat();
    if (rank == 3)
        setenv("FAKE_ICD_FAIL", "clBuildProgram:0", 1);
    const built result = build(own_model(), &heat);
    if (rank % 2 == 0) {
        has_program(result);
        return;
    }
    const clkiln_error *error = &lacks_program(result, CLKILN_ERROR_DRIVER).report->error;
    assert_string_equal(error->driver_error, "CL_OUT_OF_RESOURCES");
    assert_contains(error->message, rank == 3 ? "clBuildProgram" : "rank 3 failed: clBuildProgram");
}

static void a_crash_in_a_worker_is_a_failed_build(void **state)
{
    (void)state;
    write_source("heat.cl", "#pragma fake crash\n");
    clkiln *kiln = open_handle(CLKILN_OPTIONS(.jobs = 1));
    lacks_program(build_on(MPI_COMM_WORLD, kiln, fake_device(own_model()),
                           CLKILN_REQUEST(.file = "heat.cl", .flags = CLKILN_ISOLATE)),
                  CLKILN_ERROR_CRASH);
}

static bool breaks_scatter;

int MPI_Scatter(const void *all, int size, MPI_Datatype type, void *own, int own_size,
                MPI_Datatype own_type, int root, MPI_Comm comm)
{
    return breaks_scatter ? MPI_ERR_OTHER
                          : PMPI_Scatter(all, size, type, own, own_size, own_type, root, comm);
}

static void an_error_from_mpi_is_reported(void **state)
{
    (void)state;
    breaks_scatter = true;
    const built result = build(own_model(), &heat);
    breaks_scatter = false;
    char wording[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(MPI_ERR_OTHER, wording, &length);
    assert_true(length > 0);
    assert_contains(lacks_program(result, CLKILN_ERROR_SYSTEM).report->error.message,
                    format("MPI_Scatter failed: %s", wording));
}

static void a_build_before_mpi_starts_is_refused(void **state)
{
    (void)state;
    clkiln_report *report = NULL;
    assert_null(clkiln_mpi_build(NULL, MPI_COMM_WORLD, NULL, NULL, &heat, &report));
    assert_contains(report->error.message, "MPI is not running");
    clkiln_report_free(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RANK_TEST(a_compile_error_reaches_all_who_asked),
        RANK_TEST(all_get_the_same_log_and_message),
        RANK_TEST(a_bad_argument_fails_only_its_rank),
        RANK_TEST(a_reader_without_a_handle_fails_all),
        RANK_TEST(a_bad_communicator_is_refused),
        RANK_TEST(a_failed_probe_fails_its_group),
        RANK_TEST(damaged_entries_are_replaced),
        RANK_TEST(refused_entries_are_replaced),
        RANK_TEST(ranks_that_refuse_the_binary_compile_for_themselves),
        RANK_TEST(one_rank_without_the_program_fails_its_group),
        RANK_TEST(a_crash_in_a_worker_is_a_failed_build),
        RANK_TEST(an_error_from_mpi_is_reported),
    };
    const struct CMUnitTest early[] = {cmocka_unit_test(a_build_before_mpi_starts_is_refused)};
    use_fake_driver();
    const int early_failures = cmocka_run_group_tests(early, NULL, NULL);
    start_ranks(6);
    return finish_ranks(early_failures + cmocka_run_group_tests(tests, NULL, NULL));
}
