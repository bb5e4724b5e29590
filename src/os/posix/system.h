/* What the POSIX code needs from the folder of each system that builds on it. */
#ifndef KILN_OS_POSIX_SYSTEM_H
#define KILN_OS_POSIX_SYSTEM_H

#include <spawn.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The flag that opens a directory only to reach its members. Reads and writes then fail. */
extern const int kiln_open_for_search;

/* It has a member for each open descriptor of the process that looks at it. */
extern const char kiln_descriptor_directory[];

/* A connected pair of stream sockets that close on exec. */
bool kiln_make_sockets(int ends[2]);

/* Between them, these leave a spawned process none of its parent's descriptors from `lowest` on.
 * The parent calls the first once it has set its flags, and gets 0 or an errno. The child calls the
 * second, which has work only where the first can do nothing. */
int kiln_inherit_none_from(posix_spawn_file_actions_t *files, posix_spawnattr_t *attributes,
                           int lowest);
void kiln_close_inherited(int lowest);

/* Takes disk space for the first `size` bytes of an empty file. Returns 0 or an errno. */
int kiln_reserve(int file, uint64_t size);

/* Locks with F_WRLCK, or unlocks with F_UNLCK, without waiting. The lock belongs to this opening of
 * the file, and binds other hosts too. If another holds it, errno is EAGAIN or EACCES. */
bool kiln_set_file_lock(int file, short type);

/* Whether it grants a right to change the directory that the directory's mode does not show. */
bool kiln_access_list_lets_others_write(int directory, uid_t owner);

/* Whether hosts that mount it see the same inode numbers. If in doubt, it is false. */
bool kiln_is_network_file_system(const char *path);

/* Visits the entries of a directory until `visit` returns false, and then closes it. */
typedef bool kiln_entry_fn(void *user, int directory, const char *name);
void kiln_consume_directory(int directory, kiln_entry_fn *visit, void *user);

/* The address of `environ`. */
char ***kiln_environ(void);
/* Where a user's caches are, below the home directory. */
extern const char kiln_caches_in_home[];

/* On the main thread, has `run` called when that thread exits, before any handler of atexit(). */
void kiln_at_main_thread_exit(void (*run)(void *unused));

/* What dlopen() gives for a library that is loaded already, by its path or file name; or NULL. */
void *kiln_open_loaded(const char *library);

#endif
