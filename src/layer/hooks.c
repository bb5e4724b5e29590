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

cl_int kiln_give_answer(kiln_answer answer, size_t size, void *value, size_t *needed)
{
    if (answer.code != CL_SUCCESS)
        return answer.code;
    if (value && size < answer.value.size)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, answer.value.data, answer.value.size);
    if (needed)
        *needed = answer.value.size;
    return CL_SUCCESS;
}
