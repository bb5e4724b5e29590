#include "layer/hooks.h"

#include "compiler/opencl/opencl.h"

static cl_int CL_API_CALL build_program(cl_program program, cl_uint count,
                                        const cl_device_id *devices, const char *options,
                                        void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    return kiln_cl->clBuildProgram(program, count, devices, options, notify, user);
}

void kiln_layer_start(void)
{
}

void kiln_layer_fill(cl_icd_dispatch *table)
{
    table->clBuildProgram = build_program;
}

void clkiln_private_leave_alone(cl_program program)
{
    (void)program;
}
