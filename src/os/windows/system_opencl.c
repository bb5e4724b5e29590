#include "os/system_opencl.h"

#include "os/windows/wide.h"

const bool kiln_opencl_has_layers = true;

static bool is_elevated(void)
{
    union {
        TOKEN_MANDATORY_LABEL label;
        char room[sizeof(TOKEN_MANDATORY_LABEL) + SECURITY_MAX_SID_SIZE];
    } level;
    HANDLE token = NULL;
    const bool is_known =
        OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
        GetTokenInformation(token, TokenIntegrityLevel, &level, sizeof level, &(DWORD){0});
    kiln_close(kiln_descriptor_of(token));
    return is_known &&
           *GetSidSubAuthority(level.label.Label.Sid, 0) > SECURITY_MANDATORY_MEDIUM_RID;
}

const char *kiln_loader_obstacle(void)
{
    return is_elevated() ? "OpenCL's loader ignores OPENCL_LAYERS in an elevated process; run "
                           "without elevation, or name clkiln-layer.dll in the registry key "
                           "HKLM\\SOFTWARE\\Khronos\\OpenCL\\Layers"
                         : NULL;
}

kiln_system_build kiln_opencl_system_build(void)
{
    return (kiln_system_build){""};
}
