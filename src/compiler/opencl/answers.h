/* A program that is made from a binary may answer some queries unlike the one that was built from
 * source: argument info, attributes and work-group multiples can be lost, and kernels can come in
 * another order. So the entry of a verbatim build keeps the answers that the source gave. */
#ifndef KILN_ANSWERS_H
#define KILN_ANSWERS_H

#include "base/map.h"
#include "compiler/opencl/opencl.h"

typedef struct kiln_answer {
    cl_int code;
    kiln_bytes value;
} kiln_answer;

typedef struct kiln_kernel_answers {
    size_t position; /* in the result of clCreateKernelsInProgram() */
    kiln_bytes encoded;
} kiln_kernel_answers;

typedef struct kiln_answers {
    kiln_bytes of_program;
    kiln_map of_kernels; /* a kiln_kernel_answers for each name */
} kiln_answers;

/* Argument info is left out if the source gave none, or if the driver's binaries keep it. PoCL's
 * do, and it gives that info for NULL options but not for empty ones, which share an entry. */
bool kiln_cl_record_answers(const kiln_device *device, cl_program program, size_t kernel_count,
                            kiln_arena *arena, kiln_bytes *encoded, clkiln_error *error);

/* The result points into `encoded`. */
kiln_answers kiln_read_answers(kiln_bytes encoded, kiln_arena *arena);
/* Searches those of the program or of a kernel. `argument` is 0 unless the query is about one. */
bool kiln_find_answer(kiln_bytes encoded, cl_uint query, cl_uint argument, kiln_answer *answer);

#endif
