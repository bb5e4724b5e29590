/* The compiler inside an OpenCL driver. */
#include "compiler/opencl/link.h"

const kiln_compiler kiln_opencl_compiler = {.makes_programs = true,
                                            .set_up = kiln_cl_set_up,
                                            .compile = kiln_cl_compile,
                                            .link = kiln_cl_link,
                                            .probe = kiln_cl_probe};
