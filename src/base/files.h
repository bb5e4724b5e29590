/* Paths and whole files. A function that returns false or -1 leaves the cause in errno. */
#ifndef KILN_FILES_H
#define KILN_FILES_H

#include "base/text.h"

#include <sys/types.h>

/* `name` itself when it is absolute or `directory` is "". */
const char *kiln_path_join(kiln_arena *arena, const char *directory, const char *name);
/* "" for a bare name. */
const char *kiln_path_directory(kiln_arena *arena, const char *path);
const char *kiln_path_base(const char *path);
/* Drops ".", doubled slashes and "name/..". Unless `base` is NULL, the path is one on disk, taken
 * from there, and a ".." stays if what precedes it is a link or no directory. */
const char *kiln_path_tidy(kiln_arena *arena, const char *path, const char *base);
/* How many of its parts are "..". */
size_t kiln_path_climbs(const char *path);
/* Tidy and absolute, with its links kept. */
const char *kiln_path_absolute(kiln_arena *arena, const char *path);
/* What follows `directory` in `path`, or NULL if it does not lie there. Goes by the text alone. */
const char *kiln_path_under(const char *path, const char *directory);
/* With links resolved; NULL if it does not exist. */
const char *kiln_path_real(kiln_arena *arena, const char *path);
bool kiln_is_directory(const char *path);
bool kiln_is_file(const char *path);
bool kiln_is_same_file(const char *path, const char *other);

/* These give descriptors that close on exec and are never 0, 1 or 2: a host that has closed its
 * standard streams may still write to them. */
int kiln_open(int directory, const char *name, int flags, mode_t mode);
bool kiln_socket_pair(int ends[2]);

/* Reads to the end, expecting about `size` bytes. More than `limit` is EFBIG. */
bool kiln_read_all(int file, size_t size, size_t limit, kiln_text *text);
bool kiln_read_file(kiln_arena *arena, const char *path, size_t limit, kiln_bytes *bytes);
bool kiln_write_all(int file, kiln_bytes bytes);
/* These two make the directories above it too. */
bool kiln_write_file(const char *path, kiln_bytes bytes);
bool kiln_make_directories(const char *path, mode_t mode);
/* Calls `visit` for each member of a directory. */
typedef void kiln_visit_fn(void *user, int directory, const char *name);
bool kiln_visit_directory(int parent, const char *name, kiln_visit_fn *visit, void *user);
/* Follows no link. */
void kiln_remove_tree(int parent, const char *name);
/* Keeps errno, and takes -1. */
void kiln_close(int file);

#endif
