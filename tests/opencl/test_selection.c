/* Listing and choosing devices. */
#include "opencl/fixture.h"

static const char *chosen(const char *choice)
{
    clkiln_error error = {0};
    cl_device_id device = clkiln_select_device(PLAIN, choice, &error);
    return device ? model_of(device)
                  : format("%s: %s", clkiln_status_name(error.status), error.message);
}

CASE(lists_the_devices_of_every_platform)
{
    set_variable("FAKE_ICD_DEVICES", "nvidia,nvidia,pocl");
    cl_device_id devices[3] = {0};
    assert_int_equal(clkiln_list_devices(PLAIN, devices, 2, NULL), 3);
    assert_ptr_equal(devices[1], find_fake_device("nvidia", 1));
    assert_null(devices[2]);
    assert_int_equal(clkiln_list_devices(PLAIN, NULL, 0, NULL), 3);
}

CASE(prefers_the_first_gpu)
{
    set_variable("FAKE_ICD_DEVICES", "intel-cpu,arm,apple");
    assert_string_equal(chosen(NULL), "arm");
    set_variable("FAKE_ICD_DEVICES", "pocl,oclgrind");
    assert_string_equal(chosen(NULL), "pocl");
}

CASE(chooses_by_index_type_or_name)
{
    set_variable("FAKE_ICD_DEVICES", "nvidia,nvidia-pascal,pocl,unknown");
    assert_string_equal(chosen("1"), "nvidia-pascal");
    assert_string_equal(chosen("cpu"), "pocl");
    assert_string_equal(chosen("GPU"), "nvidia");
    assert_string_equal(chosen("accelerator"), "unknown");
    assert_string_equal(chosen("geforce"), "nvidia-pascal");
}

CASE(no_match_lists_what_there_is)
{
    set_variable("FAKE_ICD_DEVICES", "arm");
    static const char *const choices[] = {"radeon", "7", "cpu"};
    for (size_t i = 0; i < COUNT(choices); i++) {
        const char *message = chosen(choices[i]);
        assert_contains(message, "CLKILN_ERROR_NO_DEVICE");
        assert_contains(message, choices[i]);
        assert_contains(message, "Mali-G610");
    }
}

CASE(pocl_without_a_device_gets_a_hint)
{
    set_variable("FAKE_ICD_DEVICES", "none");
    assert_contains(chosen(NULL), "CLKILN_ERROR_NO_DEVICE");
    assert_contains(chosen(NULL), "POCL_CACHE_DIR");
}

static int select_and_print(const char *argument)
{
    (void)argument;
    clkiln_error error = {0};
    clkiln *kiln = clkiln_open(NULL, &error);
    clkiln_select_device(kiln, NULL, &error);
    clkiln_close(kiln);
    puts(error.message);
    return (int)error.status;
}

CASE(no_platform_names_the_remedy)
{
    set_variable("FAKE_ICD_DEVICES", "no-platform");
    test_process child = RUN_ROLE(select_and_print, "");
    assert_int_equal(child.status, CLKILN_ERROR_NO_DEVICE);
    assert_contains(child.out, "platform");
    assert_contains(child.out, "nstall");
    assert_string_equal(child.err, "");
}

int main(void)
{
    OFFER_ROLES(ROLE(select_and_print));
    const struct CMUnitTest tests[] = {
        FAKE_TEST(lists_the_devices_of_every_platform), FAKE_TEST(prefers_the_first_gpu),
        FAKE_TEST(chooses_by_index_type_or_name),       FAKE_TEST(no_match_lists_what_there_is),
        FAKE_TEST(pocl_without_a_device_gets_a_hint),   FAKE_TEST(no_platform_names_the_remedy),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
