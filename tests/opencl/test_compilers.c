/* Compilers that change while the driver's version stays. The fake driver runs under the file name
 * of ROCm's or NEO's, and never loads the stand-ins for their libraries. */
#include "opencl/fixture.h"

static const char *driver_directory;

static const char *key_with(const char *library, const char *content)
{
    const char *path = format("%s/%s", driver_directory, library);
    kiln_remove_path(path);
    write_file(path, content);
    return BUILD(PLAIN, .source = ANY_KERNEL).report->key;
}

static void check_library(const char *library)
{
    const char *old = key_with(library, "release 1");
    assert_string_not_equal(key_with(library, "release 2"), old);
    assert_string_equal(key_with(library, "release 1"), old);
}

static void check_worker_agrees(void)
{
    BUILD(PLAIN, .source = KERNEL("2"), .flags = CLKILN_ISOLATE);
    assert_int_not_equal(journal_last("compile", "").pid, kiln_process_id());
}

CASE(a_patch_release_of_rocm_has_its_own_key)
{
    check_library(AMD_COMPILER);
    check_worker_agrees();
}

CASE(an_update_of_intels_compiler_has_its_own_key)
{
    use_model("intel-gpu");
    check_library(INTEL_COMPILER);
    check_library(INTEL_FRONT_END);
    check_worker_agrees();
}

/* The loader keeps its first driver, so a process tests one name. */
int main(int argc, char **argv)
{
    const struct CMUnitTest rocm[] = {FAKE_TEST(a_patch_release_of_rocm_has_its_own_key)};
    const struct CMUnitTest neo[] = {FAKE_TEST(an_update_of_intels_compiler_has_its_own_key)};
    const bool is_neo = argc > 1 && strcmp(argv[1], "neo") == 0;
    driver_directory = process_directory();
    use_fake_driver_at(format("%s/%s", driver_directory, is_neo ? INTEL_DRIVER : AMD_DRIVER));
    return is_neo ? cmocka_run_group_tests(neo, NULL, NULL)
                  : cmocka_run_group_tests(rocm, NULL, NULL);
}
