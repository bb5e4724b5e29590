/* The CUDA driver and NVRTC, loaded when first used, as clkiln loads them. */
#include "contender.h"

#include <clkiln/cuda.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static char architecture[32];

typedef void any_function(void);

static any_function *find(const char *name)
{
    static void *libraries[2];
    const bool is_nvrtc = name[0] == 'n';
    if (!libraries[is_nvrtc])
        libraries[is_nvrtc] = dlopen(is_nvrtc ? "libnvrtc.so" : "libcuda.so.1", RTLD_NOW);
    void *symbol = libraries[is_nvrtc] ? dlsym(libraries[is_nvrtc], name) : NULL;
    if (!symbol)
        die(name, "not found");
    any_function *function = NULL;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

static void check(int code, const char *name)
{
    if (code != 0)
        die(name, "failed");
}

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `parameters` is a parenthesised list of types */
#define CALL(name, parameters, ...) check(((int(*) parameters)find(#name))(__VA_ARGS__), #name)

static clkiln_target open_first_device(void)
{
    enum { MAJOR = 75, MINOR = 76 };
    int major = 0;
    int minor = 0;
    void *context = NULL;
    CALL(cuInit, (unsigned), 0);
    CALL(cuDeviceGetAttribute, (int *, int, int), &major, MAJOR, 0);
    CALL(cuDeviceGetAttribute, (int *, int, int), &minor, MINOR, 0);
    CALL(cuDevicePrimaryCtxRetain, (void **, int), &context, 0);
    CALL(cuCtxSetCurrent, (void *), context);
    snprintf(architecture, sizeof architecture, "-arch=sm_%d%d", major, minor);
    return clkiln_cuda_target(context);
}

static void compile(clkiln_target target, program *item, bool saves_binary)
{
    enum { MOST_OPTIONS = 64 };
    (void)target;
    const char *options[MOST_OPTIONS] = {architecture};
    int count = 1;
    char *words = strdup(item->options);
    for (char *rest = words; rest && *rest && count < MOST_OPTIONS;)
        options[count++] = strsep(&rest, " ");
    size_t size = 0;
    char *source = read_whole(item->file, &size);
    void *unit = NULL;
    CALL(nvrtcCreateProgram, (void **, const char *, const char *, int, void *, void *), &unit,
         source, item->file, 0, NULL, NULL);
    CALL(nvrtcCompileProgram, (void *, int, const char **), unit, count, options);
    CALL(nvrtcGetCUBINSize, (void *, size_t *), unit, &size);
    char *cubin = allocate(size);
    CALL(nvrtcGetCUBIN, (void *, char *), unit, cubin);
    CALL(nvrtcDestroyProgram, (void **), &unit);
    CALL(cuModuleLoadData, (void **, const void *), &item->native, cubin);
    if (saves_binary)
        write_whole(item->binary_file, cubin, size);
    free(cubin);
    free(source);
    free(words);
}

static void load(clkiln_target target, program *item)
{
    (void)target;
    size_t size = 0;
    char *cubin = read_whole(item->binary_file, &size);
    CALL(cuModuleLoadData, (void **, const void *), &item->native, cubin);
    free(cubin);
}

/* Generated kernels are called k0, k1 and so on. */
static size_t create_kernels(void *native)
{
    int (*const get)(void **, void *, const char *) =
        (int (*)(void **, void *, const char *))find("cuModuleGetFunction");
    for (size_t count = 0;; count++) {
        char name[32];
        void *function = NULL;
        snprintf(name, sizeof name, "k%zu", count);
        if (get(&function, native, name) != 0)
            return count;
    }
}

static void release(void *native)
{
    CALL(cuModuleUnload, (void *), native);
}

const bare_driver bare_cuda = {open_first_device, compile, load, create_kernels, release, NULL};
