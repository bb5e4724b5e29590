#include "layer/forward.h"

#include "layer/patch.h"

#include <stdatomic.h>

static const kiln_table *_Atomic other_loader;

void kiln_forward_others_to(const kiln_table *loader)
{
    other_loader = loader;
}

/* Returns NULL only for a NULL object. */
static const kiln_table *table_for(const void *object, size_t entry)
{
    const kiln_table *own = object ? kiln_table_of(object) : NULL;
    const kiln_table *unpatched = kiln_unpatched(own, entry);
    const kiln_table *loader = other_loader;
    return unpatched ? unpatched : loader ? loader : own;
}

typedef void CL_CALLBACK program_fn(cl_program, void *);
typedef void CL_CALLBACK context_fn(const char *, const void *, size_t, void *);

/* The result's type, the name, the result for a NULL object, and the parameters. */
#define QUERY(X, name, failure, type)                                                              \
    X(cl_int, name, failure, 5, type, cl_uint, size_t, void *, size_t *)
#define CALLS(X)                                                                                   \
    QUERY(X, clGetPlatformInfo, CL_INVALID_PLATFORM, cl_platform_id)                               \
    X(void *, clGetExtensionFunctionAddressForPlatform, NULL, 2, cl_platform_id, const char *)     \
    X(cl_int, clGetDeviceIDs, CL_INVALID_PLATFORM, 5, cl_platform_id, cl_device_type, cl_uint,     \
      cl_device_id *, cl_uint *)                                                                   \
    QUERY(X, clGetDeviceInfo, CL_INVALID_DEVICE, cl_device_id)                                     \
    X(cl_int, clRetainDevice, CL_INVALID_DEVICE, 1, cl_device_id)                                  \
    X(cl_int, clReleaseDevice, CL_INVALID_DEVICE, 1, cl_device_id)                                 \
    QUERY(X, clGetContextInfo, CL_INVALID_CONTEXT, cl_context)                                     \
    X(cl_int, clRetainContext, CL_INVALID_CONTEXT, 1, cl_context)                                  \
    X(cl_int, clReleaseContext, CL_INVALID_CONTEXT, 1, cl_context)                                 \
    X(cl_program, clCreateProgramWithSource, NULL, 5, cl_context, cl_uint, const char **,          \
      const size_t *, cl_int *)                                                                    \
    X(cl_program, clCreateProgramWithBinary, NULL, 7, cl_context, cl_uint, const cl_device_id *,   \
      const size_t *, const unsigned char **, cl_int *, cl_int *)                                  \
    X(cl_int, clBuildProgram, CL_INVALID_PROGRAM, 6, cl_program, cl_uint, const cl_device_id *,    \
      const char *, program_fn *, void *)                                                          \
    X(cl_int, clCompileProgram, CL_INVALID_PROGRAM, 9, cl_program, cl_uint, const cl_device_id *,  \
      const char *, cl_uint, const cl_program *, const char **, program_fn *, void *)              \
    X(cl_program, clLinkProgram, NULL, 9, cl_context, cl_uint, const cl_device_id *, const char *, \
      cl_uint, const cl_program *, program_fn *, void *, cl_int *)                                 \
    QUERY(X, clGetProgramInfo, CL_INVALID_PROGRAM, cl_program)                                     \
    X(cl_int, clGetProgramBuildInfo, CL_INVALID_PROGRAM, 6, cl_program, cl_device_id, cl_uint,     \
      size_t, void *, size_t *)                                                                    \
    X(cl_int, clRetainProgram, CL_INVALID_PROGRAM, 1, cl_program)                                  \
    X(cl_int, clReleaseProgram, CL_INVALID_PROGRAM, 1, cl_program)                                 \
    X(cl_kernel, clCreateKernel, NULL, 3, cl_program, const char *, cl_int *)                      \
    X(cl_int, clCreateKernelsInProgram, CL_INVALID_PROGRAM, 4, cl_program, cl_uint, cl_kernel *,   \
      cl_uint *)                                                                                   \
    X(cl_kernel, clCloneKernel, NULL, 2, cl_kernel, cl_int *)                                      \
    QUERY(X, clGetKernelInfo, CL_INVALID_KERNEL, cl_kernel)                                        \
    X(cl_int, clGetKernelArgInfo, CL_INVALID_KERNEL, 6, cl_kernel, cl_uint, cl_uint, size_t,       \
      void *, size_t *)                                                                            \
    X(cl_int, clGetKernelWorkGroupInfo, CL_INVALID_KERNEL, 6, cl_kernel, cl_device_id, cl_uint,    \
      size_t, void *, size_t *)                                                                    \
    X(cl_int, clRetainKernel, CL_INVALID_KERNEL, 1, cl_kernel)                                     \
    X(cl_int, clReleaseKernel, CL_INVALID_KERNEL, 1, cl_kernel)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
