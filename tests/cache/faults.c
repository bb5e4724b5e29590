#include "cache/faults.h"

#include "cache/lock.h"

static atomic_uint skipped_seconds;

void skip_seconds(unsigned seconds)
{
    skipped_seconds += seconds;
}

void reset_faults(void)
{
    faults = (kiln_fault_plan){0};
    kiln_obey_access(false);
    calls = (kiln_call_counts){0};
    skipped_seconds = 0;
}

KILN_WRAP(double, kiln_now, void)
{
    return __real_kiln_now() + skipped_seconds;
}

KILN_WRAP(double, kiln_lock_delay, const kiln_lock *lock)
{
    calls.waits++;
    return __real_kiln_lock_delay(lock);
}

KILN_WRAP(bool, kiln_stat_member, const kiln_directory *directory, const char *name,
          kiln_file_status *status)
{
    kiln_count_call();
    return __real_kiln_stat_member(directory, name, status);
}
