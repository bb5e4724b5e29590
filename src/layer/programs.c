#include "layer/programs.h"

#include <stdlib.h>

enum { BUCKETS = 1024 };

/* No driver is called under this lock, as it could call the application back. */
static kiln_mutex lock;
static kiln_program_entry *buckets[BUCKETS];
static atomic_bool has_loaded;

void kiln_programs_init(void)
{
    kiln_mutex_init(&lock);
}

/* Where the table points to that program's entry, or would. */
static kiln_program_entry **link_to(cl_program handle)
{
    const size_t hash = kiln_hash_index((kiln_bytes){(const char *)&handle, sizeof handle});
    kiln_program_entry **link = &buckets[hash % BUCKETS];
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

void kiln_track(cl_program program, kiln_bytes source)
{
    kiln_tracked *tracked = calloc(1, sizeof *tracked);
    /* With a reference of our own, the driver cannot give this handle to another program. */
    if (!tracked || kiln_cl->clRetainProgram(program) != CL_SUCCESS) {
        free((void *)source.data);
        free(tracked);
        return;
    }
    tracked->entry = (kiln_program_entry){program, tracked, 1, NULL};
    tracked->source = source;
    kiln_mutex_lock(&lock);
    *link_to(program) = &tracked->entry;
    kiln_mutex_unlock(&lock);
}

/* The caller has the lock. */
static kiln_hold add_references(kiln_hold hold, size_t count)
{
    if (hold.tracked)
        hold.tracked->entry.references += count;
    if (hold.loaded)
        hold.loaded->entry.references += count;
    return hold;
}

static kiln_hold hold_handle(cl_program handle, bool is_loaded)
{
    kiln_hold hold = {0};
    kiln_mutex_lock(&lock);
    kiln_program_entry *entry = *link_to(handle);
    if (entry && is_loaded == (entry != &entry->tracked->entry))
        hold =
            (kiln_hold){entry->tracked, is_loaded ? (kiln_loaded *)entry : entry->tracked->loaded};
    add_references(hold, 1);
    kiln_mutex_unlock(&lock);
    return hold;
}

kiln_hold kiln_hold_program(cl_program program)
{
    return hold_handle(program, false);
}

kiln_hold kiln_hold_kernel(cl_kernel kernel)
{
    cl_program program = NULL;
    if (!kernel || !atomic_load(&has_loaded) ||
        kiln_cl->clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL) !=
            CL_SUCCESS)
        return (kiln_hold){0};
    return hold_handle(program, true);
}

void kiln_hold_again(kiln_hold hold, size_t count)
{
    kiln_mutex_lock(&lock);
    add_references(hold, count);
    kiln_mutex_unlock(&lock);
}

/* Returns whether that was the last reference. The entry is then out of the table. */
static bool drop_reference(kiln_program_entry *entry)
{
    kiln_mutex_lock(&lock);
    const bool is_last = --entry->references == 0;
    if (is_last)
        *link_to(entry->handle) = entry->next;
    kiln_mutex_unlock(&lock);
    return is_last;
}

void kiln_loaded_free(kiln_loaded *loaded)
{
    if (loaded->entry.handle)
        kiln_cl->clReleaseProgram(loaded->entry.handle);
    kiln_arena_free(&loaded->arena);
    free(loaded);
}

static void let_go_of_loaded(kiln_loaded *loaded)
{
    if (loaded && drop_reference(&loaded->entry))
        kiln_loaded_free(loaded);
}

void kiln_let_go(kiln_hold hold)
{
    kiln_tracked *tracked = hold.tracked;
    let_go_of_loaded(hold.loaded);
    if (!tracked || !drop_reference(&tracked->entry))
        return;
    let_go_of_loaded(tracked->loaded);
    kiln_cl->clReleaseProgram(tracked->entry.handle);
    for (kiln_fetch *fetch = tracked->fetches, *next = NULL; fetch; fetch = next) {
        next = fetch->next;
        free(fetch);
    }
    free((void *)tracked->source.data);
    free(tracked);
}

cl_program kiln_built_handle(kiln_hold hold, cl_program program)
{
    return hold.loaded ? hold.loaded->entry.handle : program;
}

size_t kiln_place_of_device(const kiln_loaded *loaded, cl_device_id device)
{
    for (size_t i = 0; i < loaded->devices.count; i++)
        if (loaded->devices.items[i] == device)
            return i;
    return 0;
}

bool kiln_may_have_kernels(kiln_hold hold)
{
    kiln_mutex_lock(&lock);
    /* One reference is its program's, and one is this hold. */
    const bool is_held = hold.loaded && hold.loaded->entry.references > 2;
    kiln_mutex_unlock(&lock);
    return is_held;
}

void kiln_set_loaded(kiln_tracked *tracked, kiln_loaded *loaded)
{
    kiln_mutex_lock(&lock);
    kiln_loaded *earlier = tracked->loaded;
    tracked->loaded = loaded;
    if (loaded) {
        loaded->entry = (kiln_program_entry){loaded->entry.handle, tracked, 1, NULL};
        *link_to(loaded->entry.handle) = &loaded->entry;
        atomic_store(&has_loaded, true);
    }
    kiln_mutex_unlock(&lock);
    let_go_of_loaded(earlier);
}

void kiln_add_fetch(kiln_tracked *tracked, kiln_fetch *fetch)
{
    if (!fetch)
        return;
    kiln_mutex_lock(&lock);
    fetch->next = tracked->fetches;
    tracked->fetches = fetch;
    kiln_mutex_unlock(&lock);
}

kiln_fetch *kiln_take_fetches(kiln_tracked *tracked)
{
    kiln_mutex_lock(&lock);
    kiln_fetch *all = tracked->fetches;
    tracked->fetches = NULL;
    kiln_mutex_unlock(&lock);
    return all;
}
