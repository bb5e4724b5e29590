/* Shared libraries, and the files that this process's code came from. */
#ifndef KILN_OS_LIBRARY_H
#define KILN_OS_LIBRARY_H

#include "os/path.h"

typedef struct kiln_symbol {
    const char *name;
    size_t offset; /* of its function pointer in the table */
    bool is_optional;
} kiln_symbol;

/* Loads a library for good, as drivers leave threads and exit handlers behind, and fills `table`.
 * Returns NULL, or the loader's complaint, which lasts until this thread next uses the loader. */
const char *kiln_load_symbols(const char *library, const kiln_symbol *symbols, size_t count,
                              void *table);

/* These four return an absolute path without links, which the caller frees, or NULL with the cause
 * set. */
char *kiln_executable_path(void);
/* The file that clkiln's code is in: the shared library, or what it was linked into. */
char *kiln_own_path(void);
/* The loaded library whose file name starts with `name`. */
char *kiln_library_path(const char *name);
char *kiln_library_holding(void (*function)(void));

/* These four return false only if memory has run out. The first two list the directories where
 * the loader looks for the libraries of the executable, and of the file that clkiln's code is in.
 */
bool kiln_list_search_path(kiln_name_fn *visit, void *user);
bool kiln_list_own_search_path(kiln_name_fn *visit, void *user);
/* The files that the loaded library `caller` could get by loading each of `names`, which ends with
 * NULL. Some come twice. Apart from that, the list is the same before and after it loads them. */
bool kiln_list_library_candidates(const char *caller, const char *const *names, kiln_name_fn *visit,
                                  void *user);
/* The files with those names that the loader's cache knows. */
bool kiln_list_cached_libraries(const char *const *names, kiln_name_fn *visit, void *user);

/* The names of the libraries that this file is linked with. It does not load the file. */
void kiln_list_needed_libraries(const char *library, kiln_name_fn *visit, void *user);

#endif
