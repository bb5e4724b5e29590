/* The translator knows no types, and not which branches of #if count. The compiler does. So a few
 * constructs are left as they are at first, and rewritten once a failed compile has shown the need.
 * Whatever compiles at the first try is free of their cost. */
#ifndef KILN_OPENCL_LESSONS_H
#define KILN_OPENCL_LESSONS_H

#include "base/map.h"

typedef enum kiln_cl_need {
    KILN_CL_VECTOR_CHOICES = 1 << 0,
    KILN_CL_VOLATILE_COPIES = 1 << 1,
    KILN_CL_LOCAL_TYPEDEFS = 1 << 2,
    KILN_CL_WRITABLE_ARGUMENTS = 1 << 3,
    KILN_CL_INTEGER_ENUMS = 1 << 4,
    KILN_CL_HALF_CHOICES = 1 << 5,
    KILN_CL_CHOICES_IN_IF = 1 << 6,
    KILN_CL_NO_CUDA_MACROS = 1 << 7,
    KILN_CL_NO_CPP_WORDS = 1 << 8,
    KILN_CL_INNER_TAGS = 1 << 9,
    KILN_CL_NO_LAMBDAS = 1 << 10
} kiln_cl_need;

/* It starts as all zeros. The keys of the maps are all that counts. */
typedef struct kiln_cl_lessons {
    unsigned needs;
    kiln_map vector_choices;    /* the number of each ?: that had a vector as its condition */
    kiln_map mixed_choices;     /* of those, the ones that had a scalar too */
    kiln_map taken_names;       /* of kernels, which CUDA declares itself */
    kiln_map absent_parameters; /* the number of each local one that an #if has taken away */
} kiln_cl_lessons;

/* Reads the log of a failed compile. True if that taught something new, so that it is worth
 * translating again. What is learned lives in the arena. */
bool kiln_cl_learn(kiln_arena *arena, kiln_cl_lessons *lessons, const char *log);

#endif
