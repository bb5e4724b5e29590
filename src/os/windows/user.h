/* The user of this process. */
#ifndef KILN_OS_WINDOWS_USER_H
#define KILN_OS_WINDOWS_USER_H

#include "os/windows/wide.h"

/* Borrowed. Returns NULL on failure, with the cause set. */
PSID kiln_this_user(void);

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

#endif
