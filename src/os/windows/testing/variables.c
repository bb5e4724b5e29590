#include "os/testing.h"

#include "os/environment.h"
#include "os/windows/wide.h"

#include <stdlib.h>
#include <string.h>

const char kiln_home_variable[] = "USERPROFILE";
const char kiln_cache_home_variable[] = "LOCALAPPDATA";
const char *const kiln_pocl_registration = NULL;

/* The texts follow the list in its block. "=C:=C:\work" and its like are no variables. */
char **kiln_copy_variables(void)
{
    const char *const *all = kiln_all_variables();
    size_t count = 0;
    size_t size = 0;
    for (; all[count]; count++)
        size += strlen(all[count]) + 1;
    char **copy = calloc(1, (count + 1) * sizeof *copy + size);
    if (!copy)
        return NULL;
    char *text = (char *)(copy + count + 1);
    for (char **entry = copy; *all; all++) {
        if (**all == '=')
            continue;
        *entry++ = memcpy(text, *all, strlen(*all) + 1);
        text += strlen(text) + 1;
    }
    return copy;
}

void kiln_restore_variable(char *entry)
{
    char *sign = strchr(entry, '=');
    *sign = '\0';
    kiln_set_variable(entry, sign + 1);
    *sign = '=';
}

void kiln_unset_variable(const char *name)
{
    wchar_t *wide = kiln_widen(name);
    if (wide)
        SetEnvironmentVariableW(wide, NULL);
    free(wide);
}

/* See opencl_loader.c. Khronos's loader would add the drivers of the registry. */
bool kiln_offer_only_driver(const char *library, const char *folder)
{
    (void)folder;
    if (library)
        kiln_set_variable("OCL_ICD_FILENAMES", library);
    else
        kiln_unset_variable("OCL_ICD_FILENAMES");
    return true;
}

const char *kiln_comma_locale(const char *folder)
{
    (void)folder;
    return "German";
}
