#include "support/inside.h"

#define FILENAMES "OCL_ICD_FILENAMES"

static bool uses_real_driver;
/* The CUDA toolkit's loader cuts that variable at each colon, in place. */
static const char *filenames_in_place;
static char whole_filenames[4096];

static void choose_driver(const char *name, const char *library)
{
    insist(kiln_offer_only_driver(library, format("%s/%s", process_directory(), name)),
           "choose the driver that is", name);
}

void use_fake_driver(void)
{
    if (chosen_device())
        unset_variable("CLKILN_DEVICE");
    unset_variable("CLKILN_TEST_DEVICE");
    choose_driver("fake", FAKE_ICD_LIBRARY);
}

void copy_fake_driver(const char *path)
{
    copy_file(FAKE_ICD_LIBRARY, path);
}

void use_fake_driver_at(const char *path)
{
    use_fake_driver();
    copy_fake_driver(path);
    choose_driver("fake", path);
}

void use_machine_drivers(void)
{
    if (!filenames_in_place && get_variable(FILENAMES)) {
        filenames_in_place = get_variable(FILENAMES);
        snprintf(whole_filenames, sizeof whole_filenames, FILENAMES "=%s", filenames_in_place);
    }
    const char *cache = format("%s/driver-cache", process_directory());
    make_directory(cache);
    set_variable("POCL_CACHE_DIR", cache);
    set_variable("CUDA_CACHE_PATH", cache);
    set_variable("MESA_SHADER_CACHE_DIR", cache);
}

static void set_unless_set(const char *name, const char *value)
{
    if (!get_variable(name))
        set_variable(name, value);
}

void use_real_driver(void)
{
    uses_real_driver = true;
    use_machine_drivers();
    /* Mesa lists its CPU device only when asked to. */
    set_unless_set("RUSTICL_ENABLE", "llvmpipe");
    set_unless_set("LP_CL", "1");
    if (chosen_device()) {
        set_variable("CLKILN_DEVICE", chosen_device());
        return;
    }
    const char *chosen = get_variable("CLKILN_TEST_ICD");
    const char *icd = chosen && *chosen ? chosen : kiln_pocl_registration;
    if (icd && !file_exists(icd)) {
        fprintf(stderr, "%s is missing: install PoCL, or set CLKILN_TEST_DEVICE\n", icd);
        exit(EXIT_FAILURE);
    }
    char *text = icd ? read_file(icd, NULL) : NULL;
    choose_driver("real", cut_at(&text, '\n'));
}

bool real_driver_links(void)
{
    return !kiln_tools_are_foreign();
}

const char *chosen_device(void)
{
    const char *choice = get_variable("CLKILN_TEST_DEVICE");
    return uses_real_driver && choice && *choice ? choice : NULL;
}

const char *const *child_environment(void)
{
    char **entries = keep(kiln_copy_variables());
    for (char **entry = entries; *entry; entry++)
        if (*entry + strcspn(*entry, "=") + 1 == filenames_in_place)
            *entry = whole_filenames;
    return (const char *const *)entries;
}
