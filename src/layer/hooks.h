/* The OpenCL calls that the layer serves. They reach the driver through kiln_cl. */
#ifndef KILN_LAYER_HOOKS_H
#define KILN_LAYER_HOOKS_H

#include <CL/cl_icd.h>

/* Call this once kiln_cl works. It may be called again. */
void kiln_layer_start(void);

/* Exported. A program that links the library tells the layer of the programs that it caches. */
void clkiln_private_leave_alone(cl_program program);

#endif
