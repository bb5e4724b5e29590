/* Scenes about the lives of programs and kernels. */
#include "transcript.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void show_context_references(void)
{
    cl_uint count = 0;
    clGetContextInfo(here.context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL);
    say("the context has %u references", count);
}

/* After a hit the context has a second program, which some drivers count. */
static void references(void)
{
    show_context_references();
    cl_program program = create(SMALL_SOURCE);
    say("retain the program: %d", clRetainProgram(program));
    show_references(program, NULL);
    BUILD(program, .options = "-DVALUE=30");
    show_references(program, NULL);
    cl_kernel kernels[2] = {create_kernel(program, "k")};
    say("create all kernels: %d", clCreateKernelsInProgram(program, 1, &kernels[1], NULL));
    say("retain the kernel: %d", clRetainKernel(kernels[0]));
    release(program);
    for (size_t i = 0; i < 3; i++) {
        show_references(program, kernels[i / 2]);
        say("release the kernel: %d", clReleaseKernel(kernels[i / 2]));
    }
    show_references(program, NULL);
    release(program);
    show_context_references();
}

static void CL_CALLBACK on_release(cl_program program, void *expected)
{
    say("%s program is gone", program == expected ? "the same" : "another");
}

static void outliving(void)
{
    cl_program program = create_built(SMALL_SOURCE, "-DVALUE=31");
    if (platform_has("2.2") && !platform_is("Portable"))
        say("ask to hear of its end: %d",
            clSetProgramReleaseCallback(program, on_release, program));
    cl_kernel kernel = create_kernel(program, "k");
    release(program);
    show_kernel(kernel, program);
    cl_program found = NULL;
    clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof found, &found, NULL);
    /* Intel's CPU runtime takes a program's last release as the end of its handle. */
    if (!is_intel_cpu()) {
        show_state(found);
        show_references(found, kernel);
        say("retain the program: %d", clRetainProgram(found));
        run(found, "k");
        release(found);
    }
    run_kernel(kernel, chosen_device);
    say("release the kernel: %d", clReleaseKernel(kernel));
}

static void clones(void)
{
    cl_program program = create_built(SMALL_SOURCE, "-DVALUE=32");
    cl_kernel kernel = create_kernel(program, "k");
    if (platform_has("2.1")) {
        cl_int code = 1;
        cl_kernel copy = clCloneKernel(kernel, &code);
        say("clone: %d", code);
        show_references(program, copy);
        say("release the first kernel: %d", copy ? clReleaseKernel(kernel) : 0);
        kernel = copy ? copy : kernel;
    }
    release(program);
    show_kernel(kernel, program);
    run_kernel(kernel, chosen_device);
    say("release the kernel: %d", clReleaseKernel(kernel));
}

static void show_address(cl_program program, const char *function, const char *name)
{
    void *found = clGetExtensionFunctionAddressForPlatform(platform, function);
    say("%s is %s", function, found ? "there" : "absent");
    cl_int(CL_API_CALL * of_variable)(cl_device_id, cl_program, const char *, size_t *, void **);
    cl_int(CL_API_CALL * of_function)(cl_device_id, cl_program, const char *, cl_ulong *);
    memcpy(&of_variable, &found, sizeof found);
    memcpy(&of_function, &found, sizeof found);
    size_t size = 0;
    void *address = NULL;
    cl_ulong number = 0;
    if (!found)
        return;
    const cl_int code = strstr(function, "Variable")
                            ? of_variable(chosen_device, program, name, &size, &address)
                            : of_function(chosen_device, program, name, &number);
    say("%s: %d, size %zu, %s", name, code, size, address || number ? "an address" : "no address");
}

