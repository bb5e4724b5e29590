#include "compiler/opencl/assembler.h"

#include "os/library.h"
#include "os/vendor_files.h"

/* NVIDIA's PTX Compiler API, which the driver's own assembler exports. Each returns 0 on success.
 */
typedef struct assembler {
    int (*create)(void **job, size_t size, const char *ptx);
    int (*compile)(void *job, int option_count, const char *const *options);
    int (*get_cubin_size)(void *job, size_t *size);
    int (*get_cubin)(void *job, void *cubin);
    int (*get_log_size)(void *job, size_t *size);
    int (*get_log)(void *job, char *log);
    int (*destroy)(void **job);
} assembler;

static const kiln_symbol symbols[] = {
    {"nvPTXCompilerCreate", offsetof(assembler, create), false},
    {"nvPTXCompilerCompile", offsetof(assembler, compile), false},
    {"nvPTXCompilerGetCompiledProgramSize", offsetof(assembler, get_cubin_size), false},
    {"nvPTXCompilerGetCompiledProgram", offsetof(assembler, get_cubin), false},
    {"nvPTXCompilerGetInfoLogSize", offsetof(assembler, get_log_size), false},
    {"nvPTXCompilerGetInfoLog", offsetof(assembler, get_log), false},
    {"nvPTXCompilerDestroy", offsetof(assembler, destroy), false}};

/* These are the options that the OpenCL driver gives the assembler. CUDA's cuLinkAddData() would
 * not do: it makes relocatable code, which keeps more on the stack, and lets a local array lie at
 * the address NULL. */
static kiln_strings driver_options(int capability, kiln_arena *arena)
{
    enum { FIRST_WITH_OWN_FEATURES = 90 };
    kiln_strings options = {0};
    kiln_strings_format(arena, &options, "--gpu-name=sm_%d%s", capability,
                        capability >= FIRST_WITH_OWN_FEATURES ? "a" : "");
    kiln_strings_add(arena, &options, "--reserve-null-pointer");
    kiln_strings_add(arena, &options, "-pic=false");
    return options;
}

static kiln_bytes fetch_cubin(const assembler *api, void *job, kiln_arena *arena)
{
    size_t size = 0;
    char *cubin = api->get_cubin_size(job, &size) == 0 ? kiln_new(arena, size + 1, 1) : NULL;
    return cubin && api->get_cubin(job, cubin) == 0 ? (kiln_bytes){cubin, size} : (kiln_bytes){0};
}

static const char *fetch_log(const assembler *api, void *job, kiln_arena *arena)
{
    size_t size = 0;
    char *log = api->get_log_size(job, &size) == 0 && size ? kiln_new(arena, size + 1, 1) : NULL;
    return log && api->get_log(job, log) == 0 ? log : "";
}

kiln_assembly kiln_assemble(kiln_bytes ptx, int capability, const kiln_strings *options,
                            kiln_arena *arena)
{
    kiln_strings all = driver_options(capability, arena);
    kiln_strings_add_all(arena, &all, options);
    kiln_assembly made = {.log = ""};
    assembler api;
    void *job = NULL;
    if (kiln_load_symbols(kiln_ptx_compiler_name, symbols, KILN_COUNT(symbols), &api) ||
        arena->failed || api.create(&job, ptx.size, ptx.data) != 0)
        return made;
    if (api.compile(job, (int)all.count, all.items) == 0)
        made = (kiln_assembly){fetch_cubin(&api, job, arena), fetch_log(&api, job, arena)};
    (void)api.destroy(&job);
    return made;
}
