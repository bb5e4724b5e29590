/* What a user's command runs. */
#ifndef KILN_OS_WINDOWS_FIND_COMMAND_H
#define KILN_OS_WINDOWS_FIND_COMMAND_H

#include <stdbool.h>

/* Returns the full path, which the caller frees, or NULL with the cause set. A name without a
 * directory is looked for in PATH alone, and its suffix may be left out. */
char *kiln_find_command(const char *name);
bool kiln_is_batch_file(const char *path);

#endif
