/* A compile of OpenCL C with NVRTC: translate, compile, and learn from a failure. */
#include "compiler/nvrtc/calls.h"

#include "translate/explain.h"
#include "translate/translate.h"

static kiln_unit translated(const kiln_unit *unit, const kiln_cl_lessons *lessons,
                            kiln_arena *arena)
{
    kiln_strings texts = {0};
    for (size_t i = 0; i < unit->files.count; i++)
        kiln_strings_add(arena, &texts, unit->files.items[i].text.data);
    kiln_strings_add(arena, &texts, unit->source.data);
    texts = kiln_opencl_to_cuda(arena, &texts, lessons);
    kiln_unit result = *unit;
    result.files.count = result.files.capacity = 0;
    result.files.items = NULL;
    for (size_t i = 0; i < unit->files.count && !arena->failed; i++) {
        kiln_unit_file file = unit->files.items[i];
        file.text = kiln_bytes_of(texts.items[i]);
        (void)KILN_PUSH(arena, &result.files, file);
    }
    if (!arena->failed)
        result.source = kiln_bytes_of(
            kiln_format(arena, "%s" KILN_OPENCL_EPILOGUE, texts.items[unit->files.count]));
    return result;
}

/* NVRTC's own -Werror wants a list of kinds, and its -w would hide what names a refusal. */
static kiln_strings without_warning_options(const kiln_strings *options, kiln_arena *arena)
{
    kiln_strings kept = {0};
    for (size_t i = 0; i < options->count; i++)
        if (!kiln_has_word("-w -Werror", options->items[i]))
            kiln_strings_add(arena, &kept, options->items[i]);
    return kept;
}

static bool names_half(const kiln_unit *unit, kiln_arena *arena)
{
    bool found = kiln_opencl_names_half(arena, unit->source.data);
    for (size_t i = 0; !found && i < unit->files.count; i++)
        found = kiln_opencl_names_half(arena, unit->files.items[i].text.data);
    return found;
}

static bool compile_once(const kiln_nvrtc *nvrtc, const kiln_task *task,
                         const kiln_cl_lessons *lessons, kiln_arena *arena, kiln_artifact *artifact,
                         clkiln_error *error)
{
    kiln_arena scratch = {0};
    kiln_task cuda = *task;
    cuda.unit = translated(&task->unit, lessons, &scratch);
    cuda.unit.options = without_warning_options(&task->unit.options, &scratch);
    if (!names_half(&task->unit, &scratch))
        kiln_strings_add(&scratch, &cuda.unit.options, "-D" KILN_OPENCL_WITHOUT_HALF);
    const bool is_compiled =
        kiln_arena_ok(&scratch, error) && kiln_nvrtc_compile(nvrtc, &cuda, arena, artifact, error);
    kiln_arena_free(&scratch);
    return is_compiled;
}

static kiln_cl_warnings warnings_under(const kiln_strings *options)
{
    return kiln_strings_have(options, "-w")        ? KILN_CL_WARNINGS_HIDDEN
           : kiln_strings_have(options, "-Werror") ? KILN_CL_WARNINGS_AS_ERRORS
                                                   : KILN_CL_WARNINGS_SHOWN;
}

bool kiln_nvrtc_compile_opencl(const kiln_nvrtc *nvrtc, const kiln_task *task, kiln_arena *arena,
                               kiln_artifact *artifact, clkiln_error *error)
{
    const kiln_artifact empty = *artifact;
    kiln_cl_lessons lessons = {0};
    clkiln_error failure;
    bool is_compiled = false;
    const char *log = NULL;
    do {
        *artifact = empty;
        failure = (clkiln_error){0};
        is_compiled = compile_once(nvrtc, task, &lessons, arena, artifact, &failure);
        log = kiln_copy_bytes(arena, artifact->log).data;
    } while (failure.status == CLKILN_ERROR_COMPILE && kiln_cl_learn(arena, &lessons, log));

    const kiln_cl_log told = kiln_cl_explain(arena, log, warnings_under(&task->unit.options));
    artifact->log = kiln_bytes_of(told.text);
    if (!is_compiled && error)
        *error = failure;
    if (!is_compiled)
        return false;
    if (told.has_promoted)
        return kiln_fail(error, CLKILN_ERROR_COMPILE, "-Werror makes a warning an error");
    return kiln_arena_ok(arena, error);
}
