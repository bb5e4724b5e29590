/* What the prelude must leave alone, and that it compiles as CUDA with no GPU. */
#include "support/opencl.h"

#include <clkiln/cuda.h>

static void it_costs_no_warp_probe(void **state)
{
    (void)state;
    assert_lacks(read_file(PRELUDE_PATH, NULL), "CLKILN_WARP_SIZE");
}

static void without_a_precision_real_is_the_projects_own(void **state)
{
    (void)state;
    const char *source = "#include <clkiln/prelude.h>\n"
                         "typedef int real, real_part;\n"
                         "CLKILN_INLINE real real_add(real a) { return a + 2; }\n"
                         "kernel void own(global real *out) { *out = real_add(40); }\n";
    const test_device device = open_real_device();
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = stderr), NULL);
    cl_program program =
        clkiln_build(kiln, device.context, device.id, CLKILN_REQUEST(.source = source), NULL);
    assert_non_null(program);
    assert_int_equal(run_kernel(device, program, "own"), 42);
    clReleaseProgram(program);
    clkiln_close(kiln);
    close_device(device);
}

#define BODY                                                                                       \
    "{ real a = x[clkiln_group_id(1)]; CLKILN_BARRIER(); CLKILN_FENCE();\n"                        \
    "  *x = real_mad(real_div(a, x[1]), real_conj(a), real_make(real_abs(a), 0)); }\n"

static void it_compiles_as_cuda_without_a_warning(void **state)
{
    (void)state;
    const clkiln_target target = clkiln_cuda_arch_target("sm_80");
    const struct {
        const char *file;
        const char *source;
        clkiln_precision precision;
    } cases[] = {
        {"a.cu", "#include <clkiln/prelude.h>\n__global__ void k(real *x)" BODY, 64},
        {"a.cu", "#include <clkiln/prelude.h>\n__global__ void k(real *x)" BODY, 3232},
        {"a.cl", "#include <clkiln/prelude.h>\nkernel void k(global real *x)" BODY, 6464},
    };
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = stderr), NULL);
    const bool has_nvrtc = clkiln_device_facts(kiln, target, NULL) != NULL;
    for (size_t i = 0; has_nvrtc && i < COUNT(cases); i++) {
        const clkiln_request *request =
            CLKILN_REQUEST(.file = cases[i].file, .source = cases[i].source,
                           .precision = cases[i].precision, .flags = CLKILN_WARNINGS_AS_ERRORS);
        assert_int_equal(clkiln_warm(kiln, target, request, NULL), CLKILN_OK);
    }
    clkiln_close(kiln);
    if (!has_nvrtc)
        skip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_costs_no_warp_probe),
        TEST(without_a_precision_real_is_the_projects_own),
        TEST(it_compiles_as_cuda_without_a_warning),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
