/* A machine without CUDA, whatever this one has: the linker sends the library's searches here. */
#include "cuda/cuda_support.h"

#include <clkiln/run.h>

int real_access(const char *path, int mode) KILN_LINKED_AS("__real_access");
int hiding_access(const char *path, int mode) KILN_LINKED_AS("__wrap_access");
void *real_dlopen(const char *name, int flags) KILN_LINKED_AS("__real_dlopen");
void *hiding_dlopen(const char *name, int flags) KILN_LINKED_AS("__wrap_dlopen");

static bool is_hidden(const char *name)
{
    return name && (strstr(name, "libnvrtc") || strstr(name, "libcuda."));
}

int hiding_access(const char *path, int mode)
{
    return real_access(is_hidden(path) ? scratch_path("absent") : path, mode);
}

void *hiding_dlopen(const char *name, int flags)
{
    return real_dlopen(is_hidden(name) ? scratch_path("absent") : name, flags);
}

static void says_where_it_looked_for_nvrtc(void **state)
{
    (void)state;
    setenv("CUDA_HOME", "/my toolkit", 1);
    const clkiln_error *error = &warm_for("sm_80", CLKILN_REQUEST(.source = "int a;"))->error;
    assert_int_equal(error->status, CLKILN_ERROR_NO_DEVICE);
    assert_contains(error->message, "libnvrtc");
    assert_contains(error->message, "set CUDA_HOME");
    assert_contains(error->message, "/my toolkit/lib64");
    assert_contains(error->message, "/usr/local/cuda/lib64");
}

static void keeps_the_remedy_when_the_places_are_many(void **state)
{
    (void)state;
    setenv("CUDA_HOME", format("/%04000d", 0), 1);
    assert_contains(warm_for("sm_80", CLKILN_REQUEST(.source = "int a;"))->error.message,
                    "set CUDA_HOME");
}

static void says_that_there_is_no_driver(void **state)
{
    (void)state;
    clkiln *kiln = open_kiln();
    clkiln_report *report;
    assert_null(clkiln_cuda_build(kiln, NULL, CLKILN_REQUEST(.source = "int a;"), &report));
    assert_int_equal(keep_report(report)->error.status, CLKILN_ERROR_NO_DEVICE);
    assert_contains(report->error.message, "no NVIDIA driver");
    clkiln_error error;
    assert_null(clkiln_queue_open(kiln, CLKILN_BACKEND_CUDA, NULL, &error));
    assert_int_equal(error.status, CLKILN_ERROR_NO_DEVICE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CUDA_TEST(says_where_it_looked_for_nvrtc),
        CUDA_TEST(keeps_the_remedy_when_the_places_are_many),
        CUDA_TEST(says_that_there_is_no_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
