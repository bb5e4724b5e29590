/* Where drivers depart from the standard, or from each other. */
#include "opencl/fixture.h"

CASE(rusticl_gives_a_binary_in_a_context_of_two)
{
    setenv("FAKE_ICD_DEVICES", "rusticl,rusticl", 1);
    const cl_device_id both[] = {find_fake_device("rusticl", 0), find_fake_device("rusticl", 1)};
    test_device device = {.id = both[1],
                          .context = clCreateContext(NULL, 2, both, NULL, NULL, NULL)};
    device.queue = clCreateCommandQueue(device.context, device.id, 0, NULL);
    use_device(device);
    cl_context context = NULL;
    clGetProgramInfo(BUILD(PLAIN, .source = ANY_KERNEL).program, CL_PROGRAM_CONTEXT, sizeof context,
                     &context, NULL);
    assert_ptr_equal(context, device.context);
    assert_origin(BUILD(PLAIN, .source = ANY_KERNEL), CLKILN_ORIGIN_CACHE);
}

CASE(intel_gpus_of_one_name_have_two_keys)
{
    setenv("FAKE_ICD_DEVICES", "intel-gpu,intel-gpu", 1);
    use_model("intel-gpu");
    BUILD(PLAIN, .source = ANY_KERNEL);
    use_device(open_device(find_fake_device("intel-gpu", 1)));
    assert_string_equal(BUILD(PLAIN, .source = ANY_KERNEL).report->reason, "the device changed");
}

CASE(the_codes_of_a_drivers_own_steps_are_compile_errors)
{
    static const cl_int codes[] = {CL_COMPILE_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE,
                                   CL_INVALID_COMPILER_OPTIONS, CL_INVALID_LINKER_OPTIONS};
    for (size_t i = 0; i < COUNT(codes); i++) {
        setenv("FAKE_ICD_FAIL", format("clBuildProgram:0:%d", codes[i]), 1);
        assert_refused(TRY(PLAIN, .source = ANY_KERNEL), CLKILN_ERROR_COMPILE,
                       clkiln_opencl_error_name(codes[i]));
    }
}

CASE(a_program_with_no_kernel_builds_on_every_model)
{
    clkiln *kiln = PLAIN;
    for (cl_device_id *id = all_devices(); *id; id++) {
        use_device(open_device(*id));
        assert_int_equal(BUILD(kiln, .source = "int helper(void);\n").report->kernel_count, 0);
    }
}

CASE(an_assumed_device_asks_for_no_version_that_the_real_one_lacks)
{
    use_model("clover");
    outcome built = BUILD(OPEN(.conventions = CLKILN_CONVENTIONS_CLBLAST), .source = ANY_KERNEL,
                          .as_device = "intel-gpu");
    assert_string_equal(compiled_options(built.program), "-cl-std=CL1.1");
}

CASE(a_mobile_driver_gets_the_debug_flag_from_opencl_2_on)
{
    setenv("CLKILN_DEBUG", "1", 1);
    use_model("arm");
    assert_string_equal(compiled_options(BUILD(PLAIN, .source = ANY_KERNEL).program), "-g");
    use_model("unknown");
    outcome built =
        BUILD(PLAIN, .source = ANY_KERNEL,
              .overrides = CLKILN_OVERRIDES(.implementation = CLKILN_IMPLEMENTATION_ARM));
    assert_contains(notes_of(built), "-g is left out");
    discard_staged_files();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(rusticl_gives_a_binary_in_a_context_of_two),
        FAKE_TEST(intel_gpus_of_one_name_have_two_keys),
        FAKE_TEST(the_codes_of_a_drivers_own_steps_are_compile_errors),
        FAKE_TEST(a_program_with_no_kernel_builds_on_every_model),
        FAKE_TEST(an_assumed_device_asks_for_no_version_that_the_real_one_lacks),
        FAKE_TEST(a_mobile_driver_gets_the_debug_flag_from_opencl_2_on),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
