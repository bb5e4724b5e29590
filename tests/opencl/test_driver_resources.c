/* Resources on a real driver, against what it answers to a program that it built alone. */
#include "opencl/fixture.h"
#include "os/opencl.h"
#include "support/hungry_kernels.h"
#include "support/resources.h"

/* It is of OpenCL 2.1, which the headers hide here, and which Wine's library lacks. */
typedef cl_int sub_group_query(cl_kernel kernel, cl_device_id device, cl_uint name,
                               size_t input_size, const void *input, size_t size, void *value,
                               size_t *needed);

static sub_group_query *sub_group_query_of(cl_kernel kernel)
{
    sub_group_query *query = NULL;
    memcpy(&query, &(*(const cl_icd_dispatch **)kernel)->clGetKernelSubGroupInfo, sizeof query);
    return query;
}

enum { MAX_SUB_GROUP_SIZE_FOR_NDRANGE = 0x2033, SPILL_MEM_SIZE_INTEL = 0x4109 };

static int64_t answer(cl_program program, const char *name, cl_uint query)
{
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    cl_device_id id = current_device().id;
    const size_t group = 64;
    int64_t value = 0;
    assert_int_equal(query == MAX_SUB_GROUP_SIZE_FOR_NDRANGE
                         ? sub_group_query_of(kernel)(kernel, id, query, sizeof group, &group,
                                                      sizeof value, &value, NULL)
                         : clGetKernelWorkGroupInfo(kernel, id, query, sizeof value, &value, NULL),
                     CL_SUCCESS);
    clReleaseKernel(kernel);
    return value;
}

static void compare_on_neo(const clkiln_report *report, cl_program bare)
{
    for (size_t i = 0; i < report->kernel_count; i++) {
        const char *name = report->kernels[i].name;
        const int64_t *figures = figures_of(report, name);
        const int64_t lanes = answer(bare, name, MAX_SUB_GROUP_SIZE_FOR_NDRANGE);
        assert_int_equal(figures[CLKILN_SUBGROUP_SIZE], lanes);
        assert_int_equal(figures[CLKILN_SPILL_BYTES] * lanes,
                         answer(bare, name, SPILL_MEM_SIZE_INTEL));
        assert_int_equal(figures[CLKILN_PRIVATE_BYTES] * lanes,
                         answer(bare, name, CL_KERNEL_PRIVATE_MEM_SIZE));
    }
    assert_true(figures_of(report, "spills")[CLKILN_SPILL_BYTES] > 0);
    assert_int_equal(figures_of(report, "plain")[CLKILN_SPILL_BYTES], 0);
}

/* A figure is told if the driver's answer tells these two kernels apart. */
static void compare_if_meant(const clkiln_report *report, cl_program bare, const char *hungry,
                             clkiln_resource resource, cl_uint query)
{
    const int64_t much = answer(bare, hungry, query);
    assert_int_equal(figures_of(report, hungry)[resource],
                     much != answer(bare, "plain", query) ? much : CLKILN_NOT_TOLD);
}

CASE(the_figures_are_the_drivers_and_no_constant_is_told)
{
    const char *source = HUNGRY_OPENCL;
    cl_program bare = clCreateProgramWithSource(current_device().context, 1, &source, NULL, NULL);
    assert_int_equal(clBuildProgram(bare, 0, NULL, "", NULL, NULL), CL_SUCCESS);
    const clkiln_report *report =
        BUILD(PLAIN, .source = source, .math = CLKILN_MATH_DEFAULT, .flags = CLKILN_RESOURCES)
            .report;
    const clkiln_facts *facts = clkiln_device_facts(PLAIN, current_target(), NULL);
    compare_if_meant(report, bare, "tiled", CLKILN_LOCAL_BYTES, CL_KERNEL_LOCAL_MEM_SIZE);
    assert_int_equal(figures_of(report, "fixed")[CLKILN_MAX_GROUP_SIZE], 64);
    if (facts->implementation != CLKILN_IMPLEMENTATION_NVIDIA)
        assert_int_equal(figures_of(report, "plain")[CLKILN_MAX_GROUP_SIZE],
                         answer(bare, "plain", CL_KERNEL_WORK_GROUP_SIZE));
    if (facts->implementation != CLKILN_IMPLEMENTATION_INTEL)
        compare_if_meant(report, bare, "indexes", CLKILN_PRIVATE_BYTES, CL_KERNEL_PRIVATE_MEM_SIZE);
    else if (facts->type == CLKILN_DEVICE_GPU)
        compare_on_neo(report, bare);
    clReleaseProgram(bare);
}

#define FIXED_KERNEL "__attribute__((reqd_work_group_size(8, 1, 1))) " ANY_KERNEL

CASE(a_hit_has_the_figures_once_they_were_asked_for)
{
    BUILD(PLAIN, .source = FIXED_KERNEL, .flags = CLKILN_WARM);
    const outcome first = BUILD(PLAIN, .source = FIXED_KERNEL, .flags = CLKILN_RESOURCES);
    assert_int_equal(figures_of(first.report, "k")[CLKILN_MAX_GROUP_SIZE], 8);
    const outcome hit = BUILD(PLAIN, .source = FIXED_KERNEL, .flags = CLKILN_RESOURCES);
    assert_origin(hit, CLKILN_ORIGIN_CACHE);
    assert_string_equal(resources_text(hit.report), resources_text(first.report));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REAL_TEST(the_figures_are_the_drivers_and_no_constant_is_told),
        REAL_TEST(a_hit_has_the_figures_once_they_were_asked_for),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
