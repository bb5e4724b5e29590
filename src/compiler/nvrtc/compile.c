/* One compile with NVRTC. */
#include "compiler/nvrtc/calls.h"

#include "compiler/elf.h"
#include "compiler/nvrtc/advice.h"
#include "compiler/nvrtc/headers.h"
#include "compiler/nvrtc/link_faults.h"
#include "compiler/ptxas.h"
#include "os/path.h"

#include <string.h>

typedef struct compilation {
    const kiln_nvrtc *nvrtc;
    const kiln_unit *unit;
    kiln_arena *arena;
    kiln_arena scratch;
    clkiln_error *error;
    kiln_arch arch;
    bool needs_resources;
    bool is_verbose;       /* at the user's wish */
    const char *nvrtc_log; /* with all that the assembler said */
    kiln_text log;
    kiln_strings options;
    kiln_nvrtc_program program;
} compilation;

static bool is_opencl(const compilation *job)
{
    return job->unit->flags & KILN_UNIT_OPENCL_AS_CUDA;
}

/* These change nothing in the result, or nothing that the device's identity does not cover. */
static void add_local_options(compilation *job)
{
    const kiln_nvrtc *nvrtc = job->nvrtc;
    const kiln_strings *include_dirs = &nvrtc->toolkit->include_dirs;
    for (size_t i = 0; i < include_dirs->count; i++)
        kiln_strings_format(&job->scratch, &job->options, "--include-path=%s",
                            include_dirs->items[i]);
    /* Not by default: the code stays the same, but a cubin has a note of the assembler's options.
     */
    if (job->needs_resources && !job->is_verbose)
        kiln_strings_add(&job->scratch, &job->options, "--ptxas-options=-v");
    /* By default NVRTC raises the whole process's stack limit for a while, racing with itself. */
    kiln_strings_add(&job->scratch, &job->options, "--modify-stack-limit=false");
    /* Its own cache would initialise the driver, and store each program a second time. */
    if (nvrtc->major * 100 + nvrtc->minor >= 1209)
        kiln_strings_add(&job->scratch, &job->options, "--no-cache");
}

static bool gather_options(compilation *job)
{
    const kiln_strings *given = &job->unit->options;
    const char *wanted = given->count ? kiln_after(given->items[0], KILN_ARCH_OPTION) : NULL;
    if (!wanted)
        return kiln_fail(job->error, CLKILN_ERROR_INPUT, "no CUDA architecture is named");
    if (!kiln_arch_parse(wanted, &job->arch, job->error) ||
        !kiln_arch_choose(job->nvrtc, &job->arch, job->error))
        return false;
    const char *chosen = kiln_arch_name(&job->scratch, job->arch);
    if (strcmp(wanted, chosen) != 0)
        kiln_text_format(&job->log, "note: NVRTC %d.%d does not know %s, so it compiles for %s\n",
                         job->nvrtc->major, job->nvrtc->minor, wanted, chosen);
    kiln_strings_format(&job->scratch, &job->options, KILN_ARCH_OPTION "%s", chosen);
    for (size_t i = 1; i < given->count; i++)
        kiln_strings_add(&job->scratch, &job->options, given->items[i]);
    /* Only link-time optimization can join several parts into one PTX text. */
    if (job->arch.is_virtual && (job->unit->flags & KILN_UNIT_HAS_SIBLINGS) &&
        job->nvrtc->nvrtcGetLTOIR)
        kiln_strings_add(&job->scratch, &job->options, "-dlto");
    add_local_options(job);
    return true;
}

static kiln_nvrtc_texts gather_texts(compilation *job)
{
    kiln_nvrtc_headers headers = kiln_nvrtc_gather_headers(job->unit, &job->scratch);
    const char *source = kiln_avoid_old_libcudacxx(job->nvrtc->toolkit, job->unit,
                                                   job->unit->source.data, &headers, &job->scratch);
    return (kiln_nvrtc_texts){source, headers, job->unit->instances};
}

static void destroy_program(compilation *job)
{
    if (job->program)
        (void)job->nvrtc->nvrtcDestroyProgram(&job->program);
    job->program = NULL;
}

