/* Puts texts that exist only in memory where an editor can read them after this command has ended.
 * They go under the cache directory, named by their hash, so what is there never changes. */
#ifndef CLI_COMPILE_COMMANDS_FILES_H
#define CLI_COMPILE_COMMANDS_FILES_H

#include "failure.h"

/* Each returns an absolute path, or NULL on failure. */

const char *keep_text(const char *cache_dir, kiln_bytes text, clkiln_error *error);
/* Returns an include directory in which each name leads to its text. Of equal names the first
 * counts. A name may start with "..", but may not be absolute. */
const char *keep_headers(const char *cache_dir, const clkiln_file *headers, size_t count,
                         clkiln_error *error);

#endif
