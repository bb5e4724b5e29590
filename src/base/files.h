/* Paths and whole files. A function that returns false has set the cause. */
#ifndef KILN_FILES_H
#define KILN_FILES_H

#include "base/text.h"
#include "os/file.h"
#include "os/path.h"

bool kiln_is_separator(char c);
/* Spells each of the system's separators as "/". It may return `path` itself. */
const char *kiln_path_with_slashes(kiln_arena *arena, const char *path);
/* Equal for two spellings that the system's usual volumes take for one, as far as they differ in
 * ASCII's letters. It may return `path` itself. */
const char *kiln_path_folded(kiln_arena *arena, const char *path);

/* Returns `name` itself when it is absolute or `directory` is "". */
const char *kiln_path_join(kiln_arena *arena, const char *directory, const char *name);
/* Returns "" for a name without a directory. */
const char *kiln_path_directory(kiln_arena *arena, const char *path);
/* Drops ".", doubled slashes and "name/..". If `base` is not NULL, the path is on disk, relative to
 * `base`, and a ".." stays if what precedes it is a link or is not a directory. */
const char *kiln_path_tidy(kiln_arena *arena, const char *path, const char *base);
/* Counts the parts that are "..". */
size_t kiln_path_climbs(const char *path);
/* Makes a path tidy and absolute, without resolving its links. */
const char *kiln_path_absolute(kiln_arena *arena, const char *path);
/* See kiln_path_for_compiler(). Never NULL. */
const char *kiln_path_compiler_name(kiln_arena *arena, const char *path);
/* Resolves the links. Returns NULL if the path does not exist. */
const char *kiln_path_real(kiln_arena *arena, const char *path);

/* Adds each path of a list such as "a:b", or "a;b" on Windows, made absolute. `list` may be NULL.
 */
void kiln_add_path_list(kiln_arena *arena, kiln_strings *paths, const char *list);

/* Whether one of the directories holds that file. */
bool kiln_is_file_in(kiln_arena *arena, const kiln_strings *directories, const char *name);

/* Reads to the end, expecting about `size` bytes. Fails if there are more than `limit`. */
bool kiln_read_all(kiln_descriptor file, size_t size, size_t limit, kiln_text *text);
bool kiln_read_file(kiln_arena *arena, const char *path, size_t limit, kiln_bytes *bytes);

/* Tells versions of a library or header apart without reading all of it. It adds the file's size
 * and a hash of its start and end, or nothing if it cannot be read. The start holds a library's
 * build id, layout and symbol addresses, which patchelf may move to the end, and a header's
 * version. Dates are left out, because they differ between otherwise equal nodes. */
bool kiln_put_fingerprint(kiln_text *out, const char *path);

#endif
