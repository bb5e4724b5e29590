#include "os/process.h"

#include "os/windows/wide.h"

#include <aclapi.h>

typedef union sid_room {
    TOKEN_USER user;
    char bytes[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} sid_room;

static bool read_owner(const char *path, sid_room *owner)
{
    kiln_wide_path wide;
    PSECURITY_DESCRIPTOR security = NULL;
    PSID sid = NULL;
    const bool ok = kiln_widen_path(path, &wide) &&
                    GetNamedSecurityInfoW(wide.text, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION,
                                          &sid, NULL, NULL, NULL, &security) == ERROR_SUCCESS &&
                    sid && CopySid(sizeof *owner, owner, sid);
    LocalFree(security);
    return ok;
}

static bool is_this_user(PSID sid)
{
    sid_room own;
    HANDLE token = NULL;
    const bool is_known = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
                          GetTokenInformation(token, TokenUser, &own, sizeof own, &(DWORD){0});
    kiln_close(kiln_descriptor_of(token));
    return is_known && EqualSid(sid, own.user.User.Sid);
}

bool kiln_has_trusted_owner(const char *path, const char *neighbour)
{
    sid_room own;
    sid_room other;
    return read_owner(path, &own) &&
           (IsWellKnownSid(&own, WinBuiltinAdministratorsSid) ||
            IsWellKnownSid(&own, WinLocalSystemSid) || is_this_user(&own) ||
            (read_owner(neighbour, &other) && EqualSid(&own, &other)));
}
