/* The extension functions that look into a built program. An application calls these through
 * pointers from the driver, so it gets the layer's instead. */
#include "layer/calls.h"

#include <string.h>

/* Holds the program, and sets `*function` to its driver's function of that name, or to NULL. */
static kiln_hold find(cl_program program, const char *name, void *function)
{
    kiln_arena arena = {0};
    cl_int code = CL_SUCCESS;
    const kiln_bytes devices =
        kiln_cl_bytes(&arena, (kiln_cl_subject){.program = program}, CL_PROGRAM_DEVICES, &code);
    cl_platform_id platform = NULL;
    if (devices.size)
        kiln_cl_device_value(*(const cl_device_id *)devices.data, CL_DEVICE_PLATFORM,
                             sizeof platform, &platform, &code);
    kiln_arena_free(&arena);
    void *found =
        platform ? kiln_cl->clGetExtensionFunctionAddressForPlatform(platform, name) : NULL;
    memcpy(function, &found, sizeof found);
    return kiln_hold_program(program);
}

/* The name, the parameters, and the arguments to pass on. Each has a parameter `program`. */
#define EVENTS cl_uint count, const cl_event *events, cl_event *event
#define VARIABLE_TRANSFER(X, name)                                                                 \
    X(name,                                                                                        \
      (cl_command_queue queue, cl_program program, const char *symbol, cl_bool blocks,             \
       size_t size, size_t offset, void *data, EVENTS),                                            \
      (queue, program, symbol, blocks, size, offset, data, count, events, event))
#define PIPE_TRANSFER(X, name)                                                                     \
    X(name,                                                                                        \
      (cl_command_queue queue, cl_program program, const char *symbol, cl_bool blocks, void *data, \
       size_t size, EVENTS),                                                                       \
      (queue, program, symbol, blocks, data, size, count, events, event))
#define FUNCTIONS(X)                                                                               \
    X(clGetDeviceFunctionPointerINTEL,                                                             \
      (cl_device_id device, cl_program program, const char *symbol, cl_ulong *address),            \
      (device, program, symbol, address))                                                          \
    X(clGetDeviceGlobalVariablePointerINTEL,                                                       \
      (cl_device_id device, cl_program program, const char *symbol, size_t *size, void **address), \
      (device, program, symbol, size, address))                                                    \
    VARIABLE_TRANSFER(X, clEnqueueReadGlobalVariableINTEL)                                         \
    VARIABLE_TRANSFER(X, clEnqueueWriteGlobalVariableINTEL)                                        \
    PIPE_TRANSFER(X, clEnqueueReadHostPipeINTEL)                                                   \
    PIPE_TRANSFER(X, clEnqueueWriteHostPipeINTEL)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses */
#define DEFINE(name, parameters, arguments)                                                        \
    static cl_int CL_API_CALL serve_##name parameters                                              \
    {                                                                                              \
        cl_int(CL_API_CALL *function) parameters = NULL;                                           \
        const kiln_hold hold = find(program, #name, &function);                                    \
        program = kiln_built_handle(hold, program);                                                \
        const cl_int code = function ? function arguments : CL_INVALID_PROGRAM;                    \
        kiln_let_go(hold);                                                                         \
        return code;                                                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
FUNCTIONS(DEFINE)

static void *CL_API_CALL get_address(cl_platform_id platform, const char *name)
{
#define ENTRY(name, ...) {#name, (void (*)(void))serve_##name},
    static const struct {
        const char *name;
        void (*function)(void);
    } served[] = {FUNCTIONS(ENTRY)};
    void *address = kiln_cl->clGetExtensionFunctionAddressForPlatform(platform, name);
    for (size_t i = 0; address && i < KILN_COUNT(served); i++)
        if (strcmp(name, served[i].name) == 0)
            memcpy(&address, &served[i].function, sizeof address);
    return address;
}

void kiln_fill_extension_calls(cl_icd_dispatch *table)
{
    table->clGetExtensionFunctionAddressForPlatform = get_address;
}
