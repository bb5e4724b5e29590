#include "translate/lessons.h"

#include "source/lexer.h"

#include <string.h>

/* In the words of NVRTC's front end, and of GCC, which runs the tests where there is no GPU. */
static const struct {
    kiln_cl_need need;
    const char *words;
    const char *more_words; /* later in the same line */
} symptoms[] = {
    {KILN_CL_VECTOR_CHOICES, "must have bool type", ""},
    {KILN_CL_VECTOR_CHOICES, "could not convert", "__kiln::vec<"},
    {KILN_CL_HALF_CHOICES, "ambiguous \"?\" operation", ""},
    {KILN_CL_HALF_CHOICES, "operands to '?:' have different types", "half"},
    {KILN_CL_CHOICES_IN_IF, "call is not allowed in a constant expression", ""},
    {KILN_CL_CHOICES_IN_IF, "missing binary operator before token", ""},
    {KILN_CL_NO_CUDA_MACROS, "error: expected ", ""},
    {KILN_CL_VOLATILE_COPIES, "no suitable conversion", "volatile "},
    {KILN_CL_VOLATILE_COPIES, "no suitable copy constructor", ""},
    {KILN_CL_VOLATILE_COPIES, "operand types are: ", "volatile "},
    {KILN_CL_VOLATILE_COPIES, "volatile ", "discards qualifiers"},
    {KILN_CL_INNER_TAGS, "incomplete ", "type"},
    {KILN_CL_LOCAL_TYPEDEFS, "local in this typedef", ""},
    {KILN_CL_WRITABLE_ARGUMENTS, "of type \"const ", "*\" "},
    {KILN_CL_WRITABLE_ARGUMENTS, "invalid conversion from 'const ", ""},
    {KILN_CL_INTEGER_ENUMS, "operation on an enumerated type", ""},
    {KILN_CL_INTEGER_ENUMS, "of type \"", "of type \"__kiln_opencl::__kiln_program::"},
    {KILN_CL_INTEGER_ENUMS, "invalid conversion from", "__kiln_program::"},
};

static unsigned needs_in(const char *line)
{
    unsigned needs = 0;
    for (size_t i = 0; i < KILN_COUNT(symptoms); i++) {
        const char *found = strstr(line, symptoms[i].words);
        if (found && strstr(found + strlen(symptoms[i].words), symptoms[i].more_words))
            needs |= symptoms[i].need;
    }
    return needs;
}

/* Adds each word or number that follows `lead`. */
static void collect(kiln_arena *arena, kiln_map *set, const char *log, const char *lead)
{
    for (const char *at = log; (at = kiln_after(strstr(at, lead), lead));) {
        kiln_bytes word = {at, 0};
        while (kiln_is_name_character(at[word.size]))
            word.size++;
        if (word.size)
            kiln_map_set_copy(arena, set, word, set);
    }
}

static size_t amount(const kiln_cl_lessons *lessons)
{
    return lessons->needs + lessons->vector_choices.count + lessons->mixed_choices.count +
           lessons->taken_names.count + lessons->absent_parameters.count;
}

bool kiln_cl_learn(kiln_arena *arena, kiln_cl_lessons *lessons, const char *log)
{
    /* This comes first and alone: a misread name causes errors that would teach nonsense. */
    if (!(lessons->needs & KILN_CL_NO_CPP_WORDS)) {
        lessons->needs |= KILN_CL_NO_CPP_WORDS;
        return true;
    }
    const size_t before = amount(lessons);
    collect(arena, &lessons->vector_choices, log, "vector_at<");
    collect(arena, &lessons->mixed_choices, log, "scalar_at<");
    collect(arena, &lessons->taken_names, log, "is incompatible with previous \"");
    collect(arena, &lessons->absent_parameters, log, "identifier \"__kiln_offset_");
    collect(arena, &lessons->absent_parameters, log, "error: '__kiln_offset_");
    while (*log)
        lessons->needs |= needs_in(kiln_copy_bytes(arena, kiln_take_line(&log)).data);
    /* The last resort: a lambda cannot stand in a constant or a sizeof, nor yield a pointer.
     */
    if (amount(lessons) == before && lessons->vector_choices.count)
        lessons->needs |= KILN_CL_NO_LAMBDAS;
    return amount(lessons) > before && !arena->failed;
}
