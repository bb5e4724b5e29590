#include "os/testing.h"

#include "os/windows/spawn.h"

#include <tlhelp32.h>

static bool find_process(bool (*matches)(const PROCESSENTRY32W *, DWORD), DWORD id,
                         PROCESSENTRY32W *entry)
{
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    *entry = (PROCESSENTRY32W){.dwSize = sizeof *entry};
    bool is_found = Process32FirstW(all, entry);
    while (is_found && !matches(entry, id))
        is_found = Process32NextW(all, entry);
    kiln_close_handle(all);
    return is_found;
}

static uint64_t birth_of(DWORD process)
{
    HANDLE handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, process);
    FILETIME times[4] = {0};
    GetProcessTimes(handle, &times[0], &times[1], &times[2], &times[3]);
    kiln_close_handle(handle);
    return (uint64_t)times[0].dwHighDateTime << 32 | times[0].dwLowDateTime;
}

/* An orphan keeps its parent's id, which a later process may get. The system makes a console's
 * host the child of its first user. */
static bool is_child(const PROCESSENTRY32W *entry, DWORD parent)
{
    return entry->th32ParentProcessID == parent &&
           _wcsicmp(entry->szExeFile, L"conhost.exe") != 0 &&
           birth_of(entry->th32ProcessID) >= birth_of(parent) &&
           !kiln_has_ended((int)entry->th32ProcessID);
}

static bool has_id(const PROCESSENTRY32W *entry, DWORD id)
{
    return entry->th32ProcessID == id;
}

bool kiln_has_children(void)
{
    PROCESSENTRY32W entry;
    return find_process(is_child, GetCurrentProcessId(), &entry);
}

int kiln_parent_of(int process)
{
    PROCESSENTRY32W entry;
    return find_process(has_id, (DWORD)process, &entry) ? (int)entry.th32ParentProcessID : 0;
}

bool kiln_has_ended(int process)
{
    HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)process);
    const bool has_ended = !handle || WaitForSingleObject(handle, 0) == WAIT_OBJECT_0;
    kiln_close_handle(handle);
    return has_ended;
}

static DWORD WINAPI follow(void *parent)
{
    WaitForSingleObject(parent, INFINITE);
    kiln_end_abruptly(KILN_STATUS_KILLED);
}

void kiln_end_with_parent(void)
{
    const int parent = kiln_parent_of((int)GetCurrentProcessId());
    HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)parent);
    kiln_close_handle(CreateThread(NULL, 0, follow, handle, 0, NULL));
}
