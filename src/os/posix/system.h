/* What the POSIX code needs from the folder of each system that builds on it. */
#ifndef KILN_OS_POSIX_SYSTEM_H
#define KILN_OS_POSIX_SYSTEM_H

#include <spawn.h>
#include <stdbool.h>

/* The flag that opens a directory only to reach its members. Reads and writes then fail. */
extern const int kiln_open_for_search;

/* It has a member for each open descriptor of the process that looks at it. */
extern const char kiln_descriptor_directory[];

/* A connected pair of stream sockets that close on exec. */
bool kiln_make_sockets(int ends[2]);

/* Has a spawned process inherit no descriptor from `lowest` on. Returns 0 or an errno. */
int kiln_inherit_none_from(posix_spawn_file_actions_t *files, posix_spawnattr_t *attributes,
                           int lowest);

/* Locks with F_WRLCK, or unlocks with F_UNLCK, without waiting. The lock belongs to this opening of
 * the file, and binds other hosts too. If another holds it, errno is EAGAIN or EACCES. */
bool kiln_set_file_lock(int file, short type);

/* As kiln_remove_tree(), within `parent`. */
void kiln_remove_tree_at(int parent, const char *name);

#endif
