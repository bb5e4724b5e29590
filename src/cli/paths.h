/* Paths that a user typed, or wrote in a manifest. Each result is in the command's arena. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include <stdbool.h>

/* Returns true only if nothing is there. A path that cannot be examined, for lack of permission or
 * any other reason, is not absent: using it will give an error that says why. */
bool is_absent(const char *path);

/* Returns "." for a name without a directory. */
const char *directory_of(const char *path);

/* These return an absolute path with its links resolved, or NULL. A directory ends with "/". */
const char *real_path(const char *path);
const char *real_directory(const char *path);

/* The library takes a relative path from the root, but a shell completes it from the working
 * directory. So a path that exists in the working directory is taken from there if it starts with
 * "." or "..", or if the root does not have it. Returns the path as the library should get it. */
const char *resolve_typed_path(const char *path, const char *root);

#endif
