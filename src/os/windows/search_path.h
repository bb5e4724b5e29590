/* Looking for a file in PATH. */
#ifndef KILN_OS_WINDOWS_SEARCH_PATH_H
#define KILN_OS_WINDOWS_SEARCH_PATH_H

#include "os/path.h"

/* Lists the items of a variable, which semicolons separate and quotes may enclose. Returns false
 * only if memory has run out. */
bool kiln_list_variable(const char *name, kiln_name_fn *visit, void *user);
/* The same for the directories of PATH, without those that depend on the working directory. */
bool kiln_list_path_variable(kiln_name_fn *visit, void *user);

/* Returns "<directory>/<name><suffix>", which the caller frees, or NULL with the cause set. With an
 * empty directory there is no slash. */
char *kiln_path_in(const char *directory, const char *name, const char *suffix);

#endif
