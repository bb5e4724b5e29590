#include "transcript.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct notice {
    build_call call;
    FILE *out; /* the callback may come on any thread, before or after the call returns */
    atomic_int count;
} notice;

cl_program create(const char *source)
{
    return checked(clCreateProgramWithSource(here.context, 1, &source, NULL, NULL));
}

static void CL_CALLBACK on_built(cl_program program, void *user)
{
    notice *seen = user;
    FILE *outer = thread_out;
    thread_out = seen->out;
    say("  in the callback: %s program, status %d",
        program == seen->call.program ? "the same" : "another",
        status_of(program, here.devices[0]));
    if (seen->call.in_callback)
        seen->call.in_callback(program);
    thread_out = outer;
    atomic_fetch_add(&seen->count, 1);
}

static void wait_for(const notice *seen)
{
    enum { PAUSE_MICROSECONDS = 1000, MOST_PAUSES = 100 * 1000 };
    for (int i = 0; i < MOST_PAUSES && !atomic_load(&seen->count); i++)
        usleep(PAUSE_MICROSECONDS);
}

cl_int build_as(build_call call)
{
    char *text = NULL;
    size_t size = 0;
    notice seen = {call, checked(open_memstream(&text, &size)), 0};
    void(CL_CALLBACK * callback)(cl_program, void *) = call.has_callback ? on_built : NULL;
    void *user = call.has_callback ? &seen : NULL;
    const cl_int code = call.only_compiles
                            ? clCompileProgram(call.program, call.device_count, call.devices,
                                               call.options, 0, NULL, NULL, callback, user)
                            : clBuildProgram(call.program, call.device_count, call.devices,
                                             call.options, callback, user);
    if (call.has_callback && code == CL_SUCCESS)
        wait_for(&seen);
    fclose(seen.out);
    say("%s%s for %u devices with %s: %d, %d callbacks", text,
        call.only_compiles ? "compile" : "build", call.device_count,
        call.options ? call.options : "no options", code, atomic_load(&seen.count));
    free(text);
    return code;
}

cl_program create_built(const char *source, const char *options)
{
    cl_program program = create(source);
    BUILD(program, .options = options);
    return program;
}

cl_kernel create_kernel(cl_program program, const char *name)
{
    cl_int code = 1;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    say("create kernel %s: %d", name ? name : "with no name", code);
    return kernel;
}

void run_kernel(cl_kernel kernel, cl_device_id device)
{
    enum { MOST_VALUES = 1 << 16 };
    if (!kernel || getenv("CLKILN_TEST_NO_RESULTS"))
        return;
    const size_t one = 1;
    const size_t size = MOST_VALUES * sizeof(cl_long);
    cl_long *values = checked(calloc(MOST_VALUES + 1, sizeof *values));
    cl_command_queue queue = checked(clCreateCommandQueue(here.context, device, 0, NULL));
    cl_mem buffer = checked(clCreateBuffer(here.context, CL_MEM_COPY_HOST_PTR, size, values, NULL));
    say("set the argument: %d", clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    say("launch: %d", clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
    say("read: %d", clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, values, 0, NULL, NULL));
    for (const cl_long *each = values; *each; each++)
        say("observed %lld", (long long)*each);
    clFinish(queue);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    free(values);
}

/* A driver may hold a kernel for a moment after its launch has finished. */
static void wait_until_idle(cl_kernel kernel)
{
    enum { PAUSE_MICROSECONDS = 1000, MOST_PAUSES = 1000 };
    cl_uint count = 0;
    for (int i = 0; i < MOST_PAUSES; i++) {
        clGetKernelInfo(kernel, CL_KERNEL_REFERENCE_COUNT, sizeof count, &count, NULL);
        if (count <= 1)
            return;
        usleep(PAUSE_MICROSECONDS);
    }
}

void run(cl_program program, const char *name)
{
    cl_kernel kernel = create_kernel(program, name);
    if (!kernel)
        return;
    for (cl_uint i = 0; i < here.device_count; i++)
        if (status_of(program, here.devices[i]) == CL_BUILD_SUCCESS)
            run_kernel(kernel, here.devices[i]);
    wait_until_idle(kernel);
    clReleaseKernel(kernel);
}

void release(cl_program program)
{
    say("release the program: %d", clReleaseProgram(program));
}
