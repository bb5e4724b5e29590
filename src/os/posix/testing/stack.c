#include "os/testing_stack.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum { ROOM = 4096 * 1024, PAINT = 0xA5 };

typedef struct errand {
    void (*run)(void *);
    void *argument;
    const unsigned char *bottom;
    size_t taken;
} errand;

/* It counts before the thread ends, when an old glibc would discard the pages. */
static void *run_errand(void *opaque)
{
    errand *job = opaque;
    const unsigned char *top = __builtin_frame_address(0);
    job->run(job->argument);
    const unsigned char *lowest = job->bottom;
    while (lowest < top && *lowest == PAINT)
        lowest++;
    job->taken = (size_t)(top - lowest);
    return NULL;
}

size_t kiln_stack_taken_by(void (*run)(void *), void *argument)
{
    unsigned char *stack = mmap(NULL, ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (stack == MAP_FAILED)
        return 0;
    errand job = {run, argument, memset(stack, PAINT, ROOM), 0};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstack(&attributes, stack, ROOM) == 0 &&
        pthread_create(&thread, &attributes, run_errand, &job) == 0)
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    munmap(stack, ROOM);
    return job.taken;
}
