#include "os/testing.h"

#include "os/windows/wide.h"

#include <sddl.h>

/* The caller frees it with LocalFree(). */
static char *own_user(void)
{
    union {
        TOKEN_USER user;
        char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
    } found;
    HANDLE token = NULL;
    DWORD size = 0;
    char *text = NULL;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    if (GetTokenInformation(token, TokenUser, &found, sizeof found, &size))
        ConvertSidToStringSidA(found.user.User.Sid, &text);
    CloseHandle(token);
    return text;
}

/* Like chmod(), this leaves a folder's members as they are. New ones will be private. */
bool kiln_set_access(const char *path, kiln_access access)
{
    static const struct {
        const char *own;
        const char *others;
    } rights[] = {[KILN_ACCESS_NONE] = {"RCWD", ""},
                  [KILN_ACCESS_READ_ONLY] = {"FRFXWD", ""},
                  [KILN_ACCESS_PRIVATE] = {"FA", ""},
                  [KILN_ACCESS_OTHERS_READ] = {"FA", "(A;;FRFX;;;WD)"},
                  [KILN_ACCESS_OTHERS_WRITE] = {"FA", "(A;;FA;;;WD)"}};
    kiln_wide_path wide;
    if (!kiln_widen_path(path, &wide))
        return false;
    char *user = own_user();
    if (!user)
        return kiln_set_last_windows_cause();
    char text[512];
    snprintf(text, sizeof text, "D:P(A;;%s;;;%s)(A;OICIIO;FA;;;%s)%s", rights[access].own, user,
             user, rights[access].others);
    LocalFree(user);
    PSECURITY_DESCRIPTOR security = NULL;
    const bool ok = (ConvertStringSecurityDescriptorToSecurityDescriptorA(text, SDDL_REVISION_1,
                                                                          &security, NULL) &&
                     SetFileSecurityW(wide.text, DACL_SECURITY_INFORMATION, security)) ||
                    kiln_set_last_windows_cause();
    LocalFree(security);
    return ok;
}
