/* What OpenCL still promises with fast math. */
#include "record.h"

#ifndef __FAST_RELAXED_MATH__
#error this is for the math mode fast
#endif

#define ROUGH(value) NEAR(1 + (value) / 1024)

kernel void check(PARAMETERS, local int *first, local long *second)
{
    BEGIN;
    float x = (item - 15.5f) / 8;
    int n = item % 5 - 1;
    ROUGH(pow(x, 2.0f));
    ROUGH(pow(x, (float)n));
    ROUGH(pown(x, n));
    ROUGH(pow((float2)(1, x), (float2)(3)).y);
    ROUGH(pow(fabs(x), 0.3f));
    ROUGH(pown(x - x, item % 3 + 1));
}
