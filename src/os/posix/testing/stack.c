#include "os/testing_stack.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

enum { ROOM = 4096 * 1024, PAINT = 0xA5 };

typedef struct errand {
    void (*run)(void *);
    void *argument;
    const unsigned char *top;
} errand;

static void *run_errand(void *opaque)
{
    errand *job = opaque;
    job->top = __builtin_frame_address(0);
    job->run(job->argument);
    return NULL;
}

size_t kiln_stack_taken_by(void (*run)(void *), void *argument)
{
    unsigned char *stack = mmap(NULL, ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (stack == MAP_FAILED)
        return 0;
    const unsigned char *lowest = memset(stack, PAINT, ROOM);
    errand job = {run, argument, stack};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstack(&attributes, stack, ROOM) == 0 &&
        pthread_create(&thread, &attributes, run_errand, &job) == 0)
        pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    while (lowest < job.top && *lowest == PAINT)
        lowest++;
    const size_t taken = (size_t)(job.top - lowest);
    munmap(stack, ROOM);
    return taken;
}
