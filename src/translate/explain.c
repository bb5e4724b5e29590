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
#define SWIZZLE "assigning to a swizzle through a macro or parentheses"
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
    {UNDEFINED("@(acospi|asinpi|atanpi|atan2pi|tanpi|lgamma_r|maxmag|minmag|rootn)"), FUNCTION},
    {UNDEFINED("@(mad_sat|upsample|vec_step)"), FUNCTION},
    {"function \"__kiln_opencl::@(ilogb|nan|remquo)(*", FUNCTION},
    {"function \"__kiln_opencl::*T=*@(char|short), *", "this function of a scalar char or short"},
    {"more than one constructor applies*::vec<*", "this form of a cast to a vector"},
    {"no operator \"?([-+*/%&|^]|<<|>>)=\" *types are: const __kiln::vec<*", SWIZZLE},
    {"no operator \"@(++|--)\" *types are: ?(++ |-- )const __kiln::vec<*", SWIZZLE},
    {"*no member \"__kiln_@(read|write)\"*",
     "a member named like a swizzle and declared by a macro"},
    {"no instance of * types are: (*bool*", "a bool or a comparison as this argument"},
    {"*local_is_not_covered_here*", LOCAL},
    {"*exception specification*", "a local argument of a kernel that a macro or an #if declares"},
    {"*attribute \"reqd_work_group_size\"*", "reqd_work_group_size apart from its kernel's name"},
    {"attributes are not allowed here*", "an attribute that an #if or a macro parts from kernel"},
    {"@(incrementing a bool value|bool type) is not allowed*", "++ or -- on a bool"},
    {"unknown attribute*", "this attribute"},
    {"unrecognized #pragma*", "this pragma"},
    {"cast to incomplete array type*", "a compound literal of an array"},
    {"*of type \"*void [*]\" *of type \"*[*]\"*", "converting a void * without a cast"},
    {"*of type \"@(const|volatile) *[*]\" *of type*", "dropping const or volatile without a cast"},
    {"*of type \"*[*]\" *of type \"*[*]\"*", "converting between pointer types without a cast"},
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

/* One line of a log, and the indented or empty ones after it, which quote and explain. */
typedef struct entry {
    const char *heading;
    const char *details;
} entry;

typedef struct explainer {
    kiln_text out;
    kiln_cl_warnings warnings;
    bool has_promoted;
    bool has_undefined;
    bool has_refused_image; /* or a sampler */
    /* __KILN_REFUSE gives a remark that names the construct, and then an error that does not. */
    const char *refused;
} explainer;

/* An older NVRTC gives the place of a detail in a line of its own. */
static bool is_detail(kiln_arena *arena, const char *log)
{
    return *log == ' ' || *log == '\n' ||
           kiln_ends_with(kiln_copy_bytes(arena, kiln_take_line(&log)).data, "): here");
}

static entry take_entry(kiln_arena *arena, const char **log)
{
    const char *heading = kiln_copy_bytes(arena, kiln_take_line(log)).data;
    const char *details = *log;
    while (is_detail(arena, *log))
        kiln_take_line(log);
    return (entry){heading,
                   kiln_copy_bytes(arena, (kiln_bytes){details, (size_t)(*log - details)}).data};
}

/* What follows `words`, if they are in `line`. */
static const char *after(const char *line, const char *words)
{
    return kiln_after(strstr(line, words), words);
}

static const char *construct_of(kiln_arena *arena, const char *message, const char *details)
{
    /* Enough for the types of the operands, and few enough to match quickly. */
    enum { MOST = 400 };
    if (strstr(details, "[__kiln_index(") &&
        kiln_matches_pattern("@(*modifiable lvalue*|no operator \"@(?([-+*/])=|++|--)\" *)",
                             message))
        return "with packed structs, this form of assigning to a vector's subscript";
    const char *types = strstr(details, " types are: ");
    const char *text =
        kiln_format(arena, "%.*s%.*s", MOST, message,
                    types ? (int)KILN_MIN(strcspn(types, "\n"), MOST) : 0, types ? types : "");
    for (size_t i = 0; i < KILN_COUNT(refusals); i++)
        if (kiln_matches_pattern(refusals[i].pattern, text))
            return refusals[i].construct;
    return NULL;
}

