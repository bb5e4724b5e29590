/* Other tests rely on the fake driver to notice faults; these show that it does. */
#include "support/fake.h"

#include "os/clock.h"
#include "os/thread.h"

#define KERNELS "kernel void one(global int *o) {}\n__kernel void\ntwo (global int *o) {}\n"

static cl_program from_source(test_device device, const char *source)
{
    return clCreateProgramWithSource(device.context, 1, &source, NULL, NULL);
}

static cl_int build_status(const char *model, const char *source, const char *options)
{
    test_device device = open_fake_device(model);
    cl_program program = from_source(device, source);
    cl_int code = clBuildProgram(program, 1, &device.id, options, NULL, NULL);
    clReleaseProgram(program);
    close_device(device);
    return code;
}

static cl_program from_binary(test_device device, const unsigned char *binary, size_t size)
{
    return clCreateProgramWithBinary(device.context, 1, &device.id, &size, &binary, NULL, NULL);
}

static unsigned char *binary_of(test_device device, const char *source, size_t *size)
{
    cl_program program = from_source(device, source);
    assert_int_equal(clBuildProgram(program, 0, NULL, "-w", NULL, NULL), CL_SUCCESS);
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL);
    unsigned char *binary = keep(malloc(*size));
    clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    clReleaseProgram(program);
    return binary;
}

static int build_as_child(const char *source)
{
    cl_device_id id = find_fake_device("nvidia", 0);
    cl_int code = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, &code);
    if (context) {
        code = build_status("nvidia", source, "");
        clReleaseContext(context);
    }
    return -code;
}

static void refuses_the_options_of_others(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        /* option, a model that takes it, one that does not */
        {"-cl-nv-verbose", "nvidia", "apple-nvidia"},
        {"-save-temps", "amd", "pocl"},
        {"-g", "pocl", "rusticl"},
        {"-UX", "nvidia", "pocl"},
        {"-w  -w", "amd", "apple"},
        {"-cl-std=CL1.2", "apple", "clover"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(build_status(cases[i][1], KERNELS, cases[i][0]), CL_SUCCESS);
        assert_int_equal(build_status(cases[i][2], KERNELS, cases[i][0]), CL_INVALID_BUILD_OPTIONS);
    }
}

static void a_binary_carries_its_program(void **state)
{
    (void)state;
    test_device device = open_fake_device("amd");
    write_file("kernels.h", KERNELS);
    start_journal();
    size_t size = 0;
    unsigned char *binary = binary_of(device, "#include \"kernels.h\"\n", &size);
    cl_program program = from_binary(device, binary, size);
    assert_int_equal(clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_SUCCESS);
    char names[32] = "";
    clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL);
    assert_string_equal(names, "one;two");
    assert_contains(compiled_text(program), KERNELS);
    assert_string_equal(journal_last("compile", KERNELS).options, "-w");
    assert_int_equal(journal_count("load", ""), 1);

    set_variable("FAKE_ICD_VERSION", "next");
    assert_null(from_binary(device, binary, size));
    close_device(device);
    assert_int_equal(live_fake_objects(), 2);
    clReleaseProgram(program);
    assert_int_equal(live_fake_objects(), 0);
}

static int load_damaged_binary(const char *source)
{
    test_device device = open_fake_device("amd");
    size_t size = 0;
    unsigned char *binary = binary_of(device, source, &size);
    binary[size / 2] ^= 1;
    return from_binary(device, binary, size) != NULL;
}

static void a_damaged_binary_aborts(void **state)
{
    (void)state;
    assert_int_equal(RUN_ROLE(load_damaged_binary, KERNELS).status, KILN_STATUS_ABORTED);
}

static void cpp_decides_which_markers_count(void **state)
{
    (void)state;
    const char *source = "#if BAD\n#pragma fake error bad\n#endif\n" KERNELS;
    assert_int_equal(build_status("amd", source, ""), CL_BUILD_PROGRAM_FAILURE);
    set_variable("FAKE_ICD_CPP", "1");
    assert_int_equal(build_status("amd", source, ""), CL_SUCCESS);
    assert_int_equal(build_status("amd", source, "-D BAD"), CL_BUILD_PROGRAM_FAILURE);
    assert_int_equal(build_status("amd", "#include \"no.h\"\n", ""), CL_BUILD_PROGRAM_FAILURE);
}

static void fails_the_chosen_call(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_FAIL", "clBuildProgram:2:-6");
    assert_int_equal(build_status("arm", KERNELS, ""), CL_SUCCESS);
    assert_int_equal(build_status("arm", KERNELS, ""), CL_OUT_OF_HOST_MEMORY);
    assert_int_equal(build_status("arm", KERNELS, ""), CL_SUCCESS);
    assert_int_equal(failed_fake_calls(), 1);
}

static void exclusive_mode_admits_one_process(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_EXCLUSIVE", scratch_path("lock"));
    test_device first = open_fake_device("nvidia");
    close_device(open_fake_device("nvidia"));
    assert_int_equal(RUN_ROLE(build_as_child, KERNELS).status, -CL_DEVICE_NOT_AVAILABLE);
    close_device(first);
    assert_int_equal(RUN_ROLE(build_as_child, KERNELS).status, 0);
}

static void actions_steer_another_process(void **state)
{
    (void)state;
    start_journal();
    assert_int_equal(RUN_ROLE(build_as_child, "#pragma fake crash").status, KILN_STATUS_CRASHED);
    set_variable("FAKE_ICD_ON_COMPILE", "touch begun; wait go; exit 7");
    test_process child = start_role(build_as_child, KERNELS);
    while (!file_exists("begun"))
        kiln_sleep(0.001);
    assert_int_equal(journal_last("compile", "").pid, child.pid);
    write_file("go", "");
    assert_int_equal(finish_program(child).status, 7);
    assert_int_equal(journal_count("compile", ""), 2);
}

static void *build_often(void *device)
{
    for (int i = 0; i < 50; i++) {
        cl_program program = from_source(*(test_device *)device, KERNELS);
        clBuildProgram(program, 0, NULL, "", NULL, NULL);
        clReleaseProgram(program);
    }
    return NULL;
}

static void threads_share_a_context(void **state)
{
    (void)state;
    test_device device = open_fake_device("amd");
    start_journal();
    set_variable("FAKE_ICD_FAIL", "clBuildProgram:77");
    kiln_thread threads[4];
    for (size_t i = 0; i < COUNT(threads); i++)
        assert_true(kiln_thread_start(&threads[i], build_often, &device));
    for (size_t i = 0; i < COUNT(threads); i++)
        kiln_thread_join(threads[i]);
    close_device(device);
    assert_int_equal(journal_count("compile", KERNELS), 4 * 50 - 1);
    assert_int_equal(live_fake_objects(), 0);
}

int main(void)
{
    OFFER_ROLES(ROLE(build_as_child), ROLE(load_damaged_binary));
    const struct CMUnitTest tests[] = {
        TEST(refuses_the_options_of_others), TEST(a_binary_carries_its_program),
        TEST(a_damaged_binary_aborts),       TEST(cpp_decides_which_markers_count),
        TEST(fails_the_chosen_call),         TEST(exclusive_mode_admits_one_process),
        TEST(actions_steer_another_process), TEST(threads_share_a_context),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
