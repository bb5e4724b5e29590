#pragma once

#include <clkiln/prelude.h>

/* Adds to `sum` the pull of a unit mass at `other` on a body at `self`. */
CLKILN_INLINE void add_pull(real *sum, const real *self, local const real *other)
{
    real distance2 = SOFTENING * SOFTENING;
    for (int k = 0; k < 3; k++)
        distance2 = real_mad(other[k] - self[k], other[k] - self[k], distance2);
    const real strength = rsqrt(distance2) / distance2;
    for (int k = 0; k < 3; k++)
        sum[k] = real_mad(other[k] - self[k], strength, sum[k]);
}
