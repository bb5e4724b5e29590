/* Where drivers depart from the standard, or from each other. */
#include "opencl/fixture.h"

CASE(rusticl_gives_a_binary_in_a_context_of_two)
{
    set_variable("FAKE_ICD_DEVICES", "rusticl,rusticl");
    const cl_device_id both[] = {find_fake_device("rusticl", 0), find_fake_device("rusticl", 1)};
    use_second_of(both);
    cl_context context = NULL;
    clGetProgramInfo(BUILD(PLAIN, .source = ANY_KERNEL).program, CL_PROGRAM_CONTEXT, sizeof context,
                     &context, NULL);
    assert_ptr_equal(context, current_device().context);
    assert_origin(BUILD(PLAIN, .source = ANY_KERNEL), CLKILN_ORIGIN_CACHE);
}

CASE(intel_gpus_of_one_name_have_two_keys)
{
    set_variable("FAKE_ICD_DEVICES", "intel-gpu,intel-gpu");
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
        set_variable("FAKE_ICD_FAIL", format("clBuildProgram:0:%d", codes[i]));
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
    set_variable("CLKILN_DEBUG", "1");
    use_model("arm");
    assert_string_equal(compiled_options(BUILD(PLAIN, .source = ANY_KERNEL).program), "-g");
    use_model("unknown");
    outcome built =
        BUILD(PLAIN, .source = ANY_KERNEL,
              .overrides = CLKILN_OVERRIDES(.implementation = CLKILN_IMPLEMENTATION_ARM));
    assert_contains(notes_of(built), "-g is left out");
    discard_staged_files();
}

CASE(a_drivers_own_cache_hides_no_warning)
{
    static const char *const models[] = {"nvidia", "intel-gpu", "rusticl"};
    make_directory("own");
    set_variable("FAKE_ICD_OWN_CACHE", scratch_path("own"));
    for (size_t i = 0; i < COUNT(models); i++) {
        use_model(models[i]);
        for (int run = 0; run < 2; run++)
            assert_contains(BUILD(OPEN(.no_cache = true),
                                  .source = "#pragma fake warning mind this\n" ANY_KERNEL)
                                .report->log,
                            "mind this");
    }
}

CASE(without_a_usable_cache_the_drivers_own_serves_all_that_need_no_log)
{
    make_directory("own");
    set_variable("FAKE_ICD_OWN_CACHE", scratch_path("own"));
    write_file("no-folder", "");
    use_model("nvidia");
    const char *source = "#pragma fake warning mind this\n" ANY_KERNEL;
    assert_contains(BUILD(OPEN(.cache_dir = "no-folder/cache"), .source = source).report->log,
                    "mind this");
    clkiln *kiln = OPEN(.cache_dir = "no-folder/cache");
    assert_string_equal(BUILD(kiln, .source = source).report->log, "");
    assert_refused(TRY(kiln, .source = source, .flags = CLKILN_WARNINGS_AS_ERRORS),
                   CLKILN_ERROR_COMPILE, "mind this");
}

