#include "support/support.h"

/* A folder with one .icd file is the one way to choose a driver that every loader knows. */
static void choose_driver(const char *name, const char *icd_text)
{
    const char *vendors = format("%s/%s/", process_directory(), name);
    write_file(format("%sdriver.icd", vendors), icd_text);
    setenv("OCL_ICD_VENDORS", vendors, 1);
    setenv("OCL_ICD_PLATFORM_SORT", "none", 1);
    unsetenv("OCL_ICD_FILENAMES");
}

void use_fake_driver(void)
{
    choose_driver("fake", FAKE_ICD_LIBRARY "\n");
}

void use_real_driver(void)
{
    const char *chosen = getenv("CLKILN_TEST_ICD");
    const char *icd = chosen && *chosen ? chosen : "/etc/OpenCL/vendors/pocl.icd";
    if (!file_exists(icd)) {
        fprintf(stderr, "%s is missing: install PoCL, or set CLKILN_TEST_ICD\n", icd);
        exit(EXIT_FAILURE);
    }
    choose_driver("real", read_file(icd, NULL));

    const char *cache = format("%s/driver-cache", process_directory());
    make_directory(cache);
    setenv("POCL_CACHE_DIR", cache, 1);
    setenv("CUDA_CACHE_PATH", cache, 1);
    setenv("MESA_SHADER_CACHE_DIR", cache, 1);
    /* Mesa lists its CPU device only when asked to. */
    setenv("RUSTICL_ENABLE", "llvmpipe", 0);
    setenv("LP_CL", "1", 0);
}
