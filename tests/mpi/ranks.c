#include "mpi/ranks.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

/* Open MPI's first message to each peer leaks there. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libpmix\n";
}
#else
#define __lsan_disable()
#define __lsan_enable()
#define __lsan_do_recoverable_leak_check() 0
#endif

enum { CAPACITY = 32 };

int rank;
int rank_count;
test_log said;

static struct {
    clkiln *handles[CAPACITY];
    test_device devices[CAPACITY];
    built results[CAPACITY];
    size_t handle_count;
    size_t device_count;
    size_t result_count;
} owned;

/* Open MPI leaks as it starts and ends, so only the time between is checked. */
void start_ranks(int wanted_count)
{
    __lsan_disable();
    MPI_Init(NULL, NULL);
    __lsan_enable();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    assert_int_equal(rank_count, wanted_count);
    if (rank != 0)
        assert_non_null(freopen("/dev/null", "w", stdout));
}

int finish_ranks(int failures)
{
    failures += __lsan_do_recoverable_leak_check();
    MPI_Finalize();
    return failures;
}

MPI_Comm connect_halves(void)
{
    MPI_Comm half;
    MPI_Comm between;
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
    __lsan_disable(); /* Open MPI leaks here too */
    MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 0, &between);
    __lsan_enable();
    MPI_Comm_free(&half);
    return between;
}

int rank_setup(void **state)
{
    const int status = scratch_setup(state);
    memset(&said, 0, sizeof said);
    start_journal();
    return status;
}

int rank_teardown(void **state)
{
    for (size_t i = 0; i < owned.result_count; i++) {
        if (owned.results[i].program)
            clReleaseProgram(owned.results[i].program);
        clkiln_report_free((clkiln_report *)owned.results[i].report);
    }
    for (size_t i = 0; i < owned.handle_count; i++)
        clkiln_close(owned.handles[i]);
    for (size_t i = 0; i < owned.device_count; i++)
        close_device(owned.devices[i]);
    if (owned.device_count)
        assert_int_equal(live_fake_objects(), 0);
    memset(&owned, 0, sizeof owned);
    assert_no_temporary_files();
    /* Another rank may still be using this one's files. */
    sum(0);
    return scratch_teardown(state);
}

void write_source(const char *path, const char *text)
{
    if (rank == 0)
        write_file(path, text);
}

const char *from_reader(const char *text)
{
    int size = (int)strlen(text) + 1;
    MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
    char *copy = keep(rank == 0 ? strdup(text) : malloc((size_t)size));
    MPI_Bcast(copy, size, MPI_CHAR, 0, MPI_COMM_WORLD);
    return copy;
}

int sum(int value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

int total(const char *event, const char *part)
{
    return sum((int)journal_count(event, part));
}

clkiln *open_handle(const clkiln_options *options)
{
    clkiln_options logged = options ? *options : (clkiln_options){.size = sizeof logged};
    logged.log = collect_log;
    logged.log_user = &said;
    assert_true(owned.handle_count < CAPACITY);
    clkiln *kiln = owned.handles[owned.handle_count++] = clkiln_open(&logged, NULL);
    assert_non_null(kiln);
    return kiln;
}

test_device fake_device(const char *model)
{
    assert_true(owned.device_count < CAPACITY);
    return model ? owned.devices[owned.device_count++] = open_fake_device(model) : (test_device){0};
}

built build_on(MPI_Comm comm, clkiln *kiln, test_device device, const clkiln_request *request)
{
    clkiln_report *report = NULL;
    cl_program program = clkiln_mpi_build(kiln, comm, device.context, device.id, request, &report);
    assert_non_null(report);
    assert_true(owned.result_count < CAPACITY);
    return owned.results[owned.result_count++] = (built){program, report};
}

built build(const char *model, const clkiln_request *request)
{
    return build_on(MPI_COMM_WORLD, open_handle(NULL), fake_device(model), request);
}

built has_program(built result)
{
    assert_string_equal(result.report->error.message, "");
    assert_int_equal(result.report->error.status, CLKILN_OK);
    assert_non_null(result.program);
    return result;
}

built lacks_program(built result, clkiln_status status)
{
    if (result.report->error.status != status)
        fail_msg("rank %d: %s, not %s: %s\n%s", rank,
                 clkiln_status_name(result.report->error.status), clkiln_status_name(status),
                 result.report->error.message, result.report->log);
    assert_null(result.program);
    return result;
}
