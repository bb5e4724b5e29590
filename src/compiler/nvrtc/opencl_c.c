/* A compile of OpenCL C with NVRTC: translate, compile, and learn from a failure. */
#include "compiler/nvrtc/calls.h"

#include "translate/explain.h"
#include "translate/translate.h"

#include <string.h>

typedef struct attempt {
    const kiln_nvrtc *nvrtc;
    const kiln_task *task;
    kiln_arena scratch;
    kiln_strings texts; /* the unit's files and then its source, as last translated */
    kiln_cl_lessons lessons;
    bool needs_all_errors;
} attempt;

/* False if that gives the same texts as the last time. */
static bool translate(attempt *state)
{
    const kiln_unit *unit = &state->task->unit;
    kiln_strings texts = {0};
    for (size_t i = 0; i < unit->files.count; i++)
        kiln_strings_add(&state->scratch, &texts, unit->files.items[i].text.data);
    kiln_strings_add(&state->scratch, &texts, unit->source.data);
    const kiln_strings before = state->texts;
    state->texts = kiln_opencl_to_cuda(&state->scratch, &texts, &state->lessons);
    return !state->scratch.failed && !kiln_strings_equal(&before, &state->texts);
}

static kiln_unit as_cuda(const kiln_unit *unit, const kiln_strings *texts, kiln_arena *arena)
{
    kiln_unit cuda = *unit;
    cuda.source = kiln_bytes_of(
        kiln_format(arena, "%s" KILN_OPENCL_EPILOGUE, texts->items[texts->count - 1]));
    cuda.files.items = kiln_new(arena, unit->files.count, sizeof *cuda.files.items);
    for (size_t i = 0; cuda.files.items && i < unit->files.count; i++) {
        cuda.files.items[i] = unit->files.items[i];
        cuda.files.items[i].text = kiln_bytes_of(texts->items[i]);
    }
    /* NVRTC's own -Werror wants a list of kinds, and its -w would hide what names a refusal. */
    cuda.options = (kiln_strings){0};
    for (size_t i = 0; i < unit->options.count; i++)
        if (!kiln_has_word("-w -Werror", unit->options.items[i]))
            kiln_strings_add(arena, &cuda.options, unit->options.items[i]);
    kiln_opencl_add_header_options(arena, texts, &cuda.options);
    return cuda;
}

/* Whether a failure leads to other texts, which are worth another try. */
static bool revise(attempt *state, kiln_bytes failure)
{
    const char *log = kiln_copy_bytes(&state->scratch, failure).data;
    state->needs_all_errors |= strstr(log, "Error limit reached") && strstr(log, "vector_at<");
    while (kiln_cl_learn(&state->scratch, &state->lessons, log))
        if (translate(state))
            return true;
    return false;
}

/* The artifact and the error are those of the last try. */
static bool compile_until_learned(attempt *state, kiln_arena *arena, kiln_artifact *artifact,
                                  clkiln_error *error)
{
    const kiln_artifact empty = *artifact;
    for (bool is_new = translate(state); is_new;
         is_new = error->status == CLKILN_ERROR_COMPILE && revise(state, artifact->log)) {
        kiln_task task = *state->task;
        task.unit = as_cuda(&task.unit, &state->texts, &state->scratch);
        /* Each vector ?: shows as an error. At 100 a try, the time would be quadratic. */
        if (state->needs_all_errors)
            kiln_strings_add(&state->scratch, &task.unit.options, "-Xcudafe=--error_limit=100000");
        *artifact = empty;
        *error = (clkiln_error){0};
        if (!state->scratch.failed &&
            kiln_nvrtc_compile(state->nvrtc, &task, arena, artifact, error))
            return true;
    }
    (void)kiln_arena_ok(&state->scratch, error);
    return false;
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
    attempt state = {.nvrtc = nvrtc, .task = task};
    clkiln_error failure = {0};
    const bool is_compiled = compile_until_learned(&state, arena, artifact, &failure);
    kiln_arena_free(&state.scratch);
    const kiln_cl_log log = kiln_cl_explain(arena, kiln_copy_bytes(arena, artifact->log).data,
                                            warnings_under(&task->unit.options));
    artifact->log = kiln_bytes_of(log.text);
    if (!is_compiled && error)
        *error = failure;
    if (is_compiled && log.has_promoted)
        return kiln_fail(error, CLKILN_ERROR_COMPILE, "-Werror makes a warning an error");
    return is_compiled && kiln_arena_ok(arena, error);
}
