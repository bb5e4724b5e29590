/* One link of NVRTC's objects. */
#include "compiler/nvrtc/calls.h"

#include "compiler/elf.h"
#include "compiler/nvrtc/jitlink.h"
#include "compiler/nvrtc/link_faults.h"
#include "compiler/ptxas.h"

#include <string.h>

typedef struct linking {
    kiln_linker_files files;
    const kiln_strings *options; /* NVRTC's */
    kiln_arena *arena;
    kiln_arena scratch;
    clkiln_error *error;
    kiln_cuda_object *objects;
    size_t count;
    kiln_arch arch;
    kiln_cuda_faults faults;
    kiln_text figures; /* all that the assembler has said */
    kiln_text log;
} linking;

static bool fail_link(linking *job, const char *lines)
{
    kiln_text_add(&job->log, lines);
    return kiln_fail(job->error, CLKILN_ERROR_COMPILE, "the program cannot be linked");
}

static bool read_objects(linking *job, const kiln_task *task)
{
    job->count = task->parts.count;
    job->objects = kiln_new(&job->scratch, job->count, sizeof *job->objects);
    if (!job->objects)
        return kiln_fail_memory(job->error);
    for (size_t i = 0; i < job->count; i++) {
        const kiln_artifact *stored = &task->parts.items[i].object;
        kiln_cuda_object *object = &job->objects[i];
        object->name = kiln_copy(&job->scratch, stored->name);
        if (!kiln_cuda_object_read(object, stored->binary, &job->scratch))
            return kiln_arena_ok(&job->scratch, job->error) &&
                   kiln_fail(job->error, CLKILN_ERROR_CACHE, "the object of %s is damaged",
                             object->name);
        kiln_text_add(&job->figures, object->figures);
    }
    return kiln_arch_parse(job->objects->arch, &job->arch, job->error);
}

/* CUDA 12's linker prints its errors, and leaves them out of its log. */
static bool explain_failure(linking *job, int result, size_t log_start)
{
    if (strstr(kiln_text_bytes(&job->log).data + log_start, "error"))
        return fail_link(job, "");
    if (*job->faults.undefined)
        return fail_link(job, job->faults.undefined);
    return kiln_fail(job->error, CLKILN_ERROR_COMPILE,
                     "nvJitLink failed with the code %d; see the log and the standard error",
                     result);
}

static kiln_jitlink_inputs gather_inputs(linking *job)
{
    static const int kinds[KILN_CUDA_FORM_COUNT] = {[KILN_CUDA_CUBIN] = KILN_NVJITLINK_INPUT_CUBIN,
                                                    [KILN_CUDA_PTX] = KILN_NVJITLINK_INPUT_PTX,
                                                    [KILN_CUDA_LTO_IR] =
                                                        KILN_NVJITLINK_INPUT_LTOIR};
    kiln_jitlink_inputs inputs = {0};
    for (const kiln_cuda_object *each = job->objects; each < job->objects + job->count; each++)
        (void)KILN_PUSH(&job->scratch, &inputs,
                        (kiln_jitlink_input){kinds[each->form], each->code, each->name});
    return inputs;
}

/* LTO IR becomes PTX, and all else a cubin. */
static bool run_linker(linking *job, kiln_bytes *code)
{
    const kiln_cuda_form form = job->objects->form;
    kiln_jitlink_job run = {.inputs = gather_inputs(job),
                            .needs_device_runtime = job->faults.calls_device_runtime,
                            .makes_ptx = form == KILN_CUDA_LTO_IR};
    kiln_strings_format(&job->scratch, &run.options, "-arch=%s", job->objects->arch);
    kiln_nvrtc_add_link_options(job->options, form == KILN_CUDA_LTO_IR, form == KILN_CUDA_PTX,
                                &job->scratch, &run.options);
    if (!kiln_jitlink_run(&job->files, &run, &job->scratch, job->error))
        return false;
    const size_t log_start = job->log.size;
    kiln_text_add(&job->figures, run.log);
    kiln_cuda_add_linker_log(&job->log, kiln_nvrtc_is_verbose(job->options)
                                            ? run.log
                                            : kiln_ptxas_quiet_log(run.log, &job->scratch).data);
    *code = run.code;
    return run.result == KILN_NVJITLINK_SUCCESS || explain_failure(job, run.result, log_start);
}

/* LTO IR does not show its symbols, so it first becomes one object of PTX. */
static bool optimize(linking *job)
{
    kiln_bytes ptx = {0};
    if (!run_linker(job, &ptx))
        return false;
    kiln_cuda_object *whole = job->objects;
    whole->name = job->count > 1 ? "the program" : whole->name;
    whole->form = KILN_CUDA_PTX;
    whole->ptx = ptx.data;
    whole->code = kiln_bytes_of(ptx.data);
    whole->symbols = kiln_ptx_read_symbols(&job->scratch, ptx.data);
    job->count = 1;
    return true;
}

/* The assembler may have made a whole program after all, of which the linker would keep nothing. */
static bool is_program_already(const linking *job)
{
    return job->count == 1 && kiln_elf_type(job->objects->code) == KILN_ELF_EXECUTABLE;
}

static bool make_code(linking *job, kiln_bytes *code)
{
    *code = job->objects->code;
    if (*job->faults.clashes)
        return fail_link(job, job->faults.clashes);
    if (job->count > 1 || !job->arch.is_virtual)
        return is_program_already(job) || run_linker(job, code);
    return kiln_cuda_check_ptx(&job->faults, job->objects->arch, &job->log, job->error);
}

static bool measure(linking *job, kiln_artifact *artifact)
{
    clkiln_resources *rows = kiln_artifact_start_resources(artifact, job->arena);
    if (!rows)
        return kiln_fail_memory(job->error);
    kiln_text ptx = {.arena = &job->scratch};
    for (size_t i = 0; i < job->count; i++)
        kiln_text_add(&ptx, job->objects[i].ptx);
    kiln_ptxas_read_linked_resources(kiln_text_bytes(&job->figures).data,
                                     kiln_text_bytes(&ptx).data, artifact->binary,
                                     &artifact->kernels, rows, &job->scratch);
    return true;
}

static bool run(linking *job, const kiln_task *task, kiln_artifact *artifact)
{
    if (!read_objects(job, task) || (job->objects->form == KILN_CUDA_LTO_IR && !optimize(job)))
        return false;
    job->faults = kiln_cuda_find_faults(job->objects, job->count, &job->scratch);
    kiln_bytes code = {0};
    if (!kiln_arena_ok(&job->scratch, job->error) || !make_code(job, &code) ||
        !kiln_cuda_name_symbols(job->objects, job->count, job->arena, artifact, job->error))
        return false;
    artifact->binary = kiln_copy_bytes(job->arena, code);
    artifact->is_final = true;
    return measure(job, artifact) && kiln_arena_ok(&job->scratch, job->error) &&
           kiln_arena_ok(job->arena, job->error);
}

bool kiln_nvrtc_link(const kiln_device *device, void *context, const kiln_task *task,
                     kiln_arena *arena, kiln_artifact *artifact, clkiln_error *error)
{
    (void)context;
    const kiln_nvrtc_state *state = device->extra;
    linking job = {.files = kiln_linker_find(&state->toolkit, arena),
                   .options = &task->unit.options,
                   .arena = arena,
                   .error = error,
                   .faults = {"", "", false},
                   .log.arena = arena};
    job.figures.arena = &job.scratch;
    const bool is_linked = run(&job, task, artifact);
    artifact->log = kiln_text_bytes(&job.log);
    kiln_arena_free(&job.scratch);
    return is_linked;
}
