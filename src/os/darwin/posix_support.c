#include "os/posix/system.h"

#include "os/directory.h"
#include "os/environment.h"
#include "os/spelling.h"

#include <crt_externs.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <mach-o/dyld.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

/* fd(4): opening a member copies the descriptor, so the two share their position. */
const char kiln_descriptor_directory[] = "/dev/fd";
const bool kiln_file_names_ignore_case = true;
const char kiln_how_to_keep_writers_out[] = "run chmod go-w and chmod -N on it";
const char kiln_caches_in_home[] = "Library/Caches";

const char *const *kiln_usual_temporary_directories(void)
{
    static const char *const usual[] = {"/tmp", "/var/tmp", NULL};
    return usual;
}

const char *kiln_get_variable(const char *name)
{
    return issetugid() ? NULL : getenv(name);
}

/* environ(7): a shared library cannot use the variable itself. */
char ***kiln_environ(void)
{
    return _NSGetEnviron();
}

/* posix_spawnattr_setflags(3): the child gets only the descriptors that `files` makes. */
int kiln_inherit_none_from(posix_spawn_file_actions_t *files, posix_spawnattr_t *attributes,
                           int lowest)
{
    (void)files, (void)lowest;
    short flags = 0;
    posix_spawnattr_getflags(attributes, &flags);
    return posix_spawnattr_setflags(attributes, (short)(flags | POSIX_SPAWN_CLOEXEC_DEFAULT));
}

void kiln_close_inherited(int lowest)
{
    (void)lowest;
}

/* fcntl(2) */
int kiln_reserve(int file, uint64_t size)
{
    fstore_t space = {
        .fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = (off_t)size};
    return fcntl(file, F_PREALLOCATE, &space) == -1 ? errno : 0;
}

bool kiln_is_network_file_system(const char *path)
{
    struct statfs system;
    return statfs(path, &system) == 0 && strcmp(system.f_fstypename, "nfs") == 0;
}

/* exit() runs the destructors of thread-local objects first. */
void kiln_at_main_thread_exit(void (*run)(void *unused))
{
    if (pthread_main_np() == 1)
        _tlv_atexit(run, NULL);
}

void *kiln_open_loaded(const char *library)
{
    return dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
}
