/* exit() runs the handlers of the executable's C runtime, kills all other threads, and only then
 * lets each DLL run its own, under the loader's lock. By then nothing can be waited for or started.
 * So the guard registers with the C runtimes that executables share, and not as a DLL's handler. An
 * executable with a private runtime ends without it. No driver's data is destroyed under a thread
 * even then, but the hooks do not run. */
#include "os/exit.h"

#include "os/shared/exit_system.h"
#include "os/windows/module.h"

static DWORD in_driver_slot = TLS_OUT_OF_INDEXES;

static bool are_other_threads_dead(void)
{
    /* It is documented, but has no import library. */
    BOOLEAN(WINAPI * ask)
    (void) = (BOOLEAN(WINAPI *)(void))kiln_loaded_function("ntdll.dll", "RtlDllShutdownInProgress");
    return ask && ask();
}

static void prepare_to_exit(void)
{
    /* A driver or a log callback may call exit(), with locks held that other threads wait for. */
    if (!TlsGetValue(in_driver_slot) && !are_other_threads_dead())
        kiln_exit_prepare();
}

/* A runtime that is unloaded would run its handlers too. */
static void register_with(const char *runtime, const char *name)
{
    int (*at_exit)(void (*)(void)) = (int (*)(void (*)(void)))kiln_loaded_function(runtime, name);
    if (!at_exit)
        return;
    kiln_keep_loaded(runtime);
    at_exit(prepare_to_exit);
}

static BOOL CALLBACK install_once(INIT_ONCE *once, void *argument, void **result)
{
    (void)once;
    (void)argument;
    (void)result;
    in_driver_slot = TlsAlloc();
    kiln_pin_module(kiln_own_module());
    register_with("ucrtbase.dll", "_crt_atexit");
    register_with("ucrtbased.dll", "_crt_atexit");
    register_with("msvcrt.dll", "atexit");
    return TRUE;
}

void kiln_exit_guard_install(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    InitOnceExecuteOnce(&once, install_once, NULL, NULL);
}

bool kiln_exit_guard_enter(void)
{
    if (!kiln_exit_count_in())
        return false;
    TlsSetValue(in_driver_slot, &in_driver_slot);
    return true;
}

void kiln_exit_guard_leave(void)
{
    TlsSetValue(in_driver_slot, NULL);
    kiln_exit_count_out();
}

void kiln_exit_hook_add(kiln_exit_hook *hook)
{
    kiln_exit_guard_install();
    kiln_exit_list_hook(hook);
}
