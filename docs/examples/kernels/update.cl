#include <clkiln/prelude.h>

CLKILN_INLINE real axpy(real a, real x, real y) { return real_mad(a, x, y); }

kernel void update(real a, global const real *x, global real *y)
{
    y[get_global_id(0)] = axpy(a, x[get_global_id(0)], y[get_global_id(0)]);
}
