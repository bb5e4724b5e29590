#include "os/exit.h"

#include "os/clock.h"
#include "os/shared/exit_system.h"
#include "os/thread.h"

#include <stdatomic.h>

static kiln_exit_hook *hooks;
static atomic_int threads_in_drivers;
static atomic_bool is_exiting;

bool kiln_exit_count_in(void)
{
    atomic_fetch_add(&threads_in_drivers, 1);
    if (!atomic_load(&is_exiting))
        return true;
    kiln_exit_count_out();
    return false;
}

void kiln_exit_count_out(void)
{
    atomic_fetch_sub(&threads_in_drivers, 1);
}

void kiln_exit_prepare(void)
{
    kiln_mutex_lock(kiln_exit_mutex());
    for (; hooks; hooks = hooks->next)
        hooks->run(hooks->user);
    kiln_mutex_unlock(kiln_exit_mutex());
    atomic_store(&is_exiting, true);
    while (atomic_load(&threads_in_drivers))
        kiln_sleep(0.001);
}

void kiln_exit_forget_parent(bool is_in_driver)
{
    kiln_mutex_init(kiln_exit_mutex());
    hooks = NULL;
    atomic_store(&threads_in_drivers, is_in_driver);
}

bool kiln_is_exiting(void)
{
    return atomic_load(&is_exiting);
}

void kiln_exit_list_hook(kiln_exit_hook *hook)
{
    kiln_mutex_lock(kiln_exit_mutex());
    hook->next = hooks;
    hooks = hook;
    kiln_mutex_unlock(kiln_exit_mutex());
}

void kiln_exit_hook_remove(kiln_exit_hook *hook)
{
    kiln_mutex_lock(kiln_exit_mutex());
    for (kiln_exit_hook **link = &hooks; *link; link = &(*link)->next)
        if (*link == hook) {
            *link = hook->next;
            break;
        }
    kiln_mutex_unlock(kiln_exit_mutex());
}
