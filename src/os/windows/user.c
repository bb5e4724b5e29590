#include "os/windows/user.h"

static BOOL CALLBACK find_user(INIT_ONCE *once, void *room, void **unused)
{
    (void)once;
    (void)unused;
    HANDLE token = NULL;
    DWORD size = sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE;
    const BOOL ok = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
                    GetTokenInformation(token, TokenUser, room, size, &size);
    if (!ok)
        kiln_set_last_windows_cause();
    if (token)
        CloseHandle(token);
    return ok;
}

PSID kiln_this_user(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    static struct {
        TOKEN_USER head;
        BYTE sid[SECURITY_MAX_SID_SIZE];
    } user;
    return InitOnceExecuteOnce(&once, find_user, &user, NULL) ? user.head.User.Sid : NULL;
}

bool kiln_make_private_security(kiln_private_security *security)
{
    PSID user = kiln_this_user();
    SECURITY_DESCRIPTOR *descriptor = &security->descriptor;
    ACL *list = &security->list.head;
    return user &&
           ((InitializeAcl(list, sizeof security->list, ACL_REVISION) &&
             AddAccessAllowedAceEx(list, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
                                   FILE_ALL_ACCESS, user) &&
             InitializeSecurityDescriptor(descriptor, SECURITY_DESCRIPTOR_REVISION) &&
             SetSecurityDescriptorOwner(descriptor, user, FALSE) &&
             SetSecurityDescriptorDacl(descriptor, TRUE, list, FALSE) &&
             SetSecurityDescriptorControl(descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED)) ||
            kiln_set_last_windows_cause());
}
