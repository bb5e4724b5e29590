/* Kernels compute through clkiln what they compute after a bare clBuildProgram. With the argument
 * "linked" they have two parts, and the bare driver compiles and links those. */
#include "oracle/rounds.h"

int main(int argc, char **argv)
{
    const bool is_linked = argc > 1 && strcmp(argv[1], "linked") == 0;
    need_results();
    use_real_driver();
    const test_device device = open_real_device();
    const int failures =
        run_rounds(&(const plan){.test_name = is_linked ? "oracle-linked" : "oracle-opencl",
                                 .with = open_opencl(device),
                                 .routes = local_routes,
                                 .edits = is_linked ? 3 : 1,
                                 .is_linked = is_linked});
    close_device(device);
    return failures != 0;
}
