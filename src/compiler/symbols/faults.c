#include "compiler/symbols/faults.h"

#include "base/map.h"
#include "compiler/symbols/symbols.h"

#include <stdlib.h>
#include <string.h>

typedef struct part {
    const char *name;
    bool is_bitcode;
    kiln_symbols symbols;
} part;

typedef struct definition {
    const part *definer;
    const char *prototype;
} definition;

typedef struct linker {
    kiln_arena *arena;
    kiln_map known;       /* each name that is defined, or has been reported */
    kiln_map definitions; /* those that are not weak */
    kiln_text certain;
    kiln_text likely;
    kiln_strings overloaded; /* undefined, and not clearly built in */
    kiln_map overloaded_names;
    bool has_wrong_call;
} linker;

/* From the first `magic` on. */
static kiln_bytes module_in(kiln_bytes binary, const char *magic)
{
    const char *end = binary.data + binary.size;
    const char *start = kiln_find_text(binary.data, end, magic);
    return start ? (kiln_bytes){start, (size_t)(end - start)} : (kiln_bytes){0};
}

/* The module that starts later could only be a constant in the other. */
static bool read_symbols(kiln_bytes binary, kiln_arena *arena, part *into)
{
    if (!binary.size)
        return false;
    const kiln_bytes bitcode = module_in(binary, "BC\xc0\xde");
    const kiln_bytes spirv = module_in(binary, "\x03\x02\x23\x07");
    into->is_bitcode = bitcode.size > spirv.size;
    return into->is_bitcode ? kiln_bitcode_symbols(bitcode, arena, &into->symbols)
                            : kiln_spirv_symbols(spirv, arena, &into->symbols);
}

static void define(linker *state, part *definer, const kiln_symbol *symbol)
{
    kiln_map_set(state->arena, &state->known, symbol->name, definer);
    definition *found = symbol->is_weak ? NULL : kiln_alloc(state->arena, sizeof *found);
    if (!found)
        return;
    *found = (definition){definer, symbol->prototype};
    const definition *earlier = kiln_map_get(&state->definitions, symbol->name);
    kiln_map_set(state->arena, &state->definitions, symbol->name, found);
    if (earlier && earlier->definer != definer)
        kiln_text_format(&state->certain, "error: symbol %s is defined in both %s and %s\n",
                         kiln_copy_bytes(state->arena, symbol->name).data, earlier->definer->name,
                         definer->name);
}

/* PoCL links such a call, and the kernel then crashes or computes with garbage. */
static void check_call(linker *state, const part *caller, const kiln_symbol *symbol)
{
    const definition *found = kiln_map_get(&state->definitions, symbol->name);
    if (symbol->is_defined || !symbol->prototype || !found || !found->prototype ||
        caller->is_bitcode != found->definer->is_bitcode ||
        strcmp(symbol->prototype, found->prototype) == 0)
        return;
    state->has_wrong_call = true;
    kiln_text_format(
        &state->certain, "error: function %s has another type in %s than in %s, which defines it\n",
        kiln_copy_bytes(state->arena, symbol->name).data, caller->name, found->definer->name);
}

/* Built-in functions are overloaded, so their names are mangled, and start with "_Z". */
static bool may_be_built_in(const char *name)
{
    static const char *const prefixes[] = {"_", "llvm.", NULL};
    return kiln_starts_with_any(name, prefixes) || kiln_has_word("printf vprintf", name);
}

/* "_Z5scalef" is scale(float). */
static void note_overloaded(linker *state, const char *symbol)
{
    static const char *const families[] = {"get_",    "convert_", "vload",   "vstore", "atom",
                                           "native_", "half_",    "barrier", NULL};
    char *rest = NULL;
    const size_t length = kiln_starts_with(symbol, "_Z") ? strtoul(symbol + 2, &rest, 10) : 0;
    if (!length || length > strlen(rest) || kiln_starts_with_any(rest, families))
        return;
    const char *name = kiln_copy_bytes(state->arena, (kiln_bytes){rest, length}).data;
    if (!kiln_map_get(&state->overloaded_names, kiln_bytes_of(name)))
        kiln_strings_add(state->arena, &state->overloaded, name);
    kiln_map_set(state->arena, &state->overloaded_names, kiln_bytes_of(name), state);
}

static const char *describe_overloaded(const linker *state)
{
    return state->overloaded.count
               ? kiln_format(state->arena,
                             "error: the linker gives no cause; no part defines these, so each "
                             "must be a built-in function: %s\n",
                             kiln_strings_join(state->arena, &state->overloaded, ", "))
               : "";
}

static void resolve(linker *state, part *user, const kiln_symbol *symbol)
{
    if (symbol->is_weak || kiln_map_get(&state->known, symbol->name))
        return;
    kiln_map_set(state->arena, &state->known, symbol->name, user);
    const char *name = kiln_copy_bytes(state->arena, symbol->name).data;
    if (may_be_built_in(name))
        note_overloaded(state, name);
    else
        kiln_text_format(symbol->is_variable ? &state->certain : &state->likely,
                         "error: undefined symbol %s, used in %s\n", name, user->name);
}

kiln_symbol_faults kiln_find_symbol_faults(const kiln_artifact *objects, size_t count,
                                           kiln_arena *arena)
{
    linker state = {.arena = arena, .certain.arena = arena, .likely.arena = arena};
    part *parts = kiln_new(arena, count, sizeof *parts);
    bool knows_all = parts != NULL;
    for (size_t i = 0; parts && i < count; i++) {
        parts[i].name = objects[i].name;
        knows_all &= read_symbols(objects[i].binary, arena, &parts[i]);
        for (size_t s = 0; s < parts[i].symbols.count; s++)
            if (parts[i].symbols.items[s].is_defined)
                define(&state, &parts[i], &parts[i].symbols.items[s]);
    }
    for (size_t i = 0; parts && i < count; i++)
        for (size_t s = 0; s < parts[i].symbols.count; s++) {
            check_call(&state, &parts[i], &parts[i].symbols.items[s]);
            if (knows_all)
                resolve(&state, &parts[i], &parts[i].symbols.items[s]);
        }
    return (kiln_symbol_faults){kiln_text_bytes(&state.certain).data,
                                kiln_text_bytes(&state.likely).data, state.has_wrong_call,
                                describe_overloaded(&state)};
}
