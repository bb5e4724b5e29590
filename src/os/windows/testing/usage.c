#include "os/testing_usage.h"

#include "os/windows/handle.h"

#include <malloc.h>

NTSTATUS NTAPI NtSuspendProcess(HANDLE process);
NTSTATUS NTAPI NtResumeProcess(HANDLE process);

const char kiln_crash_words[] = "Access violation";
const char kiln_abort_words[] = "Aborted";

bool kiln_set_suspended(int process, bool is_suspended)
{
    HANDLE handle = OpenProcess(PROCESS_SUSPEND_RESUME, FALSE, (DWORD)process);
    const bool ok =
        handle && NT_SUCCESS(is_suspended ? NtSuspendProcess(handle) : NtResumeProcess(handle));
    kiln_close(kiln_descriptor_of(handle));
    return ok;
}

bool kiln_runs_only_when_idle(int process)
{
    HANDLE handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)process);
    const bool is_idle = handle && GetPriorityClass(handle) == IDLE_PRIORITY_CLASS;
    kiln_close(kiln_descriptor_of(handle));
    return is_idle;
}

size_t kiln_block_size(void *block)
{
    return block ? _msize(block) : 0;
}

uint64_t kiln_space_taken(const char *path)
{
    const kiln_descriptor file = kiln_open_at(0, path, (kiln_opening){0});
    FILE_STANDARD_INFO sizes = {0};
    GetFileInformationByHandleEx(kiln_handle_of(file), FileStandardInfo, &sizes, sizeof sizes);
    kiln_close(file);
    return (uint64_t)sizes.AllocationSize.QuadPart;
}
