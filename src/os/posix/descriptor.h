/* For the POSIX code and the folders of the systems that build on it. */
#ifndef KILN_OS_POSIX_DESCRIPTOR_H
#define KILN_OS_POSIX_DESCRIPTOR_H

#include "os/file.h"

#include <sys/stat.h>

/* Where a worker finds its channel. */
enum { KILN_WORKER_CHANNEL = 3 };

/* These two keep the promises of a kiln_descriptor, and every descriptor comes from them. The first
 * returns 0 on failure. */
int kiln_open_at(int directory, const char *name, int flags, mode_t mode);
bool kiln_socket_pair(int ends[2]);

kiln_file_status kiln_convert_status(const struct stat *status);

typedef void kiln_member_fn(void *user, int directory, const char *name);
bool kiln_visit_directory(int parent, const char *name, kiln_member_fn *visit, void *user);
/* Whether it is neither "." nor "..". */
bool kiln_is_member_name(const char *name);

/* As kiln_remove_tree(), within `parent`. */
void kiln_remove_tree_at(int parent, const char *name);

/* Fills the closed standard descriptors with ones that refuse reads and writes, as closed ones do.
 * Returns a bit for each. */
unsigned kiln_plug_standard_descriptors(void);

#endif
