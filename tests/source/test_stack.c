/* How much of the caller's stack a build takes. The fake driver's own needs are small. */
#include "opencl/fixture.h"

#include "os/testing_stack.h"

#include <clkiln/cuda.h>

enum { KIB = 1024 };
#ifdef __SANITIZE_ADDRESS__
enum { BOUND = 4 * 24 * KIB }; /* it pads every frame */
#else
enum { BOUND = 24 * KIB };
#endif
enum { HIT_BOUND = BOUND / 2 + LIBC_EXTRA_KIB * KIB };
enum { WIDE_PATHS = ON_WINDOWS ? 24 * KIB : 0 };

typedef struct errand {
    clkiln *kiln;
    clkiln_target target;
    const clkiln_request *request;
    clkiln_report *report;
} errand;

static void run_errand(void *opaque)
{
    errand *job = opaque;
    if (job->target.context)
        clReleaseProgram(clkiln_build(job->kiln, job->target.context, job->target.device,
                                      job->request, &job->report));
    else
        clkiln_inspect(job->kiln, &job->target, job->request, &job->report);
}

static const clkiln_report *within_bound(clkiln_target target, const clkiln_request *request)
{
    errand job = {.kiln = PLAIN, .target = target, .request = request};
    const size_t used = kiln_stack_taken_by(run_errand, &job);
    keep_report(job.report);
    const size_t bound = job.report->origin == CLKILN_ORIGIN_CACHE ? HIT_BOUND : BOUND;
    assert_in_range(used, 1, bound + WIDE_PATHS);
    return job.report;
}

static const char *repeated(const char *text, int count)
{
    const char *all = "";
    while (count-- > 0)
        all = format("%s%s", all, text);
    return all;
}

CASE(nested_macros_take_no_more)
{
    unset_variable("FAKE_ICD_CPP");
    write_file("a.h", "");
    static const int depths[] = {1, 60, 100};
    for (size_t i = 0; i < COUNT(depths); i++) {
        const clkiln_request *request =
            CLKILN_REQUEST(.flags = CLKILN_ISOLATE,
                           .source = format("#define F(x) x\n#include %s\"a.h\"%s\n" ANY_KERNEL,
                                            repeated("F(", depths[i]), repeated(")", depths[i])));
        assert_string_equal(within_bound(current_target(), request)->error.message, "");
        assert_int_equal(within_bound(current_target(), request)->origin, CLKILN_ORIGIN_CACHE);
    }
}

CASE(deep_folders_take_no_more)
{
    unset_variable("FAKE_ICD_CPP");
    const char *header = format("%sa.h", repeated("d/", 100));
    write_file(header, "");
    const char *source = format("#define H \"%s\"\n#include H\n" ANY_KERNEL, header);
    const clkiln_request *request = CLKILN_REQUEST(.source = source, .flags = CLKILN_ISOLATE);
    assert_string_equal(within_bound(current_target(), request)->error.message, "");
}

CASE(finding_the_cuda_toolkit_and_its_headers_takes_no_more)
{
    const clkiln_target target = clkiln_cuda_arch_target("sm_80");
    if (!clkiln_device_facts(PLAIN, target, NULL))
        skip();
    const char *source = format("#include <cuda_fp%s.h>\n", repeated("1", 240));
    assert_string_equal(within_bound(target, CLKILN_REQUEST(.source = source))->error.message, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(nested_macros_take_no_more),
        FAKE_TEST(deep_folders_take_no_more),
        FAKE_TEST(finding_the_cuda_toolkit_and_its_headers_takes_no_more),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