/* The first parameter is `object`, and the others are named by their place from the end. */
#define REST_1(unused)
#define REST_2(type, unused) , type p2
#define REST_3(type, ...) , type p3 REST_2(__VA_ARGS__)
#define REST_4(type, ...) , type p4 REST_3(__VA_ARGS__)
#define REST_5(type, ...) , type p5 REST_4(__VA_ARGS__)
#define REST_6(type, ...) , type p6 REST_5(__VA_ARGS__)
#define REST_7(type, ...) , type p7 REST_6(__VA_ARGS__)
#define REST_8(type, ...) , type p8 REST_7(__VA_ARGS__)
#define REST_9(type, ...) , type p9 REST_8(__VA_ARGS__)
#define PARAMETERS(count, type, ...) type object REST_##count(__VA_ARGS__)
#define PASS_1
#define PASS_2 , p2
#define PASS_3 , p3 PASS_2
#define PASS_4 , p4 PASS_3
#define PASS_5 , p5 PASS_4
#define PASS_6 , p6 PASS_5
#define PASS_7 , p7 PASS_6
#define PASS_8 , p8 PASS_7
#define PASS_9 , p9 PASS_8

#define DEFINE(result, name, failure, count, ...)                                                  \
    static result CL_API_CALL forward_##name(PARAMETERS(count, __VA_ARGS__, ~))                    \
    {                                                                                              \
        const kiln_table *table = table_for(object, KILN_ENTRY(name));                             \
        return table ? table->calls.name(object PASS_##count) : (failure);                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
CALLS(DEFINE)

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices, context_fn *notify,
                                             void *user, cl_int *code)
{
    return table_for(devices[0], KILN_ENTRY(clCreateContext))
        ->calls.clCreateContext(properties, count, devices, notify, user, code);
}

/* The patched platforms, and then the rest of the other loader's. */
static cl_int CL_API_CALL list_platforms(cl_uint room, cl_platform_id *ids, cl_uint *count)
{
    enum { MOST_OTHERS = 64 };
    cl_platform_id others[MOST_OTHERS + 1] = {0};
    const kiln_table *loader = other_loader;
    if (loader)
        loader->calls.clGetPlatformIDs(MOST_OTHERS, others, NULL);
    cl_uint found = 0;
    for (cl_platform_id id = NULL; (id = kiln_patched_platform(found)); found++)
        if (found < room)
            ids[found] = id;
    for (cl_platform_id *id = others; *id; id++)
        if (!kiln_unpatched(kiln_table_of(*id), 0) && found++ < room)
            ids[found - 1] = *id;
    if (count)
        *count = found;
    return CL_SUCCESS;
}

void kiln_fill_forwarding(cl_icd_dispatch *table)
{
#define FILL(result, name, ...) table->name = forward_##name;
    CALLS(FILL)
    table->clCreateContext = create_context;
    table->clGetPlatformIDs = list_platforms;
}
