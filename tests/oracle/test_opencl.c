/* Kernels compute through clkiln what they compute after a bare clBuildProgram. */
#include "oracle/rounds.h"

int main(void)
{
    need_results();
    use_real_driver();
    const test_device device = open_real_device();
    const int failures = run_rounds(&(const plan){.test_name = "oracle-opencl",
                                                  .with = open_opencl(device),
                                                  .routes = local_routes,
                                                  .edits = 1});
    close_device(device);
    return failures != 0;
}
