/* exit() destroys a compiler's static data under any thread that is still using it. So the
 * library's threads mark the time that they spend in a driver, and exit() waits for that to end.
 * This is the library's only global state. Thread-safe. */
#ifndef KILN_EXIT_H
#define KILN_EXIT_H

#include <stdbool.h>

/* Call this on the application's thread, before starting a thread that will call a driver. */
void kiln_exit_guard_install(void);
/* Returns false once the process is exiting; then no driver may be called. Otherwise it must be
 * followed by kiln_exit_guard_leave(). */
bool kiln_exit_guard_enter(void);
void kiln_exit_guard_leave(void);
bool kiln_is_exiting(void);

/* Work that has to be done even if the application exits without closing its handle. */
typedef struct kiln_exit_hook {
    void (*run)(void *user);
    void *user;
    struct kiln_exit_hook *next;
} kiln_exit_hook;

void kiln_exit_hook_add(kiln_exit_hook *hook);
/* `hook` need not have been added. If it is running, this waits for it. */
void kiln_exit_hook_remove(kiln_exit_hook *hook);

#endif