static bool create_program(compilation *job, const kiln_nvrtc_texts *texts)
{
    const kiln_nvrtc_headers *headers = &texts->headers;
    destroy_program(job);
    if (!kiln_arena_ok(&job->scratch, job->error) ||
        !KILN_NVRTC_CALL(job->nvrtc, job->error, nvrtcCreateProgram, &job->program, texts->source,
                         KILN_NVRTC_PROGRAM, (int)headers->names.count, headers->texts.items,
                         headers->names.items))
        return false;
    const kiln_strings *instances = &texts->instances;
    for (size_t i = 0; i < instances->count; i++)
        if (!KILN_NVRTC_CALL(job->nvrtc, job->error, nvrtcAddNameExpression, job->program,
                             instances->items[i]))
            return false;
    return true;
}

/* One of NVRTC's outputs, followed by a NUL. */
static bool fetch(compilation *job, int (*get_size)(kiln_nvrtc_program, size_t *),
                  int (*get)(kiln_nvrtc_program, char *), kiln_arena *arena, kiln_bytes *output)
{
    const char *call = "fetching NVRTC's output";
    size_t size = 0;
    if (!kiln_nvrtc_check(job->nvrtc, call, get_size(job->program, &size), job->error))
        return false;
    char *data = kiln_new(arena, size + 1, 1);
    if (!data)
        return kiln_fail_memory(job->error);
    *output = (kiln_bytes){data, size};
    return size == 0 || kiln_nvrtc_check(job->nvrtc, call, get(job->program, data), job->error);
}

static bool fetch_log(compilation *job)
{
    const kiln_nvrtc *nvrtc = job->nvrtc;
    kiln_bytes log = {0};
    if (!fetch(job, nvrtc->nvrtcGetProgramLogSize, nvrtc->nvrtcGetProgramLog, &job->scratch, &log))
        return false;
    /* The assembler's errors come after a NUL if it had anything else to say. */
    kiln_text whole = {.arena = &job->scratch};
    for (const char *part = log.data; part < log.data + log.size; part += strlen(part) + 1)
        kiln_text_add(&whole, part);
    job->nvrtc_log = kiln_nvrtc_advise(nvrtc, kiln_text_bytes(&whole).data, &job->scratch);
    return true;
}

static bool compile(compilation *job, const kiln_nvrtc_texts *texts, const kiln_strings *options)
{
    job->nvrtc_log = "";
    if (!create_program(job, texts))
        return false;
    const int result =
        job->nvrtc->nvrtcCompileProgram(job->program, (int)options->count, options->items);
    return fetch_log(job) &&
           kiln_nvrtc_check(job->nvrtc, "nvrtcCompileProgram", result, job->error);
}

/* Its errors are not reported, as the plain compile that follows tells the true ones. */
static const char *try_with_option(void *user, const kiln_nvrtc_texts *texts, const char *option)
{
    compilation *job = user;
    kiln_strings options = {0};
    kiln_strings_add_all(&job->scratch, &options, &job->options);
    kiln_strings_add(&job->scratch, &options, option);
    clkiln_error *error = job->error;
    job->error = NULL;
    const bool is_compiled = compile(job, texts, &options);
    job->error = error;
    return is_compiled ? job->nvrtc_log : NULL;
}

static bool compile_fastest_way(compilation *job, const kiln_task *task)
{
    const kiln_nvrtc_texts texts = gather_texts(job);
    const kiln_pch_request request = {task, &texts, &job->options, try_with_option, job};
    job->nvrtc_log =
        job->nvrtc->pch ? kiln_pch_compile(job->nvrtc->pch, &request, &job->scratch) : NULL;
    return job->nvrtc_log || compile(job, &texts, &job->options);
}

static void finish_log(compilation *job, kiln_artifact *artifact)
{
    kiln_text_add(&job->log, job->needs_resources && !job->is_verbose
                                 ? kiln_ptxas_quiet_log(job->nvrtc_log, &job->scratch).data
                                 : job->nvrtc_log);
    artifact->log = kiln_text_bytes(&job->log);
}

static bool fetch_instances(compilation *job, kiln_strings *pairs)
{
    for (size_t i = 0; i < job->unit->instances.count; i++) {
        const char *instance = job->unit->instances.items[i];
        const char *symbol;
        if (!KILN_NVRTC_CALL(job->nvrtc, job->error, nvrtcGetLoweredName, job->program, instance,
                             &symbol))
            return false;
        kiln_strings_add(&job->scratch, pairs, instance);
        kiln_strings_add(&job->scratch, pairs, symbol);
    }
    return true;
}

