/* What the parts of the fake driver share. */
#ifndef FAKE_CUDA_OBJECTS_H
#define FAKE_CUDA_OBJECTS_H

#include "fake_cuda/fake_cuda.h"
#include "os/attributes.h"

struct CUctx_st {
    int gpu;
    int users;
};

typedef enum fake_kind { FAKE_MODULE, FAKE_STREAM, FAKE_DEVICE, FAKE_PINNED } fake_kind;

typedef struct fake_object {
    struct fake_object *next;
    fake_kind kind;
    clkiln_cuda_context context;
    char *memory;
    size_t size;
} fake_object;

/* Zeroed memory that belongs to the current context. */
void *fake_new(fake_kind kind, size_t size);
/* The object whose memory holds `size` bytes at `address`, or NULL. */
const fake_object *fake_find(fake_kind kind, const void *address, size_t size);
bool fake_delete(fake_kind kind, const void *memory);

clkiln_cuda_context fake_current(void);

/* Why `call` must fail, or 0. */
int fake_refusal(const char *call, bool needs_context);

/* One call at a time. The lock is released when the function returns. */
int fake_lock(void);
void fake_unlock(const int *held);

#define FAKE_BEGIN(needs_context)                                                                  \
    KILN_AT_SCOPE_END(fake_unlock) const int held = fake_lock();                                   \
    const int refusal = fake_refusal(__func__, needs_context);                                     \
    if (refusal)                                                                                   \
    return refusal

bool fake_is_stream(kiln_cuda_stream stream);

#endif
