/* Who owns a file and who may write to it. Like root elsewhere, the system and the administrators
 * can do anything anyway, so they are not "others". */
#ifndef KILN_OS_WINDOWS_SECURITY_H
#define KILN_OS_WINDOWS_SECURITY_H

#include "os/windows/wide.h"

typedef struct kiln_permissions {
    bool is_ours;
    bool others_may_write; /* to it, or to the files that are made in it */
} kiln_permissions;

/* `file` is open with READ_CONTROL. On failure it sets the cause, and assumes the worst. */
bool kiln_read_permissions(kiln_descriptor file, kiln_permissions *permissions);

#endif