static bool fetch_object(compilation *job, kiln_cuda_object *made)
{
    const kiln_nvrtc *nvrtc = job->nvrtc;
    kiln_arena *scratch = &job->scratch;
    if (!fetch(job, nvrtc->nvrtcGetPTXSize, nvrtc->nvrtcGetPTX, scratch, &made->code))
        return false;
    made->code = kiln_bytes_of(made->code.data);
    made->ptx = made->code.data;
    made->form = job->arch.is_virtual ? KILN_CUDA_PTX : KILN_CUDA_CUBIN;
    if (!*made->ptx && (job->unit->flags & KILN_UNIT_OBJECT) && nvrtc->nvrtcGetLTOIR) {
        made->form = KILN_CUDA_LTO_IR;
        return fetch(job, nvrtc->nvrtcGetLTOIRSize, nvrtc->nvrtcGetLTOIR, scratch, &made->code);
    }
    return job->arch.is_virtual ||
           fetch(job, nvrtc->nvrtcGetCUBINSize, nvrtc->nvrtcGetCUBIN, scratch, &made->code);
}

/* PTX has no figures until a driver assembles it. */
static bool measure(compilation *job, const char *ptx, kiln_artifact *artifact)
{
    if (!job->needs_resources && !job->is_verbose)
        return true;
    clkiln_resources *rows = kiln_artifact_start_resources(artifact, job->arena);
    if (!rows)
        return kiln_fail_memory(job->error);
    kiln_ptxas_read_resources(job->nvrtc_log, ptx, &artifact->kernels, rows, &job->scratch);
    return true;
}

static bool make_program(compilation *job, kiln_cuda_object *made, kiln_artifact *artifact)
{
    made->symbols = kiln_ptx_read_symbols(&job->scratch, made->ptx);
    if (kiln_elf_type(made->code) != KILN_ELF_EXECUTABLE) {
        const kiln_cuda_faults faults = kiln_cuda_find_faults(made, 1, &job->scratch);
        const bool is_whole = kiln_cuda_check_ptx(&faults, made->arch, &job->log, job->error);
        artifact->log = kiln_text_bytes(&job->log);
        if (!is_whole)
            return false;
    }
    artifact->binary = kiln_copy_bytes(job->arena, made->code);
    return kiln_arena_ok(&job->scratch, job->error) &&
           kiln_cuda_name_symbols(made, 1, job->arena, artifact, job->error) &&
           measure(job, made->ptx, artifact);
}

static bool fetch_code(compilation *job, kiln_artifact *artifact)
{
    kiln_cuda_object made = {.arch = kiln_arch_name(&job->scratch, job->arch),
                             .figures = job->nvrtc_log,
                             .name = "the program"};
    if (!fetch_object(job, &made))
        return false;
    if (made.code.size == 0)
        return kiln_fail(job->error, CLKILN_ERROR_INPUT,
                         "with these options NVRTC makes nothing to load; leave out -optix-ir and "
                         "the like");
    if (!fetch_instances(job, &made.instances))
        return false;
    artifact->is_final = true;
    if (!(job->unit->flags & KILN_UNIT_OBJECT))
        return make_program(job, &made, artifact);
    artifact->binary = kiln_cuda_object_write(&made, job->arena);
    return true;
}

static bool run(compilation *job, const kiln_task *task, kiln_artifact *artifact)
{
    /* Files that NVRTC read itself would not be translated, and could change their meaning. */
    if (is_opencl(job) && (job->unit->flags & KILN_UNIT_UNCACHEABLE))
        return kiln_fail(job->error, CLKILN_ERROR_UNSUPPORTED,
                         "to compile OpenCL C as CUDA, clkiln must know every included file; "
                         "name them in plain #include lines, not through options or computed "
                         "macros");
    if (!gather_options(job))
        return false;
    const bool is_compiled = compile_fastest_way(job, task);
    finish_log(job, artifact);
    return is_compiled && fetch_code(job, artifact) && kiln_arena_ok(&job->scratch, job->error) &&
           kiln_arena_ok(job->arena, job->error);
}

bool kiln_nvrtc_compile(const kiln_nvrtc *nvrtc, const kiln_task *task, kiln_arena *arena,
                        kiln_artifact *artifact, clkiln_error *error)
{
    /* An object keeps the assembler's figures for any later link. */
    compilation job = {.nvrtc = nvrtc,
                       .unit = &task->unit,
                       .arena = arena,
                       .error = error,
                       .needs_resources =
                           task->needs_resources || (task->unit.flags & KILN_UNIT_OBJECT),
                       .is_verbose = kiln_nvrtc_is_verbose(&task->unit.options),
                       .log.arena = arena};
    const bool is_compiled = run(&job, task, artifact);
    destroy_program(&job);
    kiln_arena_free(&job.scratch);
    return is_compiled;
}
