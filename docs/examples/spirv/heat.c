/* The example of docs/spirv.md. It needs heat.spv in the kernel root. */
#include <clkiln/clkiln.h>

int main(void)
{
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log_file = stderr), NULL);
    cl_device_id device = clkiln_select_device(kiln, NULL, NULL);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    const clkiln_spec specs[] = {{.id = 1, .type = CLKILN_SPEC_INT32, .integer = 64},
                                 {.id = 2, .type = CLKILN_SPEC_FLOAT, .real = 0.5}};
    cl_program program =
        clkiln_build(kiln, context, device,
                     CLKILN_REQUEST(.file = "heat.spv", .specs = specs, .spec_count = 2), NULL);
    const bool ok = program && clReleaseProgram(program) == CL_SUCCESS;
    clReleaseContext(context);
    clkiln_close(kiln);
    return !ok;
}
