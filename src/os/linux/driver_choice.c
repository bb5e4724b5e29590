#include "os/icd_loader.h"

#include "os/environment.h"
#include "os/library.h"
#include "os/posix/descriptor.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *value; /* in the environment; NULL unless it is overwritten */
static char original[KILN_LONGEST_PATH + 1];
static kiln_descriptor library_file;

/* The text may be a constant of the application's, which only this file lets us change. */
static bool overwrite(const char *place, const char *text)
{
    const int memory = kiln_open_at(AT_FDCWD, "/proc/self/mem", O_WRONLY, 0);
    const bool is_written =
        memory && pwrite(memory, text, strlen(text) + 1, (off_t)(uintptr_t)place) > 0;
    kiln_close(memory);
    return is_written;
}

/* The loader points to the value already, so the new one has to fit in its place. A library that is
 * loaded is recognised under any name of its file. */
static void name_library(void *choice, const char *library)
{
    char short_name[32];
    if (strlen(library) > strlen(original) && !kiln_load_symbols(library, NULL, 0, NULL) &&
        (library_file = kiln_open_to_read(library))) {
        snprintf(short_name, sizeof short_name, "/proc/self/fd/%d", (int)library_file);
        library = short_name;
    }
    if (strlen(library) <= strlen(original) && overwrite(choice, library))
        value = choice;
}

void kiln_protect_driver_choice(void)
{
    const char *choice = kiln_get_variable("OCL_ICD_VENDORS");
    const char *listed = kiln_get_variable("OCL_ICD_FILENAMES");
    const char *ending = choice && strchr(choice, '/') ? strrchr(choice, '.') : NULL;
    if (ending && strcmp(ending, ".icd") == 0 && listed && strstr(listed, kiln_layer_file_name) &&
        (size_t)snprintf(original, sizeof original, "%s", choice) < sizeof original)
        kiln_read_registration(choice, name_library, (void *)choice);
}

void kiln_restore_driver_choice(void)
{
    if (value)
        overwrite(value, original);
    kiln_close(library_file);
    value = NULL;
    library_file = 0;
}
