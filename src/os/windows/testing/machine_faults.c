#include "os/testing_faults.h"

#include "os/windows/testing/wrap.h"
#include "os/windows/wide.h"

enum { GROUP_SIZE = 64 };

KILN_WRAP_IMPORT(DWORD, GetActiveProcessorCount, WORD group)
{
    return faults.cpus ? GROUP_SIZE : KILN_REAL(GetActiveProcessorCount)(group);
}

KILN_WRAP_IMPORT(BOOL, GetProcessAffinityMask, HANDLE process, DWORD_PTR *own, DWORD_PTR *group)
{
    if (!faults.cpus)
        return KILN_REAL(GetProcessAffinityMask)(process, own, group);
    *own = 0;
    *group = ~(DWORD_PTR)0;
    for (int i = 0; i < faults.cpus && 2 * i < GROUP_SIZE; i++)
        *own |= (DWORD_PTR)1 << 2 * i;
    return TRUE;
}

KILN_WRAP_IMPORT(BOOL, GlobalMemoryStatusEx, MEMORYSTATUSEX *memory)
{
    const BOOL ok = KILN_REAL(GlobalMemoryStatusEx)(memory);
    if (faults.memory)
        memory->ullTotalPhys = (DWORDLONG)faults.memory;
    return ok;
}
