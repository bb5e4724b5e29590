#include "compiler/nvrtc/jitlink.h"

#include "base/files.h"
#include "os/library.h"
#include "os/thread.h"
#include "os/vendor_files.h"

/* CUDA 12 brought the linker. Until CUDA 13, each wheel had a suffix of its own. */
enum { FIRST_WITH_LINKER = 12, FIRST_WITH_PLAIN_WHEELS = 13 };

typedef struct linker {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */
#define MEMBER(name, parameters) int(*name) parameters;
    KILN_JITLINK_CALLS(MEMBER)
    kiln_jitlink_handle handle;
    kiln_arena *arena;
} linker;

static const char *find_beside(const kiln_toolkit *toolkit, const char *const *routes,
                               const char *name, kiln_arena *arena)
{
    const char *directory = kiln_path_directory(arena, toolkit->library);
    for (; *routes; routes++) {
        const char *path = kiln_format(arena, "%s/%s/%s", directory, *routes, name);
        if (kiln_is_readable(path))
            return kiln_path_real(arena, path);
    }
    return NULL;
}

static const char *linker_name(int release, kiln_arena *arena)
{
    return kiln_format(arena, "%s%d%s", kiln_jitlink_name_start, release, kiln_jitlink_name_end);
}

kiln_linker_files kiln_linker_find(const kiln_toolkit *toolkit, kiln_arena *arena)
{
    const int release = kiln_major_version_of(kiln_path_base(toolkit->library));
    return (kiln_linker_files){
        .release = release,
        .library = find_beside(toolkit, kiln_jitlink_routes, linker_name(release, arena), arena),
        .device_runtime =
            find_beside(toolkit, kiln_device_runtime_routes, kiln_device_runtime_name, arena)};
}

const char *kiln_linker_identity(const kiln_linker_files *files, kiln_arena *arena)
{
    kiln_text prints = {.arena = arena};
    if (files->library)
        kiln_put_fingerprint(&prints, files->library);
    if (files->device_runtime)
        kiln_put_fingerprint(&prints, files->device_runtime);
    return kiln_copy(arena, kiln_hash_hex(kiln_hash_of(kiln_text_bytes(&prints))).text);
}

static bool fail_without_linker(int release, kiln_arena *arena, clkiln_error *error)
{
    if (release < FIRST_WITH_LINKER)
        return kiln_fail(error, CLKILN_ERROR_UNSUPPORTED,
                         "linking needs NVRTC and nvJitLink of CUDA 12 or later; set CUDA_HOME to "
                         "such a toolkit");
    return kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                     "cannot find NVIDIA's linker %s beside NVRTC; install %s or the wheel "
                     "nvidia-nvjitlink%s, of NVRTC's version",
                     linker_name(release, arena),
                     kiln_toolkit_has_packages
                         ? "the package libnvjitlink (NVIDIA, conda-forge)"
                         : "the whole CUDA toolkit, the package libnvjitlink (conda-forge)",
                     release < FIRST_WITH_PLAIN_WHEELS ? kiln_format(arena, "-cu%d", release) : "");
}

static bool fail_without_device_runtime(int release, clkiln_error *error)
{
    return kiln_fail(error, CLKILN_ERROR_NO_DEVICE,
                     "the program calls CUDA's device runtime, but %s is not beside NVRTC; install "
                     "%s or cuda-cudart-static (conda-forge)%s",
                     kiln_device_runtime_name,
                     kiln_toolkit_has_packages ? "the package cuda-cudart-dev (NVIDIA)"
                                               : "the whole CUDA toolkit",
                     release < FIRST_WITH_PLAIN_WHEELS ? "" : ", or the wheel nvidia-cuda-runtime");
}

