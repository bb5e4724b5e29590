/* Which names this system takes for the same, and how a compiler must be told of a file. */
#ifndef KILN_OS_SPELLING_H
#define KILN_OS_SPELLING_H

#include <stdbool.h>

/* Whether "a.h" and "A.h" are one file on the system's usual volumes. */
extern const bool kiln_file_names_ignore_case;
extern const bool kiln_variable_names_ignore_case;
/* Whether any user can make a link to a folder with kiln_make_link(). */
extern const bool kiln_can_link_folders;

/* What a path may hold, beside ASCII's letters and digits, if no compiler is to need it quoted. */
#define KILN_PLAIN_PUNCTUATION "/_.-+@~"
extern const char kiln_plain_path_punctuation[];

/* Whether a file that is made under this relative path gets that very name. */
bool kiln_can_name_file(const char *path);

/* Whether an absolute path still depends on the working directory, as "/a" and "C:a" do on Windows.
 */
bool kiln_path_is_partial(const char *path);
/* Completes such a path. The caller frees the result. On failure it is NULL, with the cause set. */
char *kiln_complete_path(const char *path);

/* Whether the loaded OpenCL driver is another system's, as behind Wine. It then has a working
 * directory of its own, and other names for our files. */
bool kiln_driver_is_foreign(void);

/* The name by which a compiler finds what is at the absolute `path`. It is plain
 * if the system has such a name. The caller frees it. NULL means that memory has run out. */
char *kiln_path_for_compiler(const char *path);

/* The same for a library of this system that takes blanks, but reads other letters than ASCII's in
 * an encoding of its own. */
char *kiln_ascii_path(const char *path);

#endif
