/* Compilers that change while the driver's version stays. The fake driver runs under the file name
 * of ROCm's or NEO's, and never loads the stand-ins for their libraries. */
#include "opencl/fixture.h"

#include <unistd.h>

static const char *driver_directory;

static const char *key_with(const char *library, const char *content)
{
    const char *path = format("%s/%s", driver_directory, library);
    unlink(path);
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
    assert_int_not_equal(journal_last("compile", "").pid, getpid());
}

CASE(a_patch_release_of_rocm_has_its_own_key)
{
    check_library("libamd_comgr.so.2");
    check_worker_agrees();
}

CASE(an_update_of_intels_compiler_has_its_own_key)
{
    use_model("intel-gpu");
    check_library("libigc.so.2");
    check_library("libigdfcl.so.2");
    check_worker_agrees();
}

/* The loader keeps its first driver, so a process tests one name. */
int main(int argc, char **argv)
{
    const struct CMUnitTest rocm[] = {FAKE_TEST(a_patch_release_of_rocm_has_its_own_key)};
    const struct CMUnitTest neo[] = {FAKE_TEST(an_update_of_intels_compiler_has_its_own_key)};
    const bool is_neo = argc > 1 && strcmp(argv[1], "neo") == 0;
    use_fake_driver();
    const char *icd = format("%sdriver.icd", getenv("OCL_ICD_VENDORS"));
    char *fake = read_file(icd, NULL);
    fake[strcspn(fake, "\n")] = '\0';
    size_t size = 0;
    const char *bytes = read_file(fake, &size);
    driver_directory = process_directory();
    const char *copy =
        format("%s/%s", driver_directory, is_neo ? "libigdrcl.so" : "libamdocl64.so");
    write_bytes(copy, bytes, size);
    write_file(icd, format("%s\n", copy));
    return is_neo ? cmocka_run_group_tests(neo, NULL, NULL)
                  : cmocka_run_group_tests(rocm, NULL, NULL);
}
