#include "os/exit.h"

#include "os/posix/system.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t hook_mutex = PTHREAD_MUTEX_INITIALIZER;
static kiln_exit_hook *hooks;
static atomic_int threads_in_drivers;
static atomic_bool is_exiting;
static _Thread_local bool is_in_driver;

static void prepare_to_exit(void)
{
    /* A driver or a log callback may call exit(), with locks held that other threads wait for. */
    if (is_in_driver)
        return;
    pthread_mutex_lock(&hook_mutex);
    for (; hooks; hooks = hooks->next)
        hooks->run(hooks->user);
    pthread_mutex_unlock(&hook_mutex);
    atomic_store(&is_exiting, true);
    while (atomic_load(&threads_in_drivers))
        usleep(1000);
}

static void prepare_to_exit_main_thread(void *unused)
{
    (void)unused;
    prepare_to_exit();
}

static void forget_parent(void)
{
    hook_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    hooks = NULL;
    atomic_store(&threads_in_drivers, is_in_driver);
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
    atomic_fetch_add(&threads_in_drivers, 1);
    is_in_driver = !atomic_load(&is_exiting);
    if (!is_in_driver)
        atomic_fetch_sub(&threads_in_drivers, 1);
    return is_in_driver;
}

void kiln_exit_guard_leave(void)
{
    /* For an exit() on another thread, this gets ahead of what the compiler has registered. */
    enum { MOST_REGISTRATIONS = 64 };
    static atomic_int registrations;
    if (atomic_load(&registrations) < MOST_REGISTRATIONS && !atomic_load(&is_exiting)) {
        atomic_fetch_add(&registrations, 1);
        atexit(prepare_to_exit);
    }
    is_in_driver = false;
    atomic_fetch_sub(&threads_in_drivers, 1);
}

bool kiln_is_exiting(void)
{
    return atomic_load(&is_exiting);
}

void kiln_exit_hook_add(kiln_exit_hook *hook)
{
    kiln_exit_guard_install();
    pthread_mutex_lock(&hook_mutex);
    hook->next = hooks;
    hooks = hook;
    pthread_mutex_unlock(&hook_mutex);
}

void kiln_exit_hook_remove(kiln_exit_hook *hook)
{
    pthread_mutex_lock(&hook_mutex);
    for (kiln_exit_hook **link = &hooks; *link; link = &(*link)->next)
        if (*link == hook) {
            *link = hook->next;
            break;
        }
    pthread_mutex_unlock(&hook_mutex);
}
