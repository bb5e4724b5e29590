#include "os/testing_denial.h"

#include <sys/prctl.h>
#include <unistd.h>

enum { NOBODY = 65534 };

/* LeakSanitizer must still be able to trace the process. */
bool kiln_give_up_privileges(void)
{
    return geteuid() != 0 ||
           (setgid(NOBODY) == 0 && setuid(NOBODY) == 0 && prctl(PR_SET_DUMPABLE, 1) == 0);
}
