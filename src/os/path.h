/* How this system spells paths. They are UTF-8, and "/" separates their parts on every system. */
#ifndef KILN_OS_PATH_H
#define KILN_OS_PATH_H

#include <stdbool.h>
#include <stddef.h>

/* No file is looked for under a longer path, or a longer last part of one. */
enum { KILN_LONGEST_PATH = 4095, KILN_LONGEST_FILE_NAME = 255 };

/* The characters that separate the parts of a path, and the paths of a list. The first are "/" and
 * at most one other. */
extern const char kiln_path_separators[];
extern const char kiln_path_list_separators[];

/* The length of the "/" or the drive that `path` starts with; 0 if it is relative. */
size_t kiln_path_root_size(const char *path);
bool kiln_path_is_absolute(const char *path);
/* Returns the last part of the path. */
const char *kiln_path_base(const char *path);
/* Returns what follows `directory` in `path`, or NULL if it is outside. Only text is compared. */
const char *kiln_path_under(const char *path, const char *directory);

/* These two return a path that the caller frees, or NULL with the cause set. */
char *kiln_working_directory(void);
char *kiln_resolve_links(const char *path);

/* Changes the working directory of the whole process, so the library may not call it. */
bool kiln_enter_directory(const char *path);
/* Leaves the working directory if nobody could remove it otherwise. It is not for the library
 * either. */
void kiln_release_directory(void);

/* Receives one path or name of several, which lasts only for the call. */
typedef void kiln_name_fn(void *user, const char *name);

#endif
