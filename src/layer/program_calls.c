/* Making, counting and asking about programs. */
#include "layer/calls.h"
#include "layer/reading.h"

#include <stdlib.h>
#include <string.h>

static kiln_bytes join(cl_uint count, const char **strings, const size_t *lengths)
{
    size_t size = 0;
    for (cl_uint i = 0; i < count; i++)
        size += lengths && lengths[i] ? lengths[i] : strlen(strings[i]);
    char *source = calloc(size + 1, 1);
    char *end = source;
    for (cl_uint i = 0; source && i < count; i++) {
        const size_t length = lengths && lengths[i] ? lengths[i] : strlen(strings[i]);
        memcpy(end, strings[i], length);
        end += length;
    }
    return (kiln_bytes){source, size};
}

static cl_program CL_API_CALL create(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *code)
{
    cl_program program = kiln_cl->clCreateProgramWithSource(context, count, strings, lengths, code);
    const kiln_bytes source =
        program && kiln_layer_handle() ? join(count, strings, lengths) : (kiln_bytes){0};
    if (source.data)
        kiln_track(program, source);
    return program;
}

static cl_int CL_API_CALL retain(cl_program program)
{
    const kiln_hold hold = kiln_hold_program(program);
    const cl_int code = kiln_cl->clRetainProgram(program);
    kiln_hold_again((kiln_hold){.tracked = hold.tracked}, code == CL_SUCCESS);
    kiln_let_go(hold);
    return code;
}

static cl_int CL_API_CALL release(cl_program program)
{
    const kiln_hold hold = kiln_hold_program(program);
    const cl_int code = kiln_cl->clReleaseProgram(program);
    if (code == CL_SUCCESS)
        kiln_let_go((kiln_hold){.tracked = hold.tracked});
    kiln_let_go(hold);
    return code;
}

/* Takes the layer's references off, and adds those that the driver counts for loaded kernels. */
static void correct_count(kiln_hold hold, void *value)
{
    cl_uint count = 0;
    cl_uint of_loaded = 1;
    if (hold.loaded)
        kiln_cl->clGetProgramInfo(hold.loaded->entry.handle, CL_PROGRAM_REFERENCE_COUNT,
                                  sizeof of_loaded, &of_loaded, NULL);
    memcpy(&count, value, sizeof count);
    count = count - 1 + of_loaded - 1;
    memcpy(value, &count, sizeof count);
}

/* The loaded program may hold a faster form of the binary, which the source would not give. */
static cl_int give_binaries(const kiln_loaded *loaded, kiln_query query)
{
    const bool wants_sizes = query.name == CL_PROGRAM_BINARY_SIZES;
    const size_t whole = loaded->devices.count * (wants_sizes ? sizeof(size_t) : sizeof(char *));
    /* The driver is never asked about these binaries. NVIDIA's writes them even without room. */
    query.name = CL_PROGRAM_DEVICES;
    const cl_int code = kiln_give_answer(query, (kiln_answer){.value.size = whole});
    for (size_t i = 0; code == CL_SUCCESS && query.value && i < loaded->devices.count; i++) {
        const kiln_bytes binary = loaded->artifacts[i].binary;
        if (wants_sizes)
            ((size_t *)query.value)[i] = binary.size;
        else if (((char **)query.value)[i])
            memcpy(((char **)query.value)[i], binary.data, binary.size);
    }
    return code;
}

static bool is_about_build(cl_program_info name)
{
    return name != CL_PROGRAM_REFERENCE_COUNT && name != CL_PROGRAM_CONTEXT &&
           name != CL_PROGRAM_NUM_DEVICES && name != CL_PROGRAM_DEVICES &&
           name != CL_PROGRAM_SOURCE && name != CL_PROGRAM_IL;
}

static cl_int ask_loaded(const kiln_loaded *loaded, cl_program_info name, size_t size, void *value,
                         size_t *needed)
{
    const kiln_query query = {{.program = loaded->entry.handle}, name, size, value, needed};
    kiln_answer answer;
    if (name == CL_PROGRAM_BINARY_SIZES || name == CL_PROGRAM_BINARIES)
        return give_binaries(loaded, query);
    return kiln_find_answer(loaded->answers->of_program, name, 0, &answer)
               ? kiln_give_answer(query, answer)
               : kiln_cl->clGetProgramInfo(loaded->entry.handle, name, size, value, needed);
}

static cl_int CL_API_CALL get_info(cl_program program, cl_program_info name, size_t size,
                                   void *value, size_t *needed)
{
    const kiln_hold hold = kiln_hold_program(program);
    const cl_int code = hold.loaded && is_about_build(name)
                            ? ask_loaded(hold.loaded, name, size, value, needed)
                            : kiln_cl->clGetProgramInfo(program, name, size, value, needed);
    if (hold.tracked && code == CL_SUCCESS && value && name == CL_PROGRAM_REFERENCE_COUNT)
        correct_count(hold, value);
    if (hold.tracked && code == CL_SUCCESS && value && name == CL_PROGRAM_BINARIES)
        kiln_store_fetched(hold.tracked);
    kiln_let_go(hold);
    return code;
}

/* NULL if the driver is to answer. */
static const char *kept_build_text(const kiln_loaded *loaded, cl_device_id device,
                                   cl_program_build_info name)
{
    if (name == CL_PROGRAM_BUILD_LOG)
        return loaded->artifacts[kiln_place_of_device(loaded, device)].log.data;
    if (name == CL_PROGRAM_BUILD_OPTIONS && loaded->driver->binary_loses_options)
        return loaded->options ? loaded->options : "";
    return NULL;
}

static cl_int ask_about_loaded_build(const kiln_loaded *loaded, cl_device_id device,
                                     cl_program_build_info name, size_t size, void *value,
                                     size_t *needed)
{
    cl_program program = loaded->entry.handle;
    const char *text = kept_build_text(loaded, device, name);
    if (!text)
        return kiln_cl->clGetProgramBuildInfo(program, device, name, size, value, needed);
    /* The driver judges the device. Oclgrind takes any. */
    size_t unused = 0;
    const kiln_answer answer = {
        kiln_cl->clGetProgramBuildInfo(program, device, name, 0, NULL, &unused),
        {text, strlen(text) + 1}};
    const kiln_cl_subject about = {
        .program = program, .device = loaded->devices.items[kiln_place_of_device(loaded, device)]};
    return kiln_give_answer((kiln_query){about, name, size, value, needed}, answer);
}

static cl_int CL_API_CALL get_build_info(cl_program program, cl_device_id device,
                                         cl_program_build_info name, size_t size, void *value,
                                         size_t *needed)
{
    const kiln_hold hold = kiln_hold_program(program);
    const cl_int code =
        hold.loaded ? ask_about_loaded_build(hold.loaded, device, name, size, value, needed)
                    : kiln_cl->clGetProgramBuildInfo(program, device, name, size, value, needed);
    kiln_let_go(hold);
    return code;
}

void kiln_fill_program_calls(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create;
    table->clRetainProgram = retain;
    table->clReleaseProgram = release;
    table->clGetProgramInfo = get_info;
    table->clGetProgramBuildInfo = get_build_info;
}
