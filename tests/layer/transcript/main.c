/* Usage: transcript DEVICE SCENE [ARGUMENT...], where DEVICE counts those of all platforms. */
#include "transcript.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

cl_platform_id platform;
cl_device_id chosen_device;
site here;
char **scene_arguments;
_Thread_local FILE *thread_out;

static atomic_int notices;

void say(const char *pattern, ...)
{
    FILE *out = thread_out ? thread_out : stdout;
    va_list values;
    va_start(values, pattern);
    vfprintf(out, pattern, values);
    va_end(values);
    const int count = thread_out ? 0 : atomic_exchange(&notices, 0);
    if (count)
        fprintf(out, " [context callback: %d]", count);
    fputc('\n', out);
    fflush(out);
}

void *checked(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

static void CL_CALLBACK count_notice(const char *text, const void *data, size_t size, void *user)
{
    (void)text, (void)data, (void)size, (void)user;
    atomic_fetch_add(&notices, 1);
}

void move_to(cl_uint count, const cl_device_id *devices)
{
    if (here.context)
        say("release the context: %d", clReleaseContext(here.context));
    here = (site){.device_count = count};
    if (!count)
        return;
    memcpy(here.devices, devices, count * sizeof *devices);
    here.context = checked(clCreateContext(NULL, count, devices, count_notice, NULL, NULL));
}

bool platform_is(const char *part_of_name)
{
    char name[256] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    return strstr(name, part_of_name) != NULL;
}

bool is_intel_cpu(void)
{
    cl_device_type type = 0;
    clGetDeviceInfo(chosen_device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    return type == CL_DEVICE_TYPE_CPU && platform_is("Intel");
}

bool platform_has(const char *version)
{
    char own[256] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof own, own, NULL);
    return strcmp(own + strlen("OpenCL "), version) >= 0;
}

static bool choose_device(unsigned long index)
{
    enum { CAPACITY = 64 };
    cl_platform_id platforms[CAPACITY + 1] = {0};
    clGetPlatformIDs(CAPACITY, platforms, NULL);
    for (const cl_platform_id *each = platforms; *each && !chosen_device; each++) {
        cl_device_id devices[CAPACITY];
        cl_uint count = 0;
        clGetDeviceIDs(*each, CL_DEVICE_TYPE_ALL, CAPACITY, devices, &count);
        platform = *each;
        chosen_device = index < count ? devices[index] : NULL;
        index -= count;
    }
    return chosen_device != NULL;
}

static const scene *find_scene(const char *name)
{
    const scene *const lists[] = {build_scenes, device_scenes, object_scenes};
    for (size_t i = 0; i < COUNT(lists); i++)
        for (const scene *each = lists[i]; each->name; each++)
            if (strcmp(each->name, name) == 0)
                return each;
    return NULL;
}

int main(int argc, char **argv)
{
    const scene *chosen = argc < 3 ? NULL : find_scene(argv[2]);
    if (!chosen || !choose_device(strtoul(argv[1], NULL, 10))) {
        fputs("transcript: there is no such device or scene\n", stderr);
        return 2;
    }
    scene_arguments = argv + 3;
    move_to(1, &chosen_device);
    chosen->play();
    move_to(0, NULL);
    return 0;
}
