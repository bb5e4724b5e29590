#include "os/testing.h"

#include "os/environment.h"
#include "os/path.h"

const char *const kiln_pocl_registration = "/etc/OpenCL/vendors/pocl.icd";

/* A folder with one .icd file is the one way to choose a driver that every loader knows. */
bool kiln_offer_only_driver(const char *library, const char *folder)
{
    char path[KILN_LONGEST_PATH + 1];
    snprintf(path, sizeof path, "%s/", folder);
    kiln_set_variable("OCL_ICD_VENDORS", path);
    kiln_set_variable("OCL_ICD_PLATFORM_SORT", "none");
    kiln_unset_variable("OCL_ICD_FILENAMES");
    snprintf(path, sizeof path, "%s/driver.icd", folder);
    FILE *file = kiln_make_private_directory(folder) ? fopen(path, "w") : NULL;
    if (file)
        fprintf(file, "%s\n", library);
    return file && fclose(file) == 0;
}
