#include "transcript.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { NO_SUCH_QUERY = 0x7abc, UNTOUCHED = 0x5a, SPARE = 16, ROOM = 1 << 18 };

typedef enum call { PROGRAM, BUILD, KERNEL, GROUP, ARGUMENT, SUB_GROUP } call;

typedef struct subject {
    call call;
    cl_program program;
    cl_kernel kernel;
    cl_device_id device;
    cl_uint argument;
} subject;

/* The size of a LOG varies with its file names, and SIZES are those of binaries. */
typedef enum form { BYTES, TEXT, LOG, HANDLES, SIZES } form;

typedef struct query {
    const char *label;
    cl_uint name;
    form form;
} query;
#define QUERY(name, form)                                                                          \
    {                                                                                              \
#name, name, form                                                                          \
    }

static cl_int ask(subject of, cl_uint name, size_t room, void *value, size_t *size)
{
    static const size_t group = 4;
    switch (of.call) {
    case PROGRAM:
        return clGetProgramInfo(of.program, name, room, value, size);
    case BUILD:
        return clGetProgramBuildInfo(of.program, of.device, name, room, value, size);
    case KERNEL:
        return clGetKernelInfo(of.kernel, name, room, value, size);
    case GROUP:
        return clGetKernelWorkGroupInfo(of.kernel, of.device, name, room, value, size);
    case ARGUMENT:
        return clGetKernelArgInfo(of.kernel, of.argument, name, room, value, size);
    default:
        return clGetKernelSubGroupInfo(of.kernel, of.device, name, sizeof group, &group, room,
                                       value, size);
    }
}

static void print_text(FILE *out, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        fprintf(out, text[i] >= ' ' ? "%c" : "\\%o", (unsigned char)text[i]);
}

/* Drivers name the source with a counter or a temporary file. A header's name stays. */
static void print_log(FILE *out, const char *log)
{
    regex_t name;
    if (regcomp(&name, "([^ \n<=]*\\.cl|^[0-9]+|from [0-9]+):", REG_EXTENDED | REG_NEWLINE) != 0)
        abort();
    regmatch_t found;
    for (int flags = 0; regexec(&name, log, 1, &found, flags) == 0; flags = REG_NOTBOL) {
        print_text(out, log, (size_t)found.rm_so);
        fputs("SOURCE:", out);
        log += found.rm_eo;
    }
    print_text(out, log, strlen(log));
    regfree(&name);
}

static void print_handle(FILE *out, subject of, const void *handle)
{
    fputs(handle == of.program     ? "its program "
          : handle == here.context ? "the context "
                                   : "",
          out);
    for (cl_uint i = 0; i < here.device_count; i++)
        if (handle == here.devices[i])
            fprintf(out, "device %u ", i);
}

static void print_value(FILE *out, subject of, form kind, const char *value, size_t size)
{
    if (kind == LOG)
        print_log(out, value);
    if (kind == TEXT)
        print_text(out, value, size);
    for (size_t i = 0; kind == BYTES && i < size; i++)
        fprintf(out, "%02x", (unsigned char)value[i]);
    for (size_t i = 0; (kind == HANDLES || kind == SIZES) && i < size; i += sizeof(void *)) {
        const void *word = NULL;
        memcpy(&word, value + i, sizeof word);
        if (kind == HANDLES)
            print_handle(out, of, word);
        else
            fputs(word ? "some " : "none ", out);
    }
}

/* Oclgrind takes these from memory that it has freed, or has never set. */
static bool is_garbage(subject of, query what)
{
    const bool needs_build = what.name == CL_PROGRAM_BINARY_TYPE;
    return (needs_build || what.name == CL_KERNEL_ATTRIBUTES) && platform_is("Oclgrind") &&
           (!needs_build || status_of(of.program, chosen_device) != CL_BUILD_SUCCESS);
}

/* Returns the answer's size. */
static size_t show_answer(subject of, query what)
{
    char *value = checked(calloc(ROOM + 1, 1));
    size_t size = 0;
    const cl_int code = ask(of, what.name, ROOM, value, &size);
    char *text = NULL;
    size_t length = 0;
    FILE *out = checked(open_memstream(&text, &length));
    if (code == CL_SUCCESS && !is_garbage(of, what))
        print_value(out, of, what.form, value, size);
    if (code == CL_SUCCESS && what.form == LOG)
        fprintf(out, " and %zu more bytes", size - strlen(value));
    fclose(out);
    say("  %s: %d %s", what.label, code, text);
    free(text);
    free(value);
    return code == CL_SUCCESS ? size : 0;
}

