/* Who owns a file and who may write to it. Like root elsewhere, the system and the administrators
 * can do anything anyway, so they are not "others". */
#ifndef KILN_OS_WINDOWS_SECURITY_H
#define KILN_OS_WINDOWS_SECURITY_H

#include "os/windows/wide.h"

/* It points into itself, so it cannot be copied. */
typedef struct kiln_private_security {
    SECURITY_DESCRIPTOR descriptor;
    union {
        ACL head;
        DWORD words[(sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE) / 4];
    } list;
} kiln_private_security;

/* This user owns the new file and is alone in having access, also to a directory's later members.
 */
bool kiln_make_private_security(kiln_private_security *security);

typedef struct kiln_permissions {
    bool is_ours;
    bool others_may_write; /* to it, or to the files that are made in it */
} kiln_permissions;

/* `file` is open with READ_CONTROL. On failure it sets the cause, and assumes the worst. */
bool kiln_read_permissions(kiln_descriptor file, kiln_permissions *permissions);

#endif
