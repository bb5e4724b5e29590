/* Real NVRTC and the fake CUDA driver. Rank 0 has no GPU, 1 and 2 have one kind and 3 another. */
#include "mpi/ranks.h"

#include "cuda/cuda_support.h"
#include "fake_cuda/fake_cuda.h"

static void check_module(clkiln *kiln, clkiln_cuda_context context, clkiln_cuda_module module,
                         const clkiln_report *report)
{
    assert_string_equal(report->error.message, "");
    assert_int_equal(fake_cuda.loaded_capability, fake_cuda.capabilities[0]);
    assert_non_null(clkiln_cuda_kernel(kiln, context, module, report, "fill<7>", NULL));
    assert_int_equal(clkiln_cuda_unload(kiln, context, module, NULL), CLKILN_OK);
}

static void each_gpu_gets_a_module_for_its_architecture(void **state)
{
    (void)state;
    write_source("fill.cu", "#include \"fill.h\"\n");
    write_source("fill.h", "template <int N> __global__ void fill(int32_t *out) { *out = N; }\n");
    const char *const instances[] = {"fill<7>"};
    const clkiln_request *request =
        CLKILN_REQUEST(.file = "fill.cu", .instances = instances, .instance_count = 1);
    fake_cuda_reset();
    fake_cuda.capabilities[0] = rank == 3 ? 80 : 90;
    clkiln_cuda_context context = NULL;
    if (rank == 0)
        assert_int_equal(
            clkiln_warm(open_handle(NULL), clkiln_cuda_arch_target("sm_80"), request, NULL),
            CLKILN_OK);
    else
        assert_int_equal(cuDevicePrimaryCtxRetain(&context, 0), 0);
    clkiln *kiln = open_handle(NULL);
    clkiln_report *report = NULL;
    clkiln_cuda_module module =
        clkiln_mpi_cuda_build(kiln, MPI_COMM_WORLD, context, rank ? request : NULL, &report);
    if (rank == 0) {
        assert_null(module);
        assert_int_equal(fake_cuda.init_count, 0);
    } else {
        check_module(kiln, context, module, report);
        assert_int_equal(report->origin, rank == 3 ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        assert_int_equal(cuDevicePrimaryCtxRelease_v2(0), 0);
    }
    clkiln_report_free(report);
    assert_int_equal(fake_cuda.live_objects, 0);
}

/* Rank 0's folder lacks the header, so each of the others must send its own. */
static void each_rank_may_replace_a_header_of_the_toolkit(void **state)
{
    (void)state;
    write_file("k.cu", "#include <cuda/std/cassert>\n#ifndef NAME\n#define NAME of_0\n#endif\n"
                       "extern \"C\" __global__ void NAME() {}\n");
    if (rank != 0)
        write_file("mine/cuda/std/__cccl/version.h",
                   format("#define NAME of_%d\n#include_next <cuda/std/__cccl/version.h>\n", rank));
    fake_cuda_reset();
    clkiln_cuda_context context = NULL;
    assert_int_equal(cuDevicePrimaryCtxRetain(&context, 0), 0);
    for (int round = 0; round < 2; round++) {
        clkiln *kiln = open_handle(NULL);
        clkiln_report *report = NULL;
        clkiln_cuda_module module =
            clkiln_mpi_cuda_build(kiln, MPI_COMM_WORLD, context,
                                  CLKILN_REQUEST(.file = "k.cu", .options = "-Imine"), &report);
        assert_string_equal(report->error.message, "");
        assert_string_equal(report->kernels[0].name, format("of_%d", rank));
        assert_int_equal(report->origin, round ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        assert_int_equal(clkiln_cuda_unload(kiln, context, module, NULL), CLKILN_OK);
        clkiln_report_free(report);
    }
    assert_int_equal(cuDevicePrimaryCtxRelease_v2(0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {RANK_TEST(each_gpu_gets_a_module_for_its_architecture),
                                       RANK_TEST(each_rank_may_replace_a_header_of_the_toolkit)};
    start_ranks(4);
    return has_nvrtc() ? finish_ranks(cmocka_run_group_tests(tests, NULL, NULL))
                       : finish_ranks(EXIT_SKIPPED);
}
