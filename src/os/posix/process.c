#include "os/process.h"

#include "os/environment.h"
#include "os/posix/descriptor.h"
#include "os/posix/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

const char kiln_worker_file_name[] = "clkiln-worker";

long kiln_process_id(void)
{
    return getpid();
}

bool kiln_is_executable(const char *path)
{
    return access(path, X_OK) == 0;
}

bool kiln_has_trusted_owner(const char *path, const char *neighbour)
{
    struct stat own;
    struct stat other;
    return lstat(path, &own) == 0 &&
           (own.st_uid == 0 || own.st_uid == geteuid() ||
            (lstat(neighbour, &other) == 0 && own.st_uid == other.st_uid));
}

static int plan_spawn(posix_spawn_file_actions_t *files, posix_spawnattr_t *attributes, int channel)
{
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                             POSIX_SPAWN_SETPGROUP);
    int failure = posix_spawn_file_actions_adddup2(files, channel, KILN_WORKER_CHANNEL);
    for (int standard = 0; standard < KILN_WORKER_CHANNEL && !failure; standard++)
        failure = posix_spawn_file_actions_addopen(files, standard, "/dev/null", O_RDWR, 0);
    return failure ? failure : kiln_inherit_none_from(files, attributes, KILN_WORKER_CHANNEL + 1);
}

/* Returns 0 or an errno. */
static int spawn(pid_t *child, const char *executable, int channel)
{
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    char *const arguments[] = {(char *)executable, NULL};
    int failure = plan_spawn(&files, &attributes, channel);
    if (!failure)
        failure = posix_spawn(child, executable, &files, &attributes, arguments,
                              (char *const *)kiln_all_variables());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

kiln_start kiln_process_start(kiln_process *process, const char *executable)
{
    int ends[2];
    if (!kiln_socket_pair(ends))
        return KILN_NO_CHANNEL;
    /* Before glibc 2.29, a descriptor that is copied onto itself still closes on exec. */
    const bool is_in_place = ends[1] == KILN_WORKER_CHANNEL;
    const int ours = ends[is_in_place];
    const int theirs = ends[!is_in_place];
    pid_t child = 0;
    const int failure = spawn(&child, executable, theirs);
    kiln_close(theirs);
    if (failure) {
        kiln_close(ours);
        errno = failure;
        return KILN_NOT_STARTED;
    }
    /* Darwin's send() waits for room in spite of MSG_DONTWAIT. */
    fcntl(ours, F_SETFL, O_NONBLOCK);
    *process = (kiln_process){.id = child, .channel = ours};
    return KILN_STARTED;
}

/* No signal is sent: the host may have reaped the process already, and its number may be another's.
 * The supervisor sees the socket close, and ends the compiler. */
void kiln_process_stop(kiln_process *process)
{
    shutdown((int)process->channel, SHUT_RDWR);
    kiln_close(process->channel);
    while (waitpid((pid_t)process->id, NULL, 0) < 0 && errno == EINTR)
        continue;
    *process = (kiln_process){0};
}

/* Sends `out` or, when that is NULL, receives into `in`. */
static bool transfer(int socket, const char *out, char *in, size_t size, kiln_interrupt interrupt)
{
    enum { WAIT_MILLISECONDS = 20 };
    for (size_t done = 0; done < size;) {
        const ssize_t moved =
            out ? send(socket, out + done, size - done, MSG_NOSIGNAL | MSG_DONTWAIT)
                : recv(socket, in + done, size - done, MSG_DONTWAIT);
        if (moved > 0) {
            done += (size_t)moved;
            continue;
        }
        if (moved == 0 || (errno != EAGAIN && errno != EINTR) ||
            (interrupt.should_stop && interrupt.should_stop(interrupt.user)))
            return false;
        poll(&(struct pollfd){.fd = socket, .events = out ? POLLOUT : POLLIN}, 1,
             interrupt.should_stop ? WAIT_MILLISECONDS : -1);
    }
    return true;
}

bool kiln_channel_send(kiln_descriptor channel, const void *data, size_t size,
                       kiln_interrupt interrupt)
{
    return transfer((int)channel, data, NULL, size, interrupt);
}

bool kiln_channel_receive(kiln_descriptor channel, void *data, size_t size,
                          kiln_interrupt interrupt)
{
    return transfer((int)channel, NULL, data, size, interrupt);
}

bool kiln_channel_is_quiet(kiln_descriptor channel)
{
    return poll(&(struct pollfd){.fd = (int)channel, .events = POLLIN}, 1, 0) == 0;
}
