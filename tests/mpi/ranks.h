/* Every rank runs the same cmocka tests, each in scratch folders of its own. So no rank can see
 * another's sources or cache. A failed assertion aborts the job. */
#ifndef TEST_RANKS_H
#define TEST_RANKS_H

#include "support/fake.h"

#include <clkiln/mpi.h>

extern int rank;
extern int rank_count;
/* What this rank's handles have logged in this test. */
extern test_log said;

/* For main(), after choosing a driver. */
void start_ranks(int wanted_count);
int finish_ranks(int failures);

/* The journal is on. */
#define RANK_TEST(function) cmocka_unit_test_setup_teardown(function, rank_setup, rank_teardown)
int rank_setup(void **state);
int rank_teardown(void **state);

/* An intercommunicator between the even and the odd ranks, for the caller to free. */
MPI_Comm connect_halves(void);

/* Writes the file on rank 0 only. */
void write_source(const char *path, const char *text);
/* Rank 0's `text`. */
const char *from_reader(const char *text);
int sum(int value);
/* In the journals of all ranks. */
int total(const char *event, const char *part);
#define assert_same_everywhere(text) assert_string_equal((text), from_reader(text))

/* These last until the test ends. A NULL `model` gives no device. */
clkiln *open_handle(const clkiln_options *options);
test_device fake_device(const char *model);
typedef struct built {
    cl_program program;
    const clkiln_report *report;
} built;
built build_on(MPI_Comm comm, clkiln *kiln, test_device device, const clkiln_request *request);
/* On all ranks, with a new handle. */
built build(const char *model, const clkiln_request *request);

/* Both check the status and the program, and return `result`. */
built has_program(built result);
built lacks_program(built result, clkiln_status status);

#endif
