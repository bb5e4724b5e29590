/* The only file that names a function of the OpenCL loader. */
#include "compiler/opencl/opencl.h"

#define ENTRY(name) .name = (name),

static const cl_icd_dispatch loader = {KILN_OPENCL_CALLS(ENTRY)};

const cl_icd_dispatch *const kiln_cl = &loader;
const kiln_strings *const kiln_cl_lower_layers = NULL;
