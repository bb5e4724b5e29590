#include "os/command.h"

#include "os/spelling.h"

#include <string.h>

/* Khronos's loader reads its variables in the command's code page, which may lack the letters of a
 * directory. LoadLibrary() wants backslashes. */
char *kiln_path_for_loader(const char *path)
{
    char *name = kiln_ascii_path(path);
    for (char *slash = name; slash && (slash = strchr(slash, '/'));)
        *slash = '\\';
    return name;
}
