#include "os/folder.h"

#include "os/windows/handle.h"

#include <string.h>

void kiln_host_name(char name[KILN_HOST_NAME_SIZE])
{
    wchar_t wide[KILN_HOST_NAME_SIZE];
    DWORD count = ARRAYSIZE(wide);
    memset(name, 0, KILN_HOST_NAME_SIZE);
    if (GetComputerNameExW(ComputerNamePhysicalDnsHostname, wide, &count))
        WideCharToMultiByte(CP_UTF8, 0, wide, (int)count, name, KILN_HOST_NAME_SIZE - 1, NULL,
                            NULL);
}

static bool is_on_network(kiln_descriptor file)
{
    FILE_REMOTE_PROTOCOL_INFO protocol;
    return GetFileInformationByHandleEx(kiln_handle_of(file), FileRemoteProtocolInfo, &protocol,
                                        sizeof protocol);
}

bool kiln_identify_folder(const char *path, kiln_folder_identity *identity)
{
    *identity = (kiln_folder_identity){0};
    const kiln_descriptor folder = kiln_open_at(0, path, (kiln_opening){0});
    kiln_file_status status;
    const bool is_there = folder && kiln_stat_file(folder, &status);
    if (is_there)
        identity->inode = status.identity[1];
    if (is_there && !is_on_network(folder)) {
        identity->device = status.identity[0];
        kiln_host_name(identity->host);
    }
    kiln_close(folder);
    return is_there;
}
