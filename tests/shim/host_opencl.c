/* Runs a kernel named `check` that Clang compiled for the host, one work-item after another, and
 * writes its records to standard output. The kernel can have no barrier. */
#include "kernels/launch.h"

#include <stdio.h>

enum { WIDTH = GROUPS * GROUP_WIDTH };

static int item;

__attribute__((overloadable)) size_t get_global_id(unsigned dimension)
{
    return (size_t)(dimension ? item / WIDTH : item % WIDTH);
}

__attribute__((overloadable)) size_t get_global_size(unsigned dimension)
{
    return dimension ? ITEMS / WIDTH : WIDTH;
}

__attribute__((overloadable)) size_t get_local_id(unsigned dimension)
{
    return get_global_id(dimension) % (dimension ? GROUP_HEIGHT : GROUP_WIDTH);
}

void check(test_record *out, const int *in, void *first, void *second);

int main(void)
{
    static test_record out[ITEMS * RECORDS_PER_ITEM];
    static _Alignas(LOCAL_SIZE) char local[2][LOCAL_SIZE];
    int in[ITEMS];
    for (item = 0; item < ITEMS; item++) {
        in[item] = item;
        check(out, in, local[0], local[1]);
    }
    return fwrite(out, sizeof out, 1, stdout) != 1;
}
