/* Scenes about several devices and about binaries. Each makes do with the devices that there are.
 */
#include "transcript.h"

#include <stdlib.h>

static void load(cl_uint count, const size_t *sizes, unsigned char **binaries, const char *options)
{
    cl_int code = 1;
    cl_program loaded = clCreateProgramWithBinary(here.context, count, here.devices, sizes,
                                                  (const unsigned char **)binaries, NULL, &code);
    say("create from binaries: %d", code);
    if (!loaded)
        return;
    BUILD(loaded, .options = options);
    show_all(loaded);
    run(loaded, "k");
    release(loaded);
}

static void fetch_and_load(cl_program program, const char *options)
{
    size_t sizes[MOST_DEVICES] = {0};
    unsigned char *binaries[MOST_DEVICES] = {0};
    size_t size = 0;
    say("get the sizes: %d",
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &size));
    const cl_uint count = (cl_uint)(size / sizeof *sizes);
    for (cl_uint i = 0; i < count; i++)
        binaries[i] = checked(malloc(sizes[i] + 1));
    cl_int code = clGetProgramInfo(program, CL_PROGRAM_BINARIES, 0, NULL, &size);
    say("count the binaries: %d, %zu", code, size);
    /* rusticl aborts unless the room is exact. */
    if (!platform_is("rusticl"))
        say("get them with too little room: %d",
            clGetProgramInfo(program, CL_PROGRAM_BINARIES, size - 1, binaries, NULL));
    code = clGetProgramInfo(program, CL_PROGRAM_BINARIES, size, binaries, &size);
    say("get them: %d, %zu", code, size);
    load(count, sizes, binaries, options);
    for (cl_uint i = 0; i < count; i++)
        free(binaries[i]);
}

static void binaries(void)
{
    cl_program program = create_built(SMALL_SOURCE, "-DVALUE=20");
    fetch_and_load(program, "-DVALUE=20");
    run(program, "k");
    fetch_and_load(program, NULL);
    release(program);
}

static void build_for(cl_program program, const char *options, cl_uint count,
                      const cl_device_id *devices)
{
    BUILD(program, options, devices, count, .has_callback = true);
    show_state(program);
    /* PoCL says that it has built for the other devices too, and aborts in a launch on them. */
    const site all = here;
    if (count == 1 && here.device_count > 1)
        here = (site){all.context, 1, {devices[0]}};
    run(program, "k");
    here = all;
}

static void build_for_all(void)
{
    const cl_uint count = here.device_count;
    const cl_device_id reversed[] = {here.devices[count - 1], here.devices[0]};
    const cl_device_id *const lists[] = {reversed, NULL, here.devices};
    for (size_t i = 0; i < COUNT(lists); i++) {
        cl_program program = create(SMALL_SOURCE);
        build_for(program, "-DVALUE=21", lists[i] ? count : 0, lists[i]);
        show_all(program);
        fetch_and_load(program, "");
        release(program);
    }
}

static void move_to_two_devices(void)
{
    cl_device_id devices[2] = {0};
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 2, devices, NULL);
    move_to(devices[1] ? 2 : 1, devices);
    say("the context has %u devices", here.device_count);
}

static void several_devices(void)
{
    move_to_two_devices();
    build_for_all();
}

static void some_devices(void)
{
    move_to_two_devices();
    const site both = here;
    for (cl_uint i = 0; i < both.device_count; i++) {
        cl_program program = create(SMALL_SOURCE);
        build_for(program, "-DVALUE=22", 1, &both.devices[i]);
        release(program);
    }
    cl_program program = create_built(SMALL_SOURCE, "-DVALUE=21");
    build_for(program, "-DVALUE=22", 1, both.devices);
    release(program);
    move_to(1, both.devices);
    program = create_built(SMALL_SOURCE, "-DVALUE=21");
    build_for(program, "-DVALUE=21", 1, &both.devices[both.device_count - 1]);
    release(program);
}

static void sub_devices(void)
{
    const cl_device_partition_property halves[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 1,
                                                   CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
    cl_device_id parts[2] = {chosen_device};
    cl_uint most = 0;
    clGetDeviceInfo(chosen_device, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof most, &most, NULL);
    const bool is_divided =
        most > 1 && clCreateSubDevices(chosen_device, halves, 2, parts, NULL) == CL_SUCCESS;
    say("the device is %s", is_divided ? "divided" : "whole");
    for (cl_uint count = 1; count <= (is_divided ? 2U : 1U); count++) {
        move_to(count, parts);
        build_for_all();
    }
    move_to(0, NULL);
    for (size_t i = 0; is_divided && i < COUNT(parts); i++)
        clReleaseDevice(parts[i]);
}

const scene device_scenes[] = {{"binaries", binaries},
                               {"several_devices", several_devices},
                               {"some_devices", some_devices},
                               {"sub_devices", sub_devices},
                               {0}};
