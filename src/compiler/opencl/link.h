/* Linking with an OpenCL driver. */
#ifndef KILN_OPENCL_LINK_H
#define KILN_OPENCL_LINK_H

#include "compiler/opencl/compile.h"

kiln_cl_step kiln_cl_link;

#endif