static bool load(linker *calls, const kiln_linker_files *files, kiln_arena *arena,
                 clkiln_error *error)
{
    /* Every minor release has the symbols of the first. Early ones have no plain names. */
#define SYMBOL(name, parameters)                                                                   \
    {kiln_format(arena, "__" #name "_%d_0", files->release), offsetof(linker, name), false},
    const kiln_symbol symbols[] = {KILN_JITLINK_CALLS(SYMBOL)};
    const char *complaint = kiln_load_symbols(files->library, symbols, KILN_COUNT(symbols), calls);
    if (complaint)
        kiln_fail(error, CLKILN_ERROR_NO_DEVICE, "cannot load NVIDIA's linker: %s", complaint);
    return kiln_arena_ok(arena, error) && !complaint;
}

/* Room for an output and a NUL, or NULL if there is no such output. */
static char *make_room(const linker *link, int (*get_size)(kiln_jitlink_handle, size_t *),
                       size_t *size)
{
    return get_size(link->handle, size) == KILN_NVJITLINK_SUCCESS && *size
               ? kiln_new(link->arena, *size + 1, 1)
               : NULL;
}

static const char *fetch_log(const linker *link, int (*get_size)(kiln_jitlink_handle, size_t *),
                             int (*get)(kiln_jitlink_handle, char *))
{
    size_t size = 0;
    char *log = make_room(link, get_size, &size);
    return log && get(link->handle, log) == KILN_NVJITLINK_SUCCESS ? log : "";
}

static int fetch_code(const linker *link, kiln_jitlink_job *job)
{
    char *code = make_room(
        link, job->makes_ptx ? link->nvJitLinkGetLinkedPtxSize : link->nvJitLinkGetLinkedCubinSize,
        &job->code.size);
    job->code.data = code;
    return !code            ? KILN_NVJITLINK_ERROR_INTERNAL
           : job->makes_ptx ? link->nvJitLinkGetLinkedPtx(link->handle, code)
                            : link->nvJitLinkGetLinkedCubin(link->handle, code);
}

static int link_inputs(const linker *link, const kiln_linker_files *files, kiln_jitlink_job *job)
{
    int result = KILN_NVJITLINK_SUCCESS;
    for (size_t i = 0; !result && i < job->inputs.count; i++) {
        const kiln_jitlink_input *input = &job->inputs.items[i];
        result = link->nvJitLinkAddData(
            link->handle, input->kind, input->code.data,
            input->code.size + (input->kind == KILN_NVJITLINK_INPUT_PTX), input->name);
    }
    /* Even unused, it would add 200 KB of kernels to the program. */
    if (!result && job->needs_device_runtime)
        result = link->nvJitLinkAddFile(link->handle, KILN_NVJITLINK_INPUT_LIBRARY,
                                        files->device_runtime);
    if (!result)
        result = link->nvJitLinkComplete(link->handle);
    return result ? result : fetch_code(link, job);
}

static void run(linker *link, const kiln_linker_files *files, kiln_jitlink_job *job)
{
    job->log = "";
    job->result =
        link->nvJitLinkCreate(&link->handle, (uint32_t)job->options.count, job->options.items);
    if (!job->result)
        job->result = link_inputs(link, files, job);
    if (!link->handle)
        return;
    job->log =
        kiln_format(link->arena, "%s%s",
                    fetch_log(link, link->nvJitLinkGetInfoLogSize, link->nvJitLinkGetInfoLog),
                    fetch_log(link, link->nvJitLinkGetErrorLogSize, link->nvJitLinkGetErrorLog));
    (void)link->nvJitLinkDestroy(&link->handle);
}

bool kiln_jitlink_run(const kiln_linker_files *files, kiln_jitlink_job *job, kiln_arena *arena,
                      clkiln_error *error)
{
    if (!files->library)
        return fail_without_linker(files->release, arena, error);
    linker link = {.arena = arena};
    /* Its own cache would initialise the driver. Not every release of CUDA 12 has the option. */
    if (files->release > FIRST_WITH_LINKER)
        kiln_strings_add(arena, &job->options, "-no-cache");
    if (!load(&link, files, arena, error))
        return false;
    if (job->needs_device_runtime && !files->device_runtime)
        return fail_without_device_runtime(files->release, error);
    /* Not every release is known to be thread-safe. */
    kiln_mutex_lock(kiln_process_mutex());
    run(&link, files, job);
    kiln_mutex_unlock(kiln_process_mutex());
    return kiln_arena_ok(arena, error);
}
