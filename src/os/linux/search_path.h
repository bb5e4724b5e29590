/* Where this C library's dynamic linker looks for libraries. */
#ifndef KILN_OS_LINUX_SEARCH_PATH_H
#define KILN_OS_LINUX_SEARCH_PATH_H

#include "os/path.h"

/* The file that ldconfig writes for it, or "" if it reads none. */
extern const char kiln_loader_cache[];

typedef struct kiln_search_path kiln_search_path;

/* The run path of a loaded library, or with NULL of the executable; LD_LIBRARY_PATH; and the
 * system's directories. The caller frees it. Returns NULL only if memory has run out. */
kiln_search_path *kiln_search_path_of(const char *library);
void kiln_visit_search_path(const kiln_search_path *path, kiln_name_fn *visit, void *user);

#endif
