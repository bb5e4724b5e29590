/* How much of the caller's stack a build takes. The fake driver's own needs are small. */
#include "opencl/fixture.h"

#include <clkiln/cuda.h>
#include <pthread.h>
#include <sys/mman.h>

enum { KIB = 1024, ROOM = 4096 * KIB, PAINT = 0xA5 };
#ifdef __SANITIZE_ADDRESS__
enum { BOUND = 4 * 24 * KIB }; /* it pads every frame */
#else
enum { BOUND = 24 * KIB };
#endif

typedef struct errand {
    clkiln *kiln;
    clkiln_target target;
    const clkiln_request *request;
    clkiln_report *report;
    const unsigned char *top;
} errand;

static void *run_errand(void *opaque)
{
    errand *job = opaque;
    job->top = __builtin_frame_address(0);
    if (job->target.context)
        clReleaseProgram(clkiln_build(job->kiln, job->target.context, job->target.device,
                                      job->request, &job->report));
    else
        clkiln_inspect(job->kiln, &job->target, job->request, &job->report);
    return NULL;
}

static const clkiln_report *within_bound(clkiln_target target, const clkiln_request *request)
{
    unsigned char *stack =
        mmap(NULL, ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(stack, MAP_FAILED);
    memset(stack, PAINT, ROOM);
    errand job = {.kiln = PLAIN, .target = target, .request = request};
    pthread_attr_t attributes;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, ROOM), 0);
    assert_int_equal(pthread_create(&thread, &attributes, run_errand, &job), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    size_t untouched = 0;
    while (stack[untouched] == PAINT)
        untouched++;
    const size_t used = (size_t)(job.top - stack) - untouched;
    munmap(stack, ROOM);
    keep_report(job.report);
    assert_in_range(used, 1, job.report->origin == CLKILN_ORIGIN_CACHE ? BOUND / 2 : BOUND);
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
    unsetenv("FAKE_ICD_CPP");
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
    unsetenv("FAKE_ICD_CPP");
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
