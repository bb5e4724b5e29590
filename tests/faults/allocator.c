#include "faults/allocator.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_size_t requests, doomed, failures;
static atomic_bool is_for_good;
static atomic_long live;

void fail_allocation(size_t nth, bool for_good)
{
    doomed = 0;
    requests = 0;
    is_for_good = for_good;
    doomed = nth;
}

size_t failed_allocations(void)
{
    return failures;
}

long live_allocations(void)
{
    return live;
}

static bool fails(void)
{
    const size_t number = ++requests;
    if (!doomed || number < doomed || (number > doomed && !is_for_good))
        return false;
    failures++;
    errno = ENOMEM;
    return true;
}

static void *counted(void *memory)
{
    live += memory != NULL;
    return memory;
}

#define WRAP(type, name, parameters)                                                               \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters

WRAP(void *, malloc, (size_t size))
{
    return fails() ? NULL : counted(__real_malloc(size));
}

WRAP(void *, calloc, (size_t count, size_t size))
{
    return fails() ? NULL : counted(__real_calloc(count, size));
}

WRAP(void *, realloc, (void *old, size_t size))
{
    return fails() ? NULL : old ? __real_realloc(old, size) : counted(__real_realloc(old, size));
}

WRAP(char *, strdup, (const char *text))
{
    return fails() ? NULL : counted(__real_strdup(text));
}

WRAP(void, free, (void *memory))
{
    live -= memory != NULL;
    __real_free(memory);
}

/* These allocate within the C library. */

WRAP(DIR *, fdopendir, (int file))
{
    return fails() ? NULL : __real_fdopendir(file);
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument))
{
    return fails() ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}
