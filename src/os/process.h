/* A worker process, and its channel to the host. os/supervisor.h is the worker's side. */
#ifndef KILN_OS_PROCESS_H
#define KILN_OS_PROCESS_H

#include "os/file.h"

/* A change of this id reveals a forked child, which has none of the library's threads. */
long kiln_process_id(void);

/* The names of clkiln's own files on this system. */
extern const char kiln_worker_file_name[];
extern const char kiln_library_file_name[];

bool kiln_is_executable(const char *path);
/* Whether it belongs to the administrator, to this user or to the owner of `neighbour`. */
bool kiln_has_trusted_owner(const char *path, const char *neighbour);

typedef struct kiln_process {
    intptr_t id;
    kiln_descriptor channel;
    kiln_descriptor opaque[2]; /* belongs to src/os */
} kiln_process;

/* The worker inherits the channel and the environment, but no other open file, signal
 * setting or terminal. After a failure the cause is set. */
typedef enum kiln_start { KILN_STARTED, KILN_NO_CHANNEL, KILN_NOT_STARTED } kiln_start;
kiln_start kiln_process_start(kiln_process *process, const char *executable);
/* Closes the channel, which ends a worker, and waits for that. */
void kiln_process_stop(kiln_process *process);

/* `should_stop` is called between short waits on the channel. With NULL, a wait has no end. */
typedef struct kiln_interrupt {
    bool (*should_stop)(void *user);
    void *user;
} kiln_interrupt;

/* These two move all `size` bytes. They fail when the other end is gone, or on an interrupt. */
bool kiln_channel_send(kiln_descriptor channel, const void *data, size_t size,
                       kiln_interrupt interrupt);
bool kiln_channel_receive(kiln_descriptor channel, void *data, size_t size,
                          kiln_interrupt interrupt);
/* Whether the other end is there, and has sent nothing that is unread. */
bool kiln_channel_is_quiet(kiln_descriptor channel);

#endif
