/* What the parts of clkiln/run.h on the CUDA driver share. */
#ifndef KILN_RUN_CUDA_CALLS_H
#define KILN_RUN_CUDA_CALLS_H

#include "api/run/runner.h"
#include "runtime/cuda/driver.h"

static inline bool leave(const clkiln_queue *queue, bool result)
{
    kiln_cuda_leave(queue->cuda);
    return result;
}

/* Makes one call in the queue's context. */
#define CALL(queue, error, ...)                                                                    \
    (kiln_cuda_enter((queue)->cuda, (queue)->target.context, (error)) &&                           \
     leave((queue), KILN_CUDA_CALL((queue)->cuda, (error), __VA_ARGS__)))

static inline kiln_cuda_address address_of(const void *native)
{
    return (uintptr_t)native;
}

extern const kiln_kernel_runner kiln_cuda_kernels;
extern const kiln_memory_runner kiln_cuda_memory;

#endif
