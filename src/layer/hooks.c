#include "layer/hooks.h"

#include "layer/calls.h"
#include "os/process.h"
#include "pipeline/handle.h"

#include <string.h>

static kiln_mutex lock; /* guards the two below */
static clkiln *handle;
static long handle_process;

static clkiln *open_handle(void)
{
    clkiln_error error;
    clkiln *kiln = clkiln_open(NULL, &error);
    if (!kiln)
        fprintf(stderr, "clkiln: %s; leaving every build to the driver\n", error.message);
    /* Whoever asks for warming wants its one worker, even under a launcher. */
    else if (kiln->environment.warm && !kiln->environment.jobs)
        kiln->pool.is_enabled = true;
    return kiln;
}

/* It is never closed, as the application may use OpenCL until the process ends. */
clkiln *kiln_layer_handle(void)
{
    kiln_mutex_lock(&lock);
    if (handle_process != kiln_process_id()) {
        handle_process = kiln_process_id();
        handle = open_handle();
    }
    clkiln *kiln = handle;
    kiln_mutex_unlock(&lock);
    return kiln;
}

void kiln_layer_start(void)
{
    static atomic_bool has_started;
    if (atomic_exchange(&has_started, true))
        return;
    kiln_mutex_init(&lock);
    kiln_programs_init();
    /* The handle has to see the environment as the drivers do when they start. */
    kiln_layer_handle();
}

/* The program is new, so its one reference is that of its maker. */
void clkiln_private_leave_alone(cl_program program)
{
    const kiln_hold hold = kiln_hold_program(program);
    kiln_let_go(hold);
    kiln_let_go(hold);
}

/* Only some drivers tell the size then, or call the context's callback. So this one is given no
 * room either, and does as it does. It may write before it checks, and its answer may be longer
 * than ours, so it never gets the application's buffer. */
static cl_int refuse_for_room(kiln_query query, size_t whole)
{
    kiln_arena arena = {0};
    size_t told = SIZE_MAX;
    const kiln_bytes own = query.about.program || query.about.kernel
                               ? kiln_cl_bytes(&arena, query.about, query.name, NULL)
                               : (kiln_bytes){0};
    if (own.size)
        kiln_cl_ask(query.about, query.name, 0, (char *)own.data, &told);
    if (query.size && told != SIZE_MAX)
        *query.size = whole;
    kiln_arena_free(&arena);
    return CL_INVALID_VALUE;
}

cl_int kiln_give_answer(kiln_query query, kiln_answer answer)
{
    if (answer.code != CL_SUCCESS)
        return answer.code;
    if (query.value && query.room < answer.value.size)
        return refuse_for_room(query, answer.value.size);
    if (query.value && answer.value.data)
        memcpy(query.value, answer.value.data, answer.value.size);
    if (query.size)
        *query.size = answer.value.size;
    return CL_SUCCESS;
}
