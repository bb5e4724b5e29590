#include "support/support.h"

#include <unistd.h>

#define FILENAMES "OCL_ICD_FILENAMES"

static bool uses_real_driver;
/* The CUDA toolkit's loader cuts that variable at each colon, in place. */
static const char *filenames_in_place;
static char *whole_filenames;

/* A folder with one .icd file is the one way to choose a driver that every loader knows. */
static void choose_driver(const char *name, const char *icd_text)
{
    const char *vendors = format("%s/%s/", process_directory(), name);
    write_file(format("%sdriver.icd", vendors), icd_text);
    setenv("OCL_ICD_VENDORS", vendors, 1);
    setenv("OCL_ICD_PLATFORM_SORT", "none", 1);
    unsetenv(FILENAMES);
}

void use_fake_driver(void)
{
    if (chosen_device())
        unsetenv("CLKILN_DEVICE");
    unsetenv("CLKILN_TEST_DEVICE");
    choose_driver("fake", FAKE_ICD_LIBRARY "\n");
}

void use_machine_drivers(void)
{
    if (!filenames_in_place && getenv(FILENAMES)) {
        filenames_in_place = getenv(FILENAMES);
        whole_filenames = strdup(format(FILENAMES "=%s", filenames_in_place));
    }
    const char *cache = format("%s/driver-cache", process_directory());
    make_directory(cache);
    setenv("POCL_CACHE_DIR", cache, 1);
    setenv("CUDA_CACHE_PATH", cache, 1);
    setenv("MESA_SHADER_CACHE_DIR", cache, 1);
}

void use_real_driver(void)
{
    uses_real_driver = true;
    use_machine_drivers();
    /* Mesa lists its CPU device only when asked to. */
    setenv("RUSTICL_ENABLE", "llvmpipe", 0);
    setenv("LP_CL", "1", 0);
    if (chosen_device()) {
        setenv("CLKILN_DEVICE", chosen_device(), 1);
        return;
    }
    const char *chosen = getenv("CLKILN_TEST_ICD");
    const char *icd = chosen && *chosen ? chosen : "/etc/OpenCL/vendors/pocl.icd";
    if (!file_exists(icd)) {
        fprintf(stderr, "%s is missing: install PoCL, or set CLKILN_TEST_DEVICE\n", icd);
        exit(EXIT_FAILURE);
    }
    choose_driver("real", read_file(icd, NULL));
}

const char *chosen_device(void)
{
    const char *choice = getenv("CLKILN_TEST_DEVICE");
    return uses_real_driver && choice && *choice ? choice : NULL;
}

char **copy_environment(void)
{
    size_t count = 0;
    while (environ[count])
        count++;
    return memcpy(keep(calloc(count + 1, sizeof *environ)), environ, count * sizeof *environ);
}

char **child_environment(void)
{
    char **entries = copy_environment();
    for (char **entry = entries; *entry; entry++)
        if (*entry + strcspn(*entry, "=") + 1 == filenames_in_place)
            *entry = whole_filenames;
    return entries;
}