static const char *explained(explainer *state, const char *message, const char *details)
{
    kiln_arena *arena = state->out.arena;
    const char *refused = state->refused;
    state->refused = NULL;
    if (refused && kiln_starts_with(message, "unrecognized #pragma"))
        return kiln_format(arena, "%.*s" NOT_COVERED, (int)strcspn(refused, "\""), refused);
    message = kiln_cl_plain_names(arena, message);
    const char *construct = construct_of(arena, message, details);
    state->has_refused_image |=
        construct && (!strcmp(construct, IMAGE) || !strcmp(construct, SAMPLER));
    return construct ? kiln_format(arena, "%s" NOT_COVERED ": %s", construct, message) : message;
}

/* The last place that the details name, as "file(line)"; or NULL. */
static const char *last_place(kiln_arena *arena, const char *details)
{
    const char *place = NULL;
    while (*details) {
        const char *line = kiln_copy_bytes(arena, kiln_take_line(&details)).data;
        const char *number = after(line, "\" at line ");
        const int digits = number ? (int)strspn(number, "0123456789") : 0;
        const char *file = number ? kiln_after(number + digits, " of ") : NULL;
        if (file)
            place = kiln_format(arena, "%s(%.*s)", file, digits, number);
        else if (kiln_ends_with(line, "): here"))
            place = kiln_format(arena, "%.*s", (int)(strlen(line) - strlen(": here")), line);
    }
    return place;
}

/* A check in one of the header's templates is told at the program's line that led there. */
static bool add_failed_check(explainer *state, const char *message, const entry *error)
{
    const char *reason = kiln_after(message, "static assertion failed with \"");
    const char *place = last_place(state->out.arena, error->details);
    if (!reason || !place || !kiln_starts_with(error->heading, "clkiln/opencl_as_cuda"))
        return false;
    kiln_text_format(&state->out, "%s: error: %.*s\n\n", place, (int)strcspn(reason, "\""), reason);
    return true;
}

/* With an undefined type first, a kernel's parameters are taken for a variable's initializer. */
static bool is_misreading(const explainer *state, const char *message)
{
    return state->has_undefined &&
           (kiln_starts_with(message, "attribute \"__global__\" does not apply") ||
            kiln_matches_pattern("incomplete type ?(\"void\" )is not allowed", message));
}

/* NVRTC skips the parameters after one of an unknown type, and then misses each of them. */
static bool follows_from_image(const explainer *state, const char *message)
{
    return state->has_refused_image && !construct_of(state->out.arena, message, "") &&
           kiln_matches_pattern("@(" UNDEFINED("*") "|expected a \"[);]\"*)", message);
}

static void add_error(explainer *state, const char *message, const entry *error)
{
    if (!is_misreading(state, message) && !follows_from_image(state, message) &&
        !add_failed_check(state, message, error))
        kiln_text_format(&state->out, "%.*s%s\n%s", (int)(message - error->heading), error->heading,
                         explained(state, message, error->details), error->details);
}

static void add_entry(explainer *state, const entry *next)
{
    const char *construct = after(next->heading, "#pragma message: \"__kiln_refused ");
    const char *message = after(next->heading, "): error: ");
    const char *warning = strstr(next->heading, "): warning");
    const bool is_advice = kiln_starts_with(next->heading, "Remark: The warnings");
    if (construct) {
        state->refused = construct;
    } else if (message) {
        add_error(state, message, next);
    } else if (warning && state->warnings == KILN_CL_WARNINGS_AS_ERRORS) {
        kiln_text_format(&state->out, "%.*s): error%s\n%s", (int)(warning - next->heading),
                         next->heading, after(warning, "warning"), next->details);
        state->has_promoted = true;
    } else if (state->warnings == KILN_CL_WARNINGS_SHOWN || !(warning || is_advice)) {
        kiln_text_format(&state->out, "%s\n%s", next->heading, next->details);
    }
}

kiln_cl_log kiln_cl_explain(kiln_arena *arena, const char *log, kiln_cl_warnings warnings)
{
    explainer state = {.out.arena = arena,
                       .warnings = warnings,
                       .has_undefined = strstr(log, "\" is undefined") != NULL};
    while (*log) {
        const entry next = take_entry(arena, &log);
        add_entry(&state, &next);
    }
    return (kiln_cl_log){kiln_text_bytes(&state.out).data, state.has_promoted};
}
