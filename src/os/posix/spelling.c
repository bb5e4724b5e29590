#include "os/spelling.h"

#include <string.h>

const bool kiln_variable_names_ignore_case = false;
const bool kiln_can_link_folders = true;
const char kiln_plain_path_punctuation[] = KILN_PLAIN_PUNCTUATION;

bool kiln_can_name_file(const char *path)
{
    (void)path;
    return true;
}

bool kiln_path_is_partial(const char *path)
{
    (void)path;
    return false;
}

char *kiln_complete_path(const char *path)
{
    return strdup(path);
}

bool kiln_driver_is_foreign(void)
{
    return false;
}

char *kiln_path_for_compiler(const char *path)
{
    return strdup(path);
}

char *kiln_ascii_path(const char *path)
{
    return strdup(path);
}
