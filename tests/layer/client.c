/* A program that knows nothing of clkiln, and loads its OpenCL loaders itself. It carries out its
 * arguments in order:
 *
 *   load LIBRARY    use this loader from now on
 *   unload
 *   list            print the name of each platform
 *   build NAME      build a program on each platform that has a device, and print "NAME built"
 *   owners          print which file holds the build and launch entries of each driver's table
 *   cd DIRECTORY
 *   exec WORD...    become that command, with the environment as the loader has left it
 */
#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The table's members give the types, which each release of the headers names differently. */
#define CALL(name) (look_up(&calls.name, #name), calls.name)

enum { MOST_PLATFORMS = 64 };

static void *loader;
static cl_icd_dispatch calls;

static void look_up(void *entry, const char *name)
{
    const void *code = dlsym(loader, name);
    memcpy(entry, &code, sizeof code);
}

static void require(int is_true, const char *what)
{
    if (is_true)
        return;
    fprintf(stderr, "client: %s failed\n", what);
    exit(1);
}

static void list(cl_platform_id platform, cl_uint index, const char *unused)
{
    (void)index;
    (void)unused;
    char name[256] = "";
    CALL(clGetPlatformInfo)(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    puts(name);
}

static void build(cl_platform_id platform, cl_uint index, const char *name)
{
    cl_device_id device = NULL;
    if (CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) != CL_SUCCESS)
        return;
    char source[256];
    snprintf(source, sizeof source, "kernel void %s(global int *out) { *out = %u; }\n", name,
             index);
    cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
    cl_program program =
        CALL(clCreateProgramWithSource)(context, 1, &(const char *){source}, NULL, NULL);
    require(CALL(clBuildProgram)(program, 0, NULL, "-DOWN", NULL, NULL) == CL_SUCCESS, "a build");
    cl_kernel kernel = CALL(clCreateKernel)(program, name, NULL);
    cl_program parent = NULL;
    CALL(clGetKernelInfo)(kernel, CL_KERNEL_PROGRAM, sizeof parent, &parent, NULL);
    require(parent == program, "a kernel");
    CALL(clReleaseKernel)(kernel);
    CALL(clReleaseProgram)(program);
    CALL(clReleaseContext)(context);
    printf("%s built\n", name);
}

static const char *file_of(const void *entry)
{
    const void *code;
    memcpy(&code, entry, sizeof code);
    Dl_info found;
    require(dladdr(code, &found), "dladdr");
    return basename(found.dli_fname);
}

static void owners(cl_platform_id platform, cl_uint index, const char *unused)
{
    (void)index;
    (void)unused;
    const cl_icd_dispatch *table = *(const cl_icd_dispatch *const *)platform;
    printf("build: %s\nlaunch: %s\n", file_of(&table->clBuildProgram),
           file_of(&table->clEnqueueNDRangeKernel));
}

static void for_each_platform(void (*act)(cl_platform_id, cl_uint, const char *), const char *name)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    CALL(clGetPlatformIDs)(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
        act(platforms[i], i, name);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    for (char **word = argv + 1; word < argv + argc; word++) {
        if (strcmp(*word, "load") == 0) {
            loader = dlopen(*++word, RTLD_NOW);
            require(loader != NULL, *word);
        } else if (strcmp(*word, "unload") == 0) {
            dlclose(loader);
        } else if (strcmp(*word, "list") == 0) {
            for_each_platform(list, NULL);
        } else if (strcmp(*word, "build") == 0) {
            for_each_platform(build, *++word);
        } else if (strcmp(*word, "owners") == 0) {
            for_each_platform(owners, NULL);
        } else if (strcmp(*word, "cd") == 0) {
            require(chdir(*++word) == 0, "cd");
        } else {
            require(strcmp(*word, "exec") == 0 && execvp(word[1], word + 1) == 0, *word);
        }
    }
    return 0;
}