static const char *told(size_t size, size_t whole)
{
    return size == UNTOUCHED * (size_t)ROOM ? "no size"
           : size == whole                  ? "the size"
                                            : "another size";
}

/* The standard does not say what a failed query leaves in the buffer, but nothing may lie past it.
 */
static void show_with_room(subject of, query what, const char *label, size_t room, size_t whole)
{
    char *value = memset(checked(malloc(whole + SPARE)), UNTOUCHED, whole + SPARE);
    size_t size = UNTOUCHED * (size_t)ROOM;
    const cl_int code = ask(of, what.name, room, value, &size);
    say("    %s: %d, %s%s", label, code, told(size, whole),
        value[room] == UNTOUCHED ? "" : ", overrun");
    free(value);
}

static void show_in_every_way(subject of, query what)
{
    const size_t whole = show_answer(of, what);
    size_t size = UNTOUCHED * (size_t)ROOM;
    const cl_int code = ask(of, what.name, 0, NULL, &size);
    say("    no buffer: %d, %s", code, code == CL_SUCCESS ? told(size, whole) : "failed");
    if (!whole)
        return;
    say("    no buffer and no size: %d", ask(of, what.name, 0, NULL, NULL));
    say("    room but no buffer: %d", ask(of, what.name, 1, NULL, &size));
    show_with_room(of, what, "just enough room", whole, whole);
    show_with_room(of, what, "a byte too little", whole - 1, whole);
    show_with_room(of, what, "no room", 0, whole);
}

static void show_each(subject of, const query *queries, size_t count)
{
    for (size_t i = 0; i < count; i++)
        show_in_every_way(of, queries[i]);
    show_in_every_way(of, (query)QUERY(NO_SUCH_QUERY, BYTES));
}

cl_build_status status_of(cl_program program, cl_device_id device)
{
    cl_build_status status = UNTOUCHED;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, NULL);
    return status;
}

static bool is_built(cl_program program)
{
    bool all = true;
    for (cl_uint i = 0; i < here.device_count; i++)
        all &= status_of(program, here.devices[i]) == CL_BUILD_SUCCESS;
    return all;
}

static void show_kernel_names(cl_program program, void (*show)(subject, query))
{
    cl_program_binary_type type = 0;
    /* Intel's CPU runtime crashes when asked for the kernels of an object. */
    if (is_intel_cpu())
        clGetProgramBuildInfo(program, here.devices[0], CL_PROGRAM_BINARY_TYPE, sizeof type, &type,
                              NULL);
    if (type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)
        return;
    cl_uint count = UNTOUCHED;
    const cl_int code = clCreateKernelsInProgram(program, 0, NULL, &count);
    say("  count the kernels: %d, %u", code, count);
    /* NVIDIA's driver crashes when asked for the names of none. */
    if (code != CL_SUCCESS || count || !platform_is("NVIDIA"))
        show((subject){PROGRAM, .program = program}, (query)QUERY(CL_PROGRAM_KERNEL_NAMES, TEXT));
}

static void show_once(subject of, query what)
{
    show_answer(of, what);
}

void show_log(cl_program program, cl_device_id device)
{
    show_answer((subject){BUILD, program, .device = device},
                (query)QUERY(CL_PROGRAM_BUILD_LOG, LOG));
}

static const query build_queries[] = {
    QUERY(CL_PROGRAM_BUILD_STATUS, BYTES), QUERY(CL_PROGRAM_BUILD_OPTIONS, TEXT),
    QUERY(CL_PROGRAM_BUILD_LOG, LOG), QUERY(CL_PROGRAM_BINARY_TYPE, BYTES),
    QUERY(CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, BYTES)};

void show_state(cl_program program)
{
    for (cl_uint i = 0; i < here.device_count; i++)
        for (size_t j = 0; build_queries[j].name <= CL_PROGRAM_BINARY_TYPE; j++)
            show_answer((subject){BUILD, program, .device = here.devices[i]}, build_queries[j]);
    show_kernel_names(program, show_once);
}

void show_program(cl_program program)
{
    static const query queries[] = {QUERY(CL_PROGRAM_REFERENCE_COUNT, BYTES),
                                    QUERY(CL_PROGRAM_CONTEXT, HANDLES),
                                    QUERY(CL_PROGRAM_NUM_DEVICES, BYTES),
                                    QUERY(CL_PROGRAM_DEVICES, HANDLES),
                                    QUERY(CL_PROGRAM_SOURCE, TEXT),
                                    QUERY(CL_PROGRAM_NUM_KERNELS, BYTES),
                                    QUERY(CL_PROGRAM_IL, TEXT),
                                    QUERY(CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT, BYTES),
                                    QUERY(CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT, BYTES)};
    const subject whole = {PROGRAM, .program = program};
    show_each(whole, queries, COUNT(queries));
    show_kernel_names(program, show_in_every_way);
    /* rusticl aborts when asked for a missing binary. */
    if (is_built(program) || !platform_is("rusticl"))
        show_in_every_way(whole, (query)QUERY(CL_PROGRAM_BINARY_SIZES, SIZES));
    for (cl_uint i = 0; i < here.device_count; i++)
        show_each((subject){BUILD, program, .device = here.devices[i]}, build_queries,
                  COUNT(build_queries));
    say("for no device:");
    for (size_t i = 0; i < COUNT(build_queries); i++)
        show_answer((subject){BUILD, .program = program}, build_queries[i]);
}

