/* Somebody else's layer. It adds OPTION to the options of each build. */
#include <CL/cl_icd.h>
#include <stdio.h>
#include <string.h>

cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size);
cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                   const cl_icd_dispatch **own_table);
cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                                 const cl_icd_dispatch **own_table, const cl_ulong *properties);
cl_int clDeinitLayer(void);

static cl_icd_dispatch next;

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *user)
{
    char longer[4096];
    snprintf(longer, sizeof longer, "%s " OPTION, options ? options : "");
    return next.clBuildProgram(program, count, devices, longer, notify, user);
}

cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size)
{
    enum { LAYER_API_VERSION = 0x4240 };
    const cl_uint version = 100;
    if (name != LAYER_API_VERSION || room < sizeof version)
        return CL_INVALID_VALUE;
    memcpy(value, &version, sizeof version);
    if (size)
        *size = sizeof version;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                   const cl_icd_dispatch **own_table)
{
    static const cl_icd_dispatch table = {.clBuildProgram = build};
    (void)count;
    next.clBuildProgram = target->clBuildProgram;
    *own_count = sizeof table / sizeof(void *);
    *own_table = &table;
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint count, const cl_icd_dispatch *target, cl_uint *own_count,
                                 const cl_icd_dispatch **own_table, const cl_ulong *properties)
{
    (void)properties;
    return clInitLayer(count, target, own_count, own_table);
}

cl_int clDeinitLayer(void)
{
    return CL_SUCCESS;
}
