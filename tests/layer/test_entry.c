/* The layer's entry points, with this test as the loader. */
#include "support/support.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#define ENTRY(name) (offsetof(cl_icd_dispatch, name) / sizeof(function))

typedef void (*function)(void);
typedef cl_int init_fn(cl_uint, const function *, cl_uint *, const function **);
typedef cl_int info_fn(cl_uint, size_t, void *, size_t *);

enum {
    OURS = sizeof(cl_icd_dispatch) / sizeof(function),
    OPENCL_1_2 = ENTRY(clGetDeviceIDsFromD3D11KHR)
};

static function find(const char *name)
{
    const void *address = dlsym(dlopen(LAYER_LIBRARY, RTLD_NOW), name);
    assert_non_null(address);
    function found;
    memcpy(&found, &address, sizeof found);
    return found;
}

/* Reading past its end is a crash. */
static const function *target_of(size_t count)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(memory + page, page, PROT_NONE), 0);
    function *entries = (function *)(memory + page) - count;
    for (size_t i = 0; i < count; i++)
        entries[i] = abort;
    return entries;
}

/* Prints the result, the length of the layer's table, and whether it serves builds and launches. */
static int start_with(cl_uint count)
{
    cl_uint own_count = 0;
    const function *own = NULL;
    const cl_int code = ((init_fn *)find("clInitLayer"))(count, target_of(count), &own_count, &own);
    printf("%d %u", code, own_count);
    if (own && own[ENTRY(clBuildProgram)])
        printf(" builds");
    for (size_t i = ENTRY(clWaitForEvents); own && i <= ENTRY(clEnqueueBarrier); i++)
        printf("%s", own[i] ? " queues" : "");
    if (own && (own[ENTRY(clSetKernelArg)] || own[ENTRY(clCreateBuffer)]))
        printf(" arguments");
    return 0;
}

static void takes_a_table_of_any_length(void **state)
{
    (void)state;
    const size_t lengths[] = {OPENCL_1_2, ENTRY(clCloneKernel), OURS, OURS + 100};
    for (size_t i = 0; i < COUNT(lengths); i++)
        assert_string_equal(RUN(own_executable(), format("%zu", lengths[i])).out,
                            format("0 %zu builds", lengths[i] < OURS ? lengths[i] : OURS));
    assert_string_equal(RUN(own_executable(), format("%d", OPENCL_1_2 - 1)).out,
                        format("%d 0", CL_INVALID_VALUE));
}

static void answers_a_loaders_questions(void **state)
{
    (void)state;
    enum { API_VERSION = 0x4240, NAME = 0x4241 };
    info_fn *info = (info_fn *)find("clGetLayerInfo");
    cl_uint version = 0;
    size_t size = 0;
    char name[64];
    assert_int_equal(info(API_VERSION, sizeof version, &version, NULL), CL_SUCCESS);
    assert_int_equal(version, 100);
    assert_int_equal(info(API_VERSION, 1, &version, NULL), CL_INVALID_VALUE);
    assert_int_equal(info(NAME, 0, NULL, &size), CL_SUCCESS);
    assert_int_equal(info(NAME, size, name, NULL), CL_SUCCESS);
    assert_string_equal(name, "clkiln " PROJECT_VERSION);
    assert_int_equal(info(NAME + 1, sizeof name, name, NULL), CL_INVALID_VALUE);
    assert_int_equal(((init_fn *)find("clInitLayer"))(OURS, NULL, NULL, NULL), CL_INVALID_VALUE);
}

static void exports_only_its_entry_points(void **state)
{
    (void)state;
    assert_string_equal(
        RUN("sh", "-c", "nm -D --defined-only \"$0\" | cut -d' ' -f3 | LC_ALL=C sort",
            LAYER_LIBRARY)
            .out,
        "clDeinitLayer\nclGetExtensionFunctionAddress\nclGetLayerInfo\nclInitLayer\n"
        "clInitLayerWithProperties\nclkiln_private_leave_alone\n");
    const char *dynamic = RUN("readelf", "--dynamic", LAYER_LIBRARY).out;
    assert_contains(dynamic, "[libclkiln-layer.so]");
    assert_contains(dynamic, "NODELETE");
    assert_lacks(dynamic, "libOpenCL");
    assert_lacks(dynamic, "[libclkiln.so");
}

/* Under a loader without layers, any other entry of kiln_cl is NULL. The layer queues nothing. */
static void can_forward_each_call_that_it_makes(void **state)
{
    (void)state;
    const char *forwarded = read_file(SOURCE_DIRECTORY "/src/layer/forward.c", NULL);
    const char *calls = RUN("grep", "-rhoE", "--exclude-dir=run", "(kiln_cl|table)->cl[A-Za-z]+",
                            "--exclude=address.c", format("%s/src", SOURCE_DIRECTORY))
                            .out;
    assert_contains(calls, "clBuildProgram");
    for (const char *at = calls; (at = strchr(at, '>')); at++) {
        const char *name = format("%.*s", (int)strcspn(at + 1, "\n"), at + 1);
        if (!strstr(forwarded, format(" %s,", name)))
            assert_contains(forwarded, format("table->%s = ", name));
    }
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return start_with((cl_uint)strtoul(argv[1], NULL, 10));
    const struct CMUnitTest tests[] = {
        TEST(takes_a_table_of_any_length),
        TEST(answers_a_loaders_questions),
        TEST(exports_only_its_entry_points),
        TEST(can_forward_each_call_that_it_makes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
