#include "os/testing_rights.h"

#include <stdint.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The layouts and numbers are those of capget(2); a C library need not have the kernel's header. */
void kiln_obey_access(bool is_on)
{
    enum { VERSION_3 = 0x20080522, DAC_OVERRIDE = 1, DAC_READ_SEARCH = 2 };
    const uint32_t overrides = 1U << DAC_OVERRIDE | 1U << DAC_READ_SEARCH;
    uint32_t header[] = {VERSION_3, 0};
    struct {
        uint32_t effective, permitted, inheritable;
    } sets[2] = {{0}};
    syscall(SYS_capget, header, sets);
    sets[0].effective = is_on ? sets[0].effective & ~overrides
                              : sets[0].effective | (sets[0].permitted & overrides);
    syscall(SYS_capset, header, sets);
    /* Otherwise access() gives them back to root, and glibc before 2.33 has no better call. */
    enum { NO_SETUID_FIXUP = 4 };
    prctl(PR_SET_SECUREBITS, is_on ? (unsigned long)NO_SETUID_FIXUP : 0UL);
}

bool kiln_is_private(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (status.st_mode & 0777) == 0700;
}

bool kiln_give_away(const char *path)
{
    enum { STRANGER = 54321 };
    return chown(path, STRANGER, STRANGER) == 0;
}

bool kiln_make_executable(const char *path)
{
    return chmod(path, 0700) == 0;
}
