#include "translate/explain.h"

#include "os/text.h"
#include "translate/tokens.h"

#include <string.h>

#define UNDEFINED(pattern) "identifier \"" pattern "\" is undefined*"
#define NOT_COVERED " is not covered in OpenCL C as CUDA"
#define IMAGE "an image"
#define SAMPLER "a sampler"
#define SUB_GROUP "a sub-group function"
#define VERSION_2 "OpenCL C 2.0"
#define FUNCTION "this built-in function"
#define LOCAL "local in this place"

/* The first that matches a message counts. */
static const struct {
    const char *pattern;
    const char *construct;
} refusals[] = {
    {UNDEFINED("image[123]d_*t"), IMAGE},
    {UNDEFINED("*read_only"), IMAGE},
    {UNDEFINED("*write_only"), IMAGE},
    {UNDEFINED("*read_write"), IMAGE},
    {UNDEFINED("read_image*"), IMAGE},
    {UNDEFINED("write_image*"), IMAGE},
    {UNDEFINED("get_image_*"), IMAGE},
    {UNDEFINED("sampler_t"), SAMPLER},
    {UNDEFINED("CLK_ADDRESS_*"), SAMPLER},
    {UNDEFINED("CLK_FILTER_*"), SAMPLER},
    {UNDEFINED("CLK_NORMALIZED_*"), SAMPLER},
    {UNDEFINED("sub_group_*"), SUB_GROUP},
    {UNDEFINED("intel_sub_group_*"), SUB_GROUP},
    {UNDEFINED("get_*sub_group*"), SUB_GROUP},
    {UNDEFINED("work_group_*"), VERSION_2},
    {UNDEFINED("atomic_*"), VERSION_2},
    {UNDEFINED("memory_order*"), VERSION_2},
    {UNDEFINED("memory_scope*"), VERSION_2},
    {UNDEFINED("get_*_linear_id"), VERSION_2},
    {UNDEFINED("get_enqueued_*"), VERSION_2},
    {UNDEFINED("get_default_queue"), VERSION_2},
    {UNDEFINED("enqueue_*"), VERSION_2},
    {UNDEFINED("ndrange_*"), VERSION_2},
    {UNDEFINED("queue_t"), VERSION_2},
    {UNDEFINED("clk_event_t"), VERSION_2},
    {UNDEFINED("*generic"), VERSION_2},
    {UNDEFINED("*pipe"), VERSION_2},
    {UNDEFINED("to_global"), VERSION_2},
    {UNDEFINED("to_local"), VERSION_2},
    {UNDEFINED("to_private"), VERSION_2},
    {UNDEFINED("ctz"), VERSION_2},
    {UNDEFINED("convert_*_rt[ezpn]"), "this rounding of a conversion"},
    {UNDEFINED("get_work_dim"), FUNCTION},
    {UNDEFINED("async_work_group_strided_copy"), FUNCTION},
    {UNDEFINED("__kiln_offset_*"), "a local argument inside #if"},
    {"*local_is_not_covered_here*", LOCAL},
    {"*noexcept*__global__*", "a local argument of a kernel that a macro or an #if declares"},
    {"*exception specification*", "a local argument of a kernel that a macro or an #if declares"},
    {"*attribute \"reqd_work_group_size\"*", "reqd_work_group_size apart from its kernel's name"},
    {"attributes are not allowed here*", "an attribute that an #if or a macro parts from kernel"},
    {"unknown attribute*", "this attribute"},
    {"unrecognized #pragma*", "this pragma"},
    {"*of type \"*void *\" *of type*", "converting a void * without a cast"},
    {"*of type \"const *\" *of type*", "dropping const without a cast"},
    {"*of type \"* *\" *of type \"* *\"*", "converting between pointer types without a cast"},
};

const char *kiln_cl_plain_names(kiln_arena *arena, const char *text)
{
    kiln_text plain = {.arena = arena};
    for (const char *prefix; (prefix = strstr(text, KILN_CL_NAME_PREFIX));
         text = prefix + strlen(KILN_CL_NAME_PREFIX))
        kiln_text_append(&plain, text, (size_t)(prefix - text));
    kiln_text_add(&plain, text);
    return kiln_text_bytes(&plain).data;
}

typedef struct explainer {
    kiln_text out;
    kiln_cl_warnings warnings;
    bool has_promoted;
    /* __KILN_REFUSE gives a remark that names the construct, and then an error that does not. */
    const char *refused;
} explainer;

static const char *construct_of(const char *message)
{
    for (size_t i = 0; i < KILN_COUNT(refusals); i++)
        if (kiln_matches_pattern(refusals[i].pattern, message))
            return refusals[i].construct;
    return NULL;
}

static void add_error(explainer *state, const char *message)
{
    message = kiln_cl_plain_names(state->out.arena, message);
    const char *construct = construct_of(message);
    if (state->refused && kiln_starts_with(message, "unrecognized #pragma"))
        kiln_text_format(&state->out, "%.*s" NOT_COVERED, (int)strcspn(state->refused, "\""),
                         state->refused);
    else if (construct)
        kiln_text_format(&state->out, "%s" NOT_COVERED ": %s", construct, message);
    else
        kiln_text_add(&state->out, message);
    state->refused = NULL;
}

/* What follows `words`, if they are in `line`. */
static const char *after(const char *line, const char *words)
{
    return kiln_after(strstr(line, words), words);
}

/* Adds a line that is not indented. False if it is left out, and so must be what it quotes. */
static bool add_heading(explainer *state, const char *line)
{
    const char *construct = after(line, "#pragma message: \"__kiln_refused ");
    const char *warning = strstr(line, "): warning");
    const char *message = after(line, "): error: ");
    const bool is_advice = kiln_starts_with(line, "Remark: The warnings");
    state->refused = construct ? construct : state->refused;
    if (construct || (warning && state->warnings == KILN_CL_WARNINGS_HIDDEN) ||
        (is_advice && state->warnings != KILN_CL_WARNINGS_SHOWN))
        return false;
    if (message) {
        kiln_text_append(&state->out, line, (size_t)(message - line));
        add_error(state, message);
    } else if (warning && state->warnings == KILN_CL_WARNINGS_AS_ERRORS) {
        kiln_text_format(&state->out, "%.*s): error%s", (int)(warning - line), line,
                         after(warning, "warning"));
        state->has_promoted = true;
    } else {
        kiln_text_add(&state->out, line);
    }
    kiln_text_add(&state->out, "\n");
    return true;
}

kiln_cl_log kiln_cl_explain(kiln_arena *arena, const char *log, kiln_cl_warnings warnings)
{
    explainer state = {.out.arena = arena, .warnings = warnings};
    for (bool is_shown = true; *log;) {
        const char *line = kiln_copy_bytes(arena, kiln_take_line(&log)).data;
        if (*line && *line != ' ')
            is_shown = add_heading(&state, line);
        else if (is_shown)
            kiln_text_format(&state.out, "%s\n", line);
    }
    return (kiln_cl_log){kiln_text_bytes(&state.out).data, state.has_promoted};
}