static void write_and_read(cl_program program, const char *name)
{
    const char *const functions[] = {"clEnqueueWriteGlobalVariableINTEL",
                                     "clEnqueueReadGlobalVariableINTEL"};
    cl_command_queue queue = checked(clCreateCommandQueue(here.context, chosen_device, 0, NULL));
    for (size_t i = 0; i < COUNT(functions); i++) {
        void *found = clGetExtensionFunctionAddressForPlatform(platform, functions[i]);
        cl_int(CL_API_CALL * transfer)(cl_command_queue, cl_program, const char *, cl_bool, size_t,
                                       size_t, void *, cl_uint, const cl_event *, cl_event *);
        memcpy(&transfer, &found, sizeof found);
        if (!found)
            continue;
        cl_long value = 60;
        const cl_int code =
            transfer(queue, program, name, CL_TRUE, sizeof value, 0, &value, 0, NULL, NULL);
        say("%s: %d, %lld", functions[i], code, (long long)value);
        run(program, "k");
    }
    clReleaseCommandQueue(queue);
}

/* Each program has variables of its own, which its kernels share. */
static void variables(void)
{
    static const char source[] = "constant long steps[] = {2, 3};\n"
                                 "#if __OPENCL_C_VERSION__ == 200 || "
                                 "defined __opencl_c_program_scope_global_variables\n"
                                 "global long total = 40;\n"
                                 "#define NEXT(step) (total += (step))\n"
                                 "#else\n#define NEXT(step) (step)\n#endif\n"
                                 "kernel void k(global long *out) { *out = NEXT(steps[*out]); }\n";
    const char *const options[] = {"", "-cl-std=CL2.0", "-cl-std=CL2.0"};
    /* rusticl builds OpenCL C 2.0, which it lacks, and aborts when asked for the kernel. */
    for (size_t i = 0; i < (platform_is("rusticl") ? 1 : COUNT(options)); i++) {
        cl_program program = create(source);
        if (BUILD(program, .options = options[i]) == CL_SUCCESS) {
            run(program, "k");
            /* Before the first launch, this would keep PoCL 7.1 from initialising them. */
            show_program(program);
            run(program, "k");
            show_address(program, "clGetDeviceGlobalVariablePointerINTEL", "total");
            show_address(program, "clGetDeviceFunctionPointerINTEL", "k");
            write_and_read(program, "total");
        }
        release(program);
    }
}

typedef struct worker {
    pthread_t thread;
    size_t number;
    cl_program shared;
    char *text;
    size_t size;
} worker;

static void *work(void *argument)
{
    worker *self = argument;
    thread_out = checked(open_memstream(&self->text, &self->size));
    const char *const options[] = {"-DVALUE=50", self->number % 2 ? "-DVALUE=51" : "-DVALUE=52"};
    for (size_t i = 0; i < 2 * COUNT(options); i++) {
        cl_program program = create(SMALL_SOURCE);
        BUILD(program, .options = options[i % 2], .has_callback = self->number % 3 == 0);
        say("retain the shared program: %d", clRetainProgram(self->shared));
        run(self->shared, "k");
        release(self->shared);
        show_state(program);
        run(program, "k");
        release(program);
    }
    fclose(thread_out);
    return NULL;
}

static void threads(void)
{
    /* Oclgrind has no lock for its programs. */
    const bool takes_turns = platform_is("Oclgrind");
    worker workers[4];
    cl_program shared = create_built(SMALL_SOURCE, "-DVALUE=53");
    for (size_t i = 0; i < COUNT(workers); i++) {
        workers[i] = (worker){.number = i, .shared = shared};
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            abort();
        if (takes_turns)
            pthread_join(workers[i].thread, NULL);
    }
    for (size_t i = 0; !takes_turns && i < COUNT(workers); i++)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 0; i < COUNT(workers); i++) {
        say("thread %zu:\n%s", i, workers[i].text);
        free(workers[i].text);
    }
    release(shared);
}

const scene object_scenes[] = {{"references", references}, {"outliving", outliving},
                               {"clones", clones},         {"variables", variables},
                               {"threads", threads},       {0}};
