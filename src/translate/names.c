/* Names that are free in OpenCL C, but not in CUDA C++. A word is renamed only if the program
 * declares it: one that is merely passed to a macro may be half of another, as `and` is of
 * `atomic_and`. */
#include "translate/passes.h"

#include "os/text.h"

#include <string.h>

#define CPP_WORDS                                                                                  \
    "alignas alignof and and_eq bitand bitor catch char8_t char16_t char32_t class co_await "      \
    "co_return co_yield compl concept const_cast consteval constexpr constinit decltype delete "   \
    "dynamic_cast explicit export friend mutable namespace new noexcept not not_eq nullptr "       \
    "operator or or_eq protected public reinterpret_cast requires static_assert static_cast "      \
    "template this thread_local throw try typeid typename using virtual wchar_t xor xor_eq "       \
    "offsetof va_arg va_copy va_end va_start"
/* A kernel so named can crash NVRTC or its assembler. */
#define BACK_END_NAMES "memcpy vprintf WARP_SZ"
/* These matter only as macros: CUDA's own, and the words that CUDA's and the header's expand to. */
#define CUDA_MACROS                                                                                \
    "__align__ __constant__ __device__ __forceinline__ __global__ __host__ __launch_bounds__ "     \
    "__managed__ __restrict__ __shared__ device launch_bounds shared"
#define CUDA_MACRO_PATTERN "@(cuda[A-Z]*|CUDA_*|CUDART*|NV_*|NOMINMAX|STD|alloca)"

enum { DEEPEST_PASTE = 32 };

typedef kiln_cl_token token;

typedef struct survey {
    const kiln_cl_program *program;
    kiln_map pasters; /* macros that use ##, themselves or through another */
    kiln_map declared;
    kiln_strings pastable; /* renamed words that a macro could be given, as they were */
    bool may_miss_macro;   /* pasting one of those no longer makes some macro's name */
    bool is_in_condition;
} survey;

static bool has(const kiln_map *set, const token *word)
{
    return word->kind == KILN_TOKEN_NAME && kiln_map_get(set, kiln_bytes_of(word->text));
}

static void add(survey *found, kiln_map *set, const token *word)
{
    kiln_map_set(found->program->arena, set, kiln_bytes_of(word->text), set);
}

static void note_paster(void *context, token *at)
{
    survey *found = context;
    if (at->macro && (kiln_cl_is(at, "##") || has(&found->pasters, at)))
        kiln_map_set(found->program->arena, &found->pasters, kiln_bytes_of(at->macro), found);
}

static bool is_pasted(const token *word)
{
    return !word->is_parameter && (kiln_cl_is(word - 1, "##") || kiln_cl_is(word + 1, "##"));
}

static bool may_be_pasted(const survey *found, const token *word)
{
    return is_pasted(word) || (kiln_cl_is(word - 1, "( ,") && kiln_cl_is(word + 1, ") ,") &&
                               word->parent && has(&found->pasters, word->parent - 1));
}

/* As in a branch for C++, or in what C11's headers offer. */
static bool is_used_as_keyword(const token *word)
{
    return (word[1].kind == KILN_TOKEN_NAME && !kiln_cl_is(word + 1, "__attribute__")) ||
           (kiln_cl_is(word, "static_assert alignof offsetof") && kiln_cl_is(word + 1, "(") &&
            !kiln_cl_is_name(word - 1));
}

static void note_declared(void *context, token *at)
{
    survey *found = context;
    /* Not at first, as a branch for CLKILN_OPENCL_AS_CUDA may mean C++'s own. */
    const bool takes_all = found->program->lessons->needs & KILN_CL_NO_CPP_WORDS;
    if (at->kind == KILN_TOKEN_NAME &&
        (kiln_cl_is(at, BACK_END_NAMES) ? kiln_cl_is(at - 1, "void")
                                        : takes_all && kiln_cl_is(at, CPP_WORDS)) &&
        !may_be_pasted(found, at) && !is_used_as_keyword(at))
        add(found, &found->declared, at);
}

static void note_head(void *context, token *at)
{
    const bool is_macro = kiln_cl_is(at - 1, "define");
    if (((is_macro || at->is_parameter) && kiln_cl_is(at, CPP_WORDS)) ||
        (is_macro && kiln_cl_is(at, CUDA_MACROS)))
        add(context, &((survey *)context)->declared, at);
}

static void rename_if_taken(void *context, token *at)
{
    const survey *found = context;
    const kiln_cl_lessons *lessons = found->program->lessons;
    const bool may_be_macro = (lessons->needs & KILN_CL_NO_CUDA_MACROS) &&
                              kiln_matches_pattern(CUDA_MACRO_PATTERN, at->text);
    const bool is_taken = has(&found->declared, at) || has(&lessons->taken_names, at);
    /* Whatever is pasted to the end of the former, the whole has the prefix that it needs. */
    if ((may_be_macro && !kiln_cl_is(at - 1, "##")) || (is_taken && !is_pasted(at)))
        kiln_cl_rename(found->program->arena, at);
}

static bool is_in_condition(survey *found, const token *at)
{
    found->is_in_condition =
        kiln_cl_is(at, "if elif") || (found->is_in_condition && at->kind != KILN_TOKEN_END);
    return found->is_in_condition;
}

static void note_pastable(survey *found, const token *at)
{
    const char *word = at->is_renamed ? kiln_after(at->text, KILN_CL_NAME_PREFIX) : NULL;
    if (word && !at->is_parameter && !kiln_strings_have(&found->pastable, word))
        kiln_strings_add(found->program->arena, &found->pastable, word);
}

static void note_in_macro(void *context, token *at)
{
    if (at->macro)
        note_pastable(context, at);
}

static void note_in_condition(void *context, token *at)
{
    if (is_in_condition(context, at))
        note_pastable(context, at);
}

static void note_missable_macro(void *context, token *at)
{
    survey *found = context;
    for (size_t i = 0; kiln_cl_is(at - 1, "define") && i < found->pastable.count; i++)
        found->may_miss_macro |= !at->is_renamed && strstr(at->text, found->pastable.items[i]);
}

/* Elsewhere a name that is missed does not compile, but here it would count as 0. */
static void refuse_pasting_condition(void *context, token *at)
{
    survey *found = context;
    if (is_in_condition(found, at) && found->may_miss_macro && has(&found->pasters, at))
        kiln_cl_refuse(at, "## in an #if, on a name that C++ or CUDA has taken");
}

static void visit_heads(survey *found, void (*visit)(void *context, token *at))
{
    for (size_t i = 0; i < found->program->sources.count; i++) {
        const kiln_cl_tokens *heads = &found->program->sources.items[i].heads;
        for (size_t at = 1; at < heads->count; at++)
            visit(found, &heads->items[at]);
    }
}

void kiln_cl_free_names(kiln_cl_program *program)
{
    survey found = {.program = program};
    /* A macro may be defined before the one that it calls. */
    for (size_t known = SIZE_MAX, round = 0; known != found.pasters.count && round < DEEPEST_PASTE;
         round++) {
        known = found.pasters.count;
        kiln_cl_visit(program, note_paster, &found);
    }
    kiln_cl_visit(program, note_declared, &found);
    visit_heads(&found, note_head);
    kiln_cl_visit(program, rename_if_taken, &found);
    visit_heads(&found, rename_if_taken);
    kiln_cl_visit(program, note_in_macro, &found);
    visit_heads(&found, note_in_condition);
    visit_heads(&found, note_missable_macro);
    visit_heads(&found, refuse_pasting_condition);
}