CASE(the_second_intel_gpu_of_a_context_has_its_kernels_listed)
{
    set_variable("FAKE_ICD_DEVICES", "intel-gpu,intel-gpu");
    const cl_device_id both[] = {find_fake_device("intel-gpu", 0),
                                 find_fake_device("intel-gpu", 1)};
    use_second_of(both);
    for (int run = 0; run < 2; run++) {
        const outcome built = BUILD(PLAIN, .source = ANY_KERNEL);
        assert_origin(built, run ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        assert_int_equal(built.report->kernel_count, 1);
    }
    assert_int_equal(BUILD(PLAIN, .source = ANY_KERNEL, .options = "-g").report->kernel_count, 1);
}

CASE(an_undefined_function_is_a_compile_error_on_every_model)
{
    clkiln *kiln = PLAIN;
    for (cl_device_id *id = all_devices(); *id; id++) {
        use_device(open_device(*id));
        assert_refused(TRY(kiln, .source = KERNEL(FAKE_UNDEFINED "()")), CLKILN_ERROR_COMPILE,
                       "undefined");
    }
}

CASE(rocm_gets_a_debug_flag_that_it_keeps)
{
    assert_contains(compiled_options(BUILD(PLAIN, .source = ANY_KERNEL, .options = "-g").program),
                    "-Wf,-g");
    set_variable("CLKILN_DEBUG", "1");
    assert_string_equal(compiled_options(BUILD(PLAIN, .source = ANY_KERNEL).program), "-Wf,-g");
    discard_staged_files();
}

CASE(rusticl_gets_the_debug_flag_from_opencl_3_1_on)
{
    set_variable("CLKILN_DEBUG", "1");
    use_model("rusticl");
    assert_contains(notes_of(BUILD(PLAIN, .source = ANY_KERNEL)), "-g is left out");
    use_model("rusticl-3.1");
    assert_string_equal(
        compiled_options(BUILD(PLAIN, .source = ANY_KERNEL, .c_version = 310).program),
        "-cl-std=CL3.1 -g");
    discard_staged_files();
}

static cl_int launch_ragged_groups(outcome built)
{
    cl_kernel kernel = clCreateKernel(built.program, "k", NULL);
    const cl_int code = clEnqueueNDRangeKernel(current_device().queue, kernel, 1, NULL,
                                               &(size_t){10}, &(size_t){4}, 0, NULL, NULL);
    clReleaseKernel(kernel);
    return code;
}

CASE(a_hit_on_rocm_takes_the_groups_that_a_compile_takes)
{
    static const int versions[] = {0, 110, 120, 200};
    for (size_t i = 0; i < COUNT(versions); i++)
        for (int run = 0; run < 2; run++) {
            const outcome built = BUILD(PLAIN, .source = ANY_KERNEL, .c_version = versions[i]);
            assert_origin(built, run ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
            assert_int_equal(launch_ragged_groups(built),
                             versions[i] < 200 ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS);
        }
}

CASE(emulated_doubles_build)
{
    use_model("intel-gpu");
    assert_refused(TRY(PLAIN, .source = ANY_KERNEL, .precision = CLKILN_PRECISION_DOUBLE),
                   CLKILN_ERROR_UNSUPPORTED, "double");
    set_variable("NEO_FP64_EMULATION", "1");
    BUILD(PLAIN, .source = ANY_KERNEL, .precision = CLKILN_PRECISION_DOUBLE);
}

static bool variable_is_in_key(const char *name)
{
    const char *before = BUILD(PLAIN, .source = ANY_KERNEL).report->key;
    set_variable(name, "1");
    const char *after = BUILD(PLAIN, .source = ANY_KERNEL).report->key;
    unset_variable(name);
    return strcmp(before, after) != 0;
}

CASE(the_variables_of_intels_gpu_driver_are_in_its_key_alone)
{
    static const char *const names[] = {"NEO_InjectApiBuildOptions",
                                        "NEO_OCL_InjectInternalBuildOptions", "NEO_FP64_EMULATION",
                                        "ONEAPI_PVC_SEND_WAR_WA", "OverrideDefaultFP64Settings"};
    static const char *const models[] = {"intel-gpu", "intel-cpu", "pocl", "nvidia"};
    for (size_t model = 0; model < COUNT(models); model++) {
        use_model(models[model]);
        for (size_t i = 0; i < COUNT(names); i++)
            assert_int_equal(variable_is_in_key(names[i]), model == 0);
    }
}

CASE(intels_debug_keys_count_while_it_reads_them)
{
    static const char *const switches[] = {"NEOReadDebugKeys", "NEO_OCL_NEOReadDebugKeys"};
    use_model("intel-gpu");
    assert_false(variable_is_in_key("DisableStatelessToStatefulOptimization"));
    for (size_t i = 0; i < COUNT(switches); i++) {
        set_variable(switches[i], "1");
        assert_true(variable_is_in_key("DisableStatelessToStatefulOptimization"));
        assert_false(variable_is_in_key("OMPI_MCA_orte_ess_vpid"));
        assert_false(variable_is_in_key("NEO_CACHE_PERSISTENT"));
        unset_variable(switches[i]);
    }
}

CASE(only_a_variable_of_the_driver_in_use_stops_caching)
{
    use_model("arm");
    clkiln *kiln = PLAIN;
    set_variable("CL_CONFIG_CPU_FORCE_MAX_MEM_ALLOC_SIZE", "1GB");
    BUILD(kiln, .source = ANY_KERNEL, .flags = CLKILN_ISOLATE);
    assert_int_not_equal(journal_last("compile", "").pid, kiln_process_id());
    assert_origin(BUILD(kiln, .source = ANY_KERNEL), CLKILN_ORIGIN_CACHE);
    use_model("intel-cpu");
    assert_contains(BUILD(kiln, .source = ANY_KERNEL).report->reason,
                    "CL_CONFIG_CPU_FORCE_MAX_MEM_ALLOC_SIZE has changed");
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
        FAKE_TEST(a_drivers_own_cache_hides_no_warning),
        FAKE_TEST(without_a_usable_cache_the_drivers_own_serves_all_that_need_no_log),
        FAKE_TEST(the_second_intel_gpu_of_a_context_has_its_kernels_listed),
        FAKE_TEST(an_undefined_function_is_a_compile_error_on_every_model),
        FAKE_TEST(rocm_gets_a_debug_flag_that_it_keeps),
        FAKE_TEST(rusticl_gets_the_debug_flag_from_opencl_3_1_on),
        FAKE_TEST(a_hit_on_rocm_takes_the_groups_that_a_compile_takes),
        FAKE_TEST(emulated_doubles_build),
        FAKE_TEST(the_variables_of_intels_gpu_driver_are_in_its_key_alone),
        FAKE_TEST(intels_debug_keys_count_while_it_reads_them),
        FAKE_TEST(only_a_variable_of_the_driver_in_use_stops_caching),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
