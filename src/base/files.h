/* Paths and whole files. A function that returns false has set the cause. */
#ifndef KILN_FILES_H
#define KILN_FILES_H

#include "base/text.h"
#include "os/file.h"
#include "os/path.h"

/* `name` itself when it is absolute or `directory` is "". */
const char *kiln_path_join(kiln_arena *arena, const char *directory, const char *name);
/* "" for a bare name. */
const char *kiln_path_directory(kiln_arena *arena, const char *path);
/* Drops ".", doubled slashes and "name/..". Unless `base` is NULL, the path is one on disk, taken
 * from there, and a ".." stays if what precedes it is a link or no directory. */
const char *kiln_path_tidy(kiln_arena *arena, const char *path, const char *base);
/* How many of its parts are "..". */
size_t kiln_path_climbs(const char *path);
/* Tidy and absolute, with its links kept. */
const char *kiln_path_absolute(kiln_arena *arena, const char *path);
/* With links resolved; NULL if it does not exist. */
const char *kiln_path_real(kiln_arena *arena, const char *path);

/* Reads to the end, expecting about `size` bytes. More than `limit` is too large. */
bool kiln_read_all(kiln_descriptor file, size_t size, size_t limit, kiln_text *text);
bool kiln_read_file(kiln_arena *arena, const char *path, size_t limit, kiln_bytes *bytes);

#endif
