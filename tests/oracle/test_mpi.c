/* Ranks make the same request, each among files of its own. Each must get what a bare
 * clBuildProgram makes of those. */
#include "mpi/ranks.h"
#include "oracle/rounds.h"

static test_device device;

static result collective(const trial *given)
{
    clkiln_report *report = NULL;
    cl_program program = clkiln_mpi_build(given->kiln, MPI_COMM_WORLD, device.context, device.id,
                                          &given->request, &report);
    const result got = result_of(run_program(program), report);
    clkiln_report_free(report);
    return got;
}

static const route routes[] = {
    {"a collective build", collective, "collective", MAY_HIT, FIRST | EDITED},
    {"a collective hit", collective, "collective", MUST_HIT, RESTORED},
    {0},
};

int main(void)
{
    need_results();
    use_real_driver();
    start_ranks(2);
    device = open_real_device();
    const int failures = run_rounds(&(const plan){
        .test_name = "oracle-mpi", .with = open_opencl(device), .routes = routes, .rank = rank});
    close_device(device);
    return finish_ranks(failures) != 0;
}
