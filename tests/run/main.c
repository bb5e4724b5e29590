/* test-run opencl|cuda: the same tests on the real driver of either back end. */
#include "run/fixture.h"

static int test_all(void)
{
    return test_buffers() + test_launches() + test_algorithms();
}

int main(int argc, char **argv)
{
    need_results();
    use_real_driver();
    return run_suite(argv[argc - 1], KERNEL_DIR, test_all);
}
