#include "os/testing_rights.h"

#include "os/process.h"
#include "os/windows/wide.h"

#include <aclapi.h>
#include <sddl.h>

/* An administrator is bound like anyone, unless a program asks for the privileges of a backup. */
void kiln_obey_access(bool is_on)
{
    (void)is_on;
}

/* The caller frees it with LocalFree(). */
static PSECURITY_DESCRIPTOR read_security(const char *path, PSID *owner, ACL **list)
{
    kiln_wide_path wide;
    PSECURITY_DESCRIPTOR security = NULL;
    if (kiln_widen_path(path, &wide))
        GetNamedSecurityInfoW(wide.text, SE_FILE_OBJECT,
                              OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, owner, NULL,
                              list, NULL, &security);
    return security;
}

static bool is_for_owner_alone(ACL *list, PSID owner)
{
    bool owner_has_all = false;
    void *found = NULL;
    for (DWORD i = 0; GetAce(list, i, &found); i++) {
        ACCESS_ALLOWED_ACE *entry = found;
        if (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE)
            continue;
        if (EqualSid(&entry->SidStart, owner))
            owner_has_all |= (entry->Mask & FILE_ALL_ACCESS) == FILE_ALL_ACCESS;
        else if (!IsWellKnownSid(&entry->SidStart, WinLocalSystemSid))
            return false;
    }
    return owner_has_all;
}

bool kiln_is_private(const char *path)
{
    PSID owner = NULL;
    ACL *list = NULL;
    PSECURITY_DESCRIPTOR security = read_security(path, &owner, &list);
    const bool is_private = security && owner && list && is_for_owner_alone(list, owner);
    LocalFree(security);
    return is_private;
}

static void set_restore_privilege(DWORD attributes)
{
    HANDLE token = NULL;
    TOKEN_PRIVILEGES change = {.PrivilegeCount = 1, .Privileges = {{.Attributes = attributes}}};
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_ADJUST_PRIVILEGES, &token))
        return;
    if (LookupPrivilegeValueW(NULL, L"SeRestorePrivilege", &change.Privileges[0].Luid))
        AdjustTokenPrivileges(token, FALSE, &change, 0, NULL, NULL);
    CloseHandle(token);
}

/* Wine accepts a new owner and forgets it, so this looks again. */
bool kiln_give_away(const char *path)
{
    kiln_wide_path wide;
    PSID stranger = NULL;
    if (!kiln_widen_path(path, &wide) || !ConvertStringSidToSidA("S-1-5-21-1-2-3-54321", &stranger))
        return false;
    set_restore_privilege(SE_PRIVILEGE_ENABLED);
    SetNamedSecurityInfoW(wide.text, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, stranger, NULL,
                          NULL, NULL);
    set_restore_privilege(0);
    PSID owner = NULL;
    PSECURITY_DESCRIPTOR security = read_security(path, &owner, NULL);
    const bool is_given = security && owner && EqualSid(owner, stranger);
    LocalFree(security);
    LocalFree(stranger);
    return is_given;
}

/* Every file is. */
bool kiln_make_executable(const char *path)
{
    return kiln_is_executable(path);
}