static void show_arguments(cl_kernel kernel)
{
    static const query queries[] = {QUERY(CL_KERNEL_ARG_ADDRESS_QUALIFIER, BYTES),
                                    QUERY(CL_KERNEL_ARG_ACCESS_QUALIFIER, BYTES),
                                    QUERY(CL_KERNEL_ARG_TYPE_NAME, TEXT),
                                    QUERY(CL_KERNEL_ARG_TYPE_QUALIFIER, BYTES),
                                    QUERY(CL_KERNEL_ARG_NAME, TEXT),
                                    QUERY(CL_KERNEL_ATTRIBUTES, TEXT)};
    cl_uint count = 0;
    clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    for (cl_uint i = 0; i <= count; i++) {
        say("argument %u of %u:", i, count);
        show_each((subject){ARGUMENT, .kernel = kernel, .argument = i}, queries, COUNT(queries));
    }
}

void show_kernel(cl_kernel kernel, cl_program its_program)
{
    static const query own[] = {
        QUERY(CL_KERNEL_FUNCTION_NAME, TEXT),    QUERY(CL_KERNEL_NUM_ARGS, BYTES),
        QUERY(CL_KERNEL_REFERENCE_COUNT, BYTES), QUERY(CL_KERNEL_CONTEXT, HANDLES),
        QUERY(CL_KERNEL_PROGRAM, HANDLES),       QUERY(CL_KERNEL_ATTRIBUTES, TEXT)};
    static const query groups[] = {QUERY(CL_KERNEL_WORK_GROUP_SIZE, BYTES),
                                   QUERY(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, BYTES),
                                   QUERY(CL_KERNEL_LOCAL_MEM_SIZE, BYTES),
                                   QUERY(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, BYTES),
                                   QUERY(CL_KERNEL_PRIVATE_MEM_SIZE, BYTES),
                                   QUERY(CL_KERNEL_GLOBAL_WORK_SIZE, BYTES)};
    static const query sub_groups[] = {QUERY(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, BYTES),
                                       QUERY(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, BYTES),
                                       QUERY(CL_KERNEL_MAX_NUM_SUB_GROUPS, BYTES),
                                       QUERY(CL_KERNEL_COMPILE_NUM_SUB_GROUPS, BYTES)};
    show_each((subject){KERNEL, its_program, .kernel = kernel}, own, COUNT(own));
    for (cl_uint i = 0; i <= here.device_count; i++) {
        cl_device_id device = i < here.device_count ? here.devices[i] : NULL;
        show_each((subject){GROUP, .kernel = kernel, .device = device}, groups, COUNT(groups));
    }
    cl_uint most_sub_groups = 0;
    clGetDeviceInfo(here.devices[0], CL_DEVICE_MAX_NUM_SUB_GROUPS, sizeof most_sub_groups,
                    &most_sub_groups, NULL);
    for (size_t i = 0; most_sub_groups && i < COUNT(sub_groups); i++)
        show_answer((subject){SUB_GROUP, .kernel = kernel, .device = here.devices[0]},
                    sub_groups[i]);
    show_arguments(kernel);
}

void show_all(cl_program program)
{
    show_program(program);
    cl_kernel kernels[MOST_KERNELS] = {0};
    cl_uint count = 0;
    const cl_int code = clCreateKernelsInProgram(program, MOST_KERNELS, kernels, &count);
    say("create all kernels: %d", code);
    for (cl_uint i = 0; code == CL_SUCCESS && i < count; i++) {
        show_kernel(kernels[i], program);
        say("release the kernel: %d", clReleaseKernel(kernels[i]));
    }
}

void show_references(cl_program program, cl_kernel kernel)
{
    show_answer((subject){PROGRAM, .program = program},
                (query)QUERY(CL_PROGRAM_REFERENCE_COUNT, BYTES));
    if (kernel)
        show_answer((subject){KERNEL, .kernel = kernel},
                    (query)QUERY(CL_KERNEL_REFERENCE_COUNT, BYTES));
}
