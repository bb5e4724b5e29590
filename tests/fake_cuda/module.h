/* What the fake driver reads from a cubin or PTX. */
#ifndef FAKE_CUDA_MODULE_H
#define FAKE_CUDA_MODULE_H

#include "fake_cuda/objects.h"

enum { FAKE_SYMBOLS = 32, FAKE_SYMBOL_SIZE = sizeof(((fake_cuda_launch *)0)->symbol) };

struct CUfunc_st {
    char symbol[FAKE_SYMBOL_SIZE];
    int static_shared_size;
    int dynamic_shared_limit; /* 0: what is left of 48 KiB */
    size_t parameter_count;
    size_t offsets[FAKE_CUDA_ARGUMENTS];
    size_t sizes[FAKE_CUDA_ARGUMENTS];
};

typedef struct fake_variable {
    char symbol[FAKE_SYMBOL_SIZE];
    size_t size;
    char value[FAKE_CUDA_ARGUMENT_SIZE];
} fake_variable;

/* Kernels and variables past these limits, and larger variables, are left out. */
struct CUmod_st {
    bool is_ptx;
    int capability;
    int toolkit; /* PTX: the release that made it, such as 13000 */
    unsigned function_count;
    struct CUfunc_st functions[FAKE_SYMBOLS];
    unsigned variable_count;
    fake_variable variables[FAKE_SYMBOLS];
};

/* Like the driver, it trusts every offset. Of a fatbin it takes the first cubin. */
bool fake_read_image(const char *image, struct CUmod_st *module);

#endif
