#include "os/posix/system.h"

/* musl's exit() runs nothing before the handlers of atexit(), so those of posix/exit.c must do. */
void kiln_at_main_thread_exit(void (*run)(void *unused))
{
    (void)run;
}
