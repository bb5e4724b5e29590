#include "os/testing_faults.h"

#include "os/testing.h"

kiln_fault_plan faults;
kiln_call_counts calls;

void kiln_count_call(void)
{
    if (++calls.all == faults.kill_at_call)
        kiln_end_abruptly(KILN_STATUS_KILLED);
}

size_t kiln_bytes_before_kill(size_t size)
{
    return calls.all + 1 == faults.kill_at_call && size ? faults.kill_at_byte % size : 0;
}

bool kiln_rename_lies(void)
{
    return faults.renames_lie && calls.renames++ % 2 == 0;
}
