#include "os/testing_stack.h"

#include "os/windows/wide.h"

enum { ROOM = 1024 * 1024, PAINT = 0xA5 };

typedef struct errand {
    void (*run)(void *);
    void *argument;
    size_t taken;
} errand;

/* A thread cannot be given a stack, so it paints its own, below the caller's frame. */
__attribute__((noinline)) static void paint(uintptr_t *lowest)
{
    volatile unsigned char room[ROOM];
    for (size_t i = 0; i < ROOM; i++)
        room[i] = PAINT;
    *lowest = (uintptr_t)room;
}

static DWORD WINAPI run_errand(void *opaque)
{
    errand *job = opaque;
    uintptr_t lowest = 0;
    paint(&lowest);
    job->run(job->argument);
    job->taken = ROOM;
    for (const volatile unsigned char *at = (void *)lowest; job->taken && *at == PAINT; at++)
        job->taken--;
    return 0;
}

size_t kiln_stack_taken_by(void (*run)(void *), void *argument)
{
    errand job = {run, argument, 0};
    HANDLE thread = CreateThread(NULL, 2 * ROOM, run_errand, &job, 0, NULL);
    if (thread) {
        WaitForSingleObject(thread, INFINITE);
        CloseHandle(thread);
    }
    return job.taken;
}
