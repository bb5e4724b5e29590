#include "os/windows/security.h"

#include "os/process.h"
#include "os/windows/handle.h"
#include "os/windows/user.h"

#include <stdlib.h>
#include <string.h>

static bool has_authority(PSID sid, BYTE authority)
{
    const SID_IDENTIFIER_AUTHORITY wanted = {{0, 0, 0, 0, 0, authority}};
    return memcmp(GetSidIdentifierAuthority(sid), &wanted, sizeof wanted) == 0;
}

/* The service that owns Windows's own files and Program Files. */
static bool is_trusted_installer(PSID sid)
{
    static const DWORD parts[] = {80, 956008885, 3418522649, 1831038044, 1853292631, 2271478464};
    return has_authority(sid, 5) && *GetSidSubAuthorityCount(sid) == ARRAYSIZE(parts) &&
           memcmp(GetSidSubAuthority(sid, 0), parts, sizeof parts) == 0;
}

/* What an elevated process makes belongs to the administrators, not to its user. */
static bool is_us_or_above(PSID sid)
{
    PSID user = kiln_this_user();
    return (user && EqualSid(sid, user)) || IsWellKnownSid(sid, WinLocalSystemSid) ||
           IsWellKnownSid(sid, WinBuiltinAdministratorsSid) || is_trusted_installer(sid);
}

static bool is_other(PSID sid, PSID owner)
{
    /* A packaged application gets access only where its user has it too. */
    enum { APP_PACKAGE_AUTHORITY = 15 };
    /* On FAT, everyone is the owner. */
    const bool is_owner = owner && EqualSid(sid, owner) && !IsWellKnownSid(sid, WinWorldSid) &&
                          !IsWellKnownSid(sid, WinBuiltinUsersSid) &&
                          !IsWellKnownSid(sid, WinAuthenticatedUserSid);
    return !is_owner && !is_us_or_above(sid) && !IsWellKnownSid(sid, WinCreatorOwnerSid) &&
           !IsWellKnownSid(sid, WinCreatorOwnerRightsSid) &&
           !has_authority(sid, APP_PACKAGE_AUTHORITY);
}

/* Denials are not weighed against grants, and an entry of an unknown kind counts as a grant. */
static bool lets_others_write(ACCESS_ALLOWED_ACE *entry, PSID owner)
{
    const ACCESS_MASK writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | WRITE_DAC |
                                WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
    const BYTE kind = entry->Header.AceType;
    const BYTE inheritance = entry->Header.AceFlags & (INHERIT_ONLY_ACE | OBJECT_INHERIT_ACE);
    if (kind == ACCESS_DENIED_ACE_TYPE || kind == ACCESS_DENIED_CALLBACK_ACE_TYPE ||
        inheritance == INHERIT_ONLY_ACE || !(entry->Mask & writing))
        return false;
    return (kind != ACCESS_ALLOWED_ACE_TYPE && kind != ACCESS_ALLOWED_CALLBACK_ACE_TYPE) ||
           is_other(&entry->SidStart, owner);
}

static PSID owner_in(PSECURITY_DESCRIPTOR security)
{
    PSID owner = NULL;
    BOOL is_default = FALSE;
    return security && GetSecurityDescriptorOwner(security, &owner, &is_default) ? owner : NULL;
}

static bool may_others_write(PSECURITY_DESCRIPTOR security)
{
    BOOL has_list = FALSE;
    BOOL is_default = FALSE;
    ACL *list = NULL;
    /* With no list, everyone may do everything. */
    if (!GetSecurityDescriptorDacl(security, &has_list, &list, &is_default) || !has_list || !list)
        return true;
    for (DWORD i = 0; i < list->AceCount; i++) {
        void *entry = NULL;
        if (!GetAce(list, i, &entry) || lets_others_write(entry, owner_in(security)))
            return true;
    }
    return false;
}

/* The caller frees it. */
static PSECURITY_DESCRIPTOR security_of(kiln_descriptor file)
{
    const SECURITY_INFORMATION wanted = OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION;
    for (DWORD size = 1024, needed = 0;; size = needed) {
        PSECURITY_DESCRIPTOR security = malloc(size);
        if (!security ||
            GetKernelObjectSecurity(kiln_handle_of(file), wanted, security, size, &needed))
            return security;
        const DWORD code = GetLastError();
        free(security);
        kiln_set_windows_cause(code);
        if (code != ERROR_INSUFFICIENT_BUFFER || needed <= size)
            return NULL;
    }
}

bool kiln_read_permissions(kiln_descriptor file, kiln_permissions *permissions)
{
    PSECURITY_DESCRIPTOR security = security_of(file);
    PSID owner = owner_in(security);
    const bool is_read = security;
    *permissions = (kiln_permissions){.is_ours = owner && is_us_or_above(owner),
                                      .others_may_write = !is_read || may_others_write(security)};
    free(security);
    return is_read;
}

static PSECURITY_DESCRIPTOR security_at(const char *path)
{
    const kiln_descriptor file = kiln_open_at(0, path, (kiln_opening){.access = READ_CONTROL});
    PSECURITY_DESCRIPTOR security = file ? security_of(file) : NULL;
    kiln_close(file);
    return security;
}

bool kiln_has_trusted_owner(const char *path, const char *neighbour)
{
    PSECURITY_DESCRIPTOR own = security_at(path);
    PSECURITY_DESCRIPTOR beside = neighbour ? security_at(neighbour) : NULL;
    PSID owner = owner_in(own);
    const bool is_trusted =
        owner && (is_us_or_above(owner) || (owner_in(beside) && EqualSid(owner, owner_in(beside))));
    free(beside);
    free(own);
    return is_trusted;
}
