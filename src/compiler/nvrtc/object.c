#include "compiler/nvrtc/object.h"

#include "base/codec.h"
#include "base/map.h"
#include "compiler/nvrtc/names.h"

#include <string.h>

static void code_object(const kiln_codec *wire, kiln_cuda_object *object)
{
    object->arch = kiln_code_string(wire, object->arch);
    object->form = kiln_code_below(wire, object->form, KILN_CUDA_FORM_COUNT);
    object->ptx = kiln_code_string(wire, object->ptx);
    object->code = object->form == KILN_CUDA_PTX ? kiln_bytes_of(object->ptx)
                                                 : kiln_code_bytes(wire, object->code);
    object->figures = kiln_code_string(wire, object->figures);
    object->instances = kiln_code_strings(wire, object->instances);
}

kiln_bytes kiln_cuda_object_write(const kiln_cuda_object *object, kiln_arena *arena)
{
    kiln_text out = {.arena = arena};
    kiln_cuda_object copy = *object;
    code_object(&(kiln_codec){.out = &out}, &copy);
    return kiln_text_bytes(&out);
}

bool kiln_cuda_object_read(kiln_cuda_object *object, kiln_bytes binary, kiln_arena *arena)
{
    kiln_reader in = {.rest = binary};
    code_object(&(kiln_codec){.in = &in, .arena = arena}, object);
    object->symbols = kiln_ptx_read_symbols(arena, object->ptx);
    return !in.failed && object->instances.count % 2 == 0;
}

typedef struct definition {
    const kiln_ptx_symbol *symbol;
    bool has_namesake;
    bool is_listed;
} definition;

typedef struct naming {
    kiln_arena *arena;
    kiln_arena scratch;
    kiln_map definitions;
    kiln_artifact *artifact;
} naming;

/* Link-time optimization gives the second of two static symbols a suffix such as "$4". */
static void add_definition(naming *state, const kiln_ptx_symbol *symbol)
{
    definition *known =
        kiln_map_get(&state->definitions, (kiln_bytes){symbol->name, strcspn(symbol->name, "$")});
    if (known)
        known->has_namesake |=
            symbol->linkage == KILN_PTX_LOCAL || known->symbol->linkage == KILN_PTX_LOCAL;
    definition *added = kiln_map_get(&state->definitions, kiln_bytes_of(symbol->name))
                            ? NULL
                            : kiln_new(&state->scratch, 1, sizeof *added);
    if (!added)
        return;
    added->symbol = symbol;
    kiln_map_set(&state->scratch, &state->definitions, kiln_bytes_of(symbol->name), added);
}

static void list(naming *state, definition *found, const char *name)
{
    kiln_artifact *artifact = state->artifact;
    kiln_strings *pairs =
        found->symbol->kind == KILN_PTX_KERNEL ? &artifact->kernels : &artifact->variables;
    kiln_strings_add(state->arena, pairs, kiln_copy(state->arena, name));
    kiln_strings_add(state->arena, pairs, kiln_copy(state->arena, found->symbol->name));
    found->is_listed = true;
}

static bool list_instance(naming *state, const char *name, const char *symbol, clkiln_error *error)
{
    definition *found = kiln_map_get(&state->definitions, kiln_bytes_of(symbol));
    if (!found)
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "the instance \"%s\" is not a __global__ function or a variable that the "
                         "program defines",
                         name);
    if (found->has_namesake)
        return kiln_fail(error, CLKILN_ERROR_INPUT,
                         "the instance \"%s\" cannot be told from a static one of that name in "
                         "another part; rename one of them",
                         name);
    list(state, found, name);
    return true;
}

static void list_other_kernels(naming *state, const kiln_ptx_symbols *symbols)
{
    for (size_t i = 0; i < symbols->count; i++) {
        const char *symbol = symbols->items[i].name;
        definition *found = kiln_map_get(&state->definitions, kiln_bytes_of(symbol));
        if (found && found->symbol->kind == KILN_PTX_KERNEL && !found->is_listed)
            list(state, found, kiln_kernel_name(&state->scratch, symbol));
    }
}

bool kiln_cuda_name_symbols(const kiln_cuda_object *objects, size_t count, kiln_arena *arena,
                            kiln_artifact *artifact, clkiln_error *error)
{
    naming state = {.arena = arena, .artifact = artifact};
    for (const kiln_cuda_object *each = objects; each < objects + count; each++)
        for (size_t i = 0; i < each->symbols.count; i++)
            if (each->symbols.items[i].linkage != KILN_PTX_EXTERN &&
                each->symbols.items[i].kind != KILN_PTX_FUNCTION)
                add_definition(&state, &each->symbols.items[i]);
    const kiln_strings *instances = &objects->instances;
    bool ok = kiln_arena_ok(&state.scratch, error);
    for (size_t i = 0; ok && i + 1 < instances->count; i += 2)
        ok = list_instance(&state, instances->items[i], instances->items[i + 1], error);
    for (size_t i = 0; ok && i < count; i++)
        list_other_kernels(&state, &objects[i].symbols);
    ok = ok && kiln_arena_ok(&state.scratch, error);
    kiln_arena_free(&state.scratch);
    return ok;
}
