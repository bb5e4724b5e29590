#include <clkiln/prelude.h>

namespace arrays {

/* Reverses and doubles `values` by way of dynamic shared memory, in one block. */
template <typename T> __global__ void reverse(T *values, int count)
{
    extern __shared__ T copy[];
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        copy[i] = values[i];
    CLKILN_BARRIER();
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        values[i] = real_scale(copy[count - 1 - i], 2);
}

} // namespace arrays
