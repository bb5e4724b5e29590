/* Tells versions of a library apart without reading all of it, and without loading it. */
#ifndef KILN_FINGERPRINT_H
#define KILN_FINGERPRINT_H

#include "base/text.h"

/* Adds a file's size, start and end, or nothing for a file that cannot be read. The start holds a
 * library's build id, layout and symbol addresses, and a header's version; patchelf may move the
 * former to the end. Dates would differ between like nodes. */
bool kiln_put_fingerprint(kiln_text *out, const char *path);

/* The run path of a loaded library, or with NULL of the executable; LD_LIBRARY_PATH; and the
 * system's directories. */
kiln_strings kiln_search_path_of(kiln_arena *arena, const char *library);

/* The files that the loaded library `caller` could get from dlopen() for each of `names`, which
 * ends with NULL. The list is the same before and after it has loaded them. */
kiln_strings kiln_library_candidates(kiln_arena *arena, const char *caller,
                                     const char *const *names);

#endif
