#include "compiler/nvrtc/link_faults.h"

#include "base/map.h"
#include "compiler/nvrtc/names.h"

#include <ctype.h>
#include <string.h>

typedef struct mention {
    const kiln_ptx_symbol *symbol;
    const char *part;
} mention;

typedef struct checker {
    kiln_arena *arena;
    kiln_map known; /* for each name a mention: its definition, if it has one */
    kiln_text clashes;
    kiln_text undefined;
    bool calls_device_runtime;
} checker;

static void say_undefined(kiln_text *out, const char *symbol, const char *part)
{
    kiln_text_format(out, "error: undefined symbol %s, used in %s\n",
                     kiln_source_spelling(out->arena, symbol), part);
}

static bool agree(const kiln_ptx_symbol *a, const kiln_ptx_symbol *b)
{
    return a->kind == b->kind && (!a->shape || !b->shape || strcmp(a->shape, b->shape) == 0);
}

static bool is_strong(const kiln_ptx_symbol *symbol)
{
    return symbol->linkage == KILN_PTX_VISIBLE || symbol->linkage == KILN_PTX_LOCAL;
}

static void compare(checker *state, const mention *earlier, mention later)
{
    const bool has_static =
        earlier->symbol->linkage == KILN_PTX_LOCAL || later.symbol->linkage == KILN_PTX_LOCAL;
    const bool is_twice = has_static || (is_strong(earlier->symbol) && is_strong(later.symbol));
    if (!is_twice && agree(earlier->symbol, later.symbol))
        return;
    kiln_text_format(&state->clashes, "error: symbol %s %s %s and %s%s\n",
                     kiln_source_spelling(state->arena, later.symbol->name),
                     is_twice ? "is defined in both" : "has different types in", earlier->part,
                     later.part,
                     has_static ? "; even a static kernel needs a name of its own" : "");
}

/* The driver supplies these when it loads a module. */
static bool is_system_call(const char *name)
{
    static const char *const prefixes[] = {"__cuda_syscall", "cudaGraph", "cnp", NULL};
    return kiln_has_word("vprintf vfprintf malloc free __assertfail __profile", name) ||
           kiln_starts_with_any(name, prefixes);
}

static bool is_of_device_runtime(const char *name)
{
    return kiln_starts_with(name, "__cuda") ||
           (kiln_starts_with(name, "cuda") && isupper((unsigned char)name[strlen("cuda")]));
}

static void note_undefined(checker *state, mention use)
{
    if (is_system_call(use.symbol->name))
        return;
    if (is_of_device_runtime(use.symbol->name))
        state->calls_device_runtime = true;
    else
        say_undefined(&state->undefined, use.symbol->name, use.part);
}

/* The linker keeps static symbols apart, except that it merges the parameters of kernels. */
static void check(checker *state, mention next)
{
    if (next.symbol->linkage == KILN_PTX_LOCAL && next.symbol->kind != KILN_PTX_KERNEL)
        return;
    const kiln_bytes name = kiln_bytes_of(next.symbol->name);
    mention *known = kiln_map_get(&state->known, name);
    if (known)
        compare(state, known, next);
    else if (next.symbol->linkage == KILN_PTX_EXTERN)
        note_undefined(state, next);
    if (known && !is_strong(next.symbol))
        return;
    known = kiln_new(state->arena, 1, sizeof *known);
    if (!known)
        return;
    *known = next;
    kiln_map_set(state->arena, &state->known, name, known);
}

kiln_cuda_faults kiln_cuda_find_faults(const kiln_cuda_object *objects, size_t count,
                                       kiln_arena *arena)
{
    checker state = {.arena = arena, .clashes.arena = arena, .undefined.arena = arena};
    /* Definitions first. */
    for (int are_extern = 0; are_extern <= 1; are_extern++)
        for (const kiln_cuda_object *each = objects; each < objects + count; each++)
            for (size_t i = 0; i < each->symbols.count; i++)
                if ((each->symbols.items[i].linkage == KILN_PTX_EXTERN) == are_extern)
                    check(&state, (mention){&each->symbols.items[i], each->name});
    return (kiln_cuda_faults){kiln_text_bytes(&state.clashes).data,
                              kiln_text_bytes(&state.undefined).data, state.calls_device_runtime};
}

bool kiln_cuda_check_ptx(const kiln_cuda_faults *faults, const char *arch, kiln_text *log,
                         clkiln_error *error)
{
    kiln_text_add(log, faults->undefined);
    if (*faults->undefined)
        return kiln_fail(error, CLKILN_ERROR_COMPILE, "the program cannot be linked");
    return !faults->calls_device_runtime ||
           kiln_fail(error, CLKILN_ERROR_UNSUPPORTED,
                     "CUDA's device runtime cannot be linked into PTX for %s; compile with "
                     "-rdc=true for an sm_ architecture that NVRTC knows",
                     arch);
}

/* What follows `start` in `line`, up to the next quote; or NULL. */
static const char *quoted_after(kiln_arena *arena, const char *line, const char *start)
{
    const char *text = kiln_after(strstr(line, start), start);
    return text ? kiln_copy_bytes(arena, (kiln_bytes){text, strcspn(text, "'")}).data : NULL;
}

static void add_demangled(kiln_text *out, const char *line)
{
    for (const char *quote; (quote = strstr(line, "'_Z"));) {
        const char *symbol = quoted_after(out->arena, quote, "'");
        kiln_text_append(out, line, (size_t)(quote + 1 - line));
        kiln_text_add(out, kiln_source_spelling(out->arena, symbol));
        line = quote + 1 + strlen(symbol);
    }
    kiln_text_format(out, "%s\n", line);
}

static void add_line(kiln_text *out, const char *line)
{
    const char *undefined = quoted_after(out->arena, line, "Undefined reference to '");
    const char *user = quoted_after(out->arena, line, "' in '");
    const char *twice = quoted_after(out->arena, line, "Linking globals named '");
    const char *part_end = strstr(line, ": link error");
    if (undefined && user)
        say_undefined(out, undefined, user);
    else if (twice && part_end && strstr(line, "multiply defined"))
        kiln_text_format(out, "error: symbol %s is defined in both an earlier part and %.*s\n",
                         kiln_source_spelling(out->arena, twice), (int)(part_end - line), line);
    else if (*line && !kiln_ends_with(line, ": finish") && !strstr(line, "NVVM_ERROR_COMPILATION"))
        add_demangled(out, line);
}

void kiln_cuda_add_linker_log(kiln_text *out, const char *log)
{
    while (*log)
        add_line(out, kiln_copy_bytes(out->arena, kiln_take_line(&log)).data);
}
