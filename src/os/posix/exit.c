#include "os/exit.h"

#include "os/posix/system.h"
#include "os/shared/exit_system.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static _Thread_local bool is_in_driver;

static void prepare_to_exit(void)
{
    /* A driver or a log callback may call exit(), with locks held that other threads wait for. */
    if (!is_in_driver)
        kiln_exit_prepare();
}

static void prepare_to_exit_main_thread(void *unused)
{
    (void)unused;
    prepare_to_exit();
}

static void forget_parent(void)
{
    kiln_exit_forget_parent(is_in_driver);
}

static void install_once(void)
{
    pthread_atfork(NULL, NULL, forget_parent);
    atexit(prepare_to_exit);
}

/* Exit handlers run latest first, and a compiler registers more of its own as it goes. The exiting
 * thread's thread-local destructors run before any of them. */
void kiln_exit_guard_install(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool is_installed;
    pthread_once(&once, install_once);
    if (!is_installed)
        kiln_at_main_thread_exit(prepare_to_exit_main_thread);
    is_installed = true;
}

bool kiln_exit_guard_enter(void)
{
    is_in_driver = kiln_exit_count_in();
    return is_in_driver;
}

void kiln_exit_guard_leave(void)
{
    /* For an exit() on another thread, this gets ahead of what the compiler has registered. */
    enum { MOST_REGISTRATIONS = 64 };
    static atomic_int registrations;
    if (atomic_load(&registrations) < MOST_REGISTRATIONS && !kiln_is_exiting()) {
        atomic_fetch_add(&registrations, 1);
        atexit(prepare_to_exit);
    }
    is_in_driver = false;
    kiln_exit_count_out();
}

void kiln_exit_hook_add(kiln_exit_hook *hook)
{
    kiln_exit_guard_install();
    kiln_exit_list_hook(hook);
}
