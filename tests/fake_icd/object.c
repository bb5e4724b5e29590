/* Reference counts and replies. The tally is relaxed, so that it orders nothing between threads
 * and hides no race from ThreadSanitizer. */
#include "fake_icd/fake.h"

static atomic_size_t live;

void *checked(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

void *object_new(size_t size, void *owner, void (*destroy)(void *self))
{
    object *made = checked(calloc(1, size));
    *made = (object){.dispatch = &dispatch, .references = 1, .owner = owner, .destroy = destroy};
    object_retain(owner);
    atomic_fetch_add_explicit(&live, 1, memory_order_relaxed);
    return made;
}

static bool is_counted(object *self)
{
    return self && atomic_load_explicit(&self->references, memory_order_relaxed) > 0;
}

cl_int object_retain(void *self)
{
    if (is_counted(self))
        atomic_fetch_add_explicit(&((object *)self)->references, 1, memory_order_relaxed);
    return CL_SUCCESS;
}

cl_int object_release(void *self)
{
    for (object *next = self; is_counted(next) && atomic_fetch_sub(&next->references, 1) == 1;) {
        object *dead = next;
        next = dead->owner;
        if (dead->destroy)
            dead->destroy(dead);
        free(dead);
        atomic_fetch_sub_explicit(&live, 1, memory_order_relaxed);
    }
    return CL_SUCCESS;
}

size_t live_objects(void)
{
    return atomic_load_explicit(&live, memory_order_relaxed);
}

void *created(void *made, cl_int code, cl_int *status)
{
    if (status)
        *status = code;
    return made;
}

cl_int answer(reply to, const void *value, size_t size)
{
    if (to.value && to.capacity < size)
        return CL_INVALID_VALUE;
    if (to.value)
        memcpy(to.value, value, size);
    if (to.size)
        *to.size = size;
    return CL_SUCCESS;
}

cl_int answer_text(reply to, const char *text)
{
    return text ? answer(to, text, strlen(text) + 1) : answer(to, "", 1);
}
