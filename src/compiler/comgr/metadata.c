/* A code object's kernels and their resources, from its metadata. */
#include "compiler/comgr/comgr.h"

#include "compiler/elf.h"

#include <stdlib.h>

static const struct {
    const char *key;
    clkiln_resource resource;
    int unit;
} figures[] = {{".vgpr_count", CLKILN_REGISTERS, 1},
               {".sgpr_count", CLKILN_SCALAR_REGISTERS, 1},
               /* Scalar registers spill into vector registers, and so are counted there. */
               {".vgpr_spill_count", CLKILN_SPILL_BYTES, 4},
               {".private_segment_fixed_size", CLKILN_PRIVATE_BYTES, 1},
               {".group_segment_fixed_size", CLKILN_LOCAL_BYTES, 1},
               {".wavefront_size", CLKILN_SUBGROUP_SIZE, 1},
               {".max_flat_workgroup_size", CLKILN_MAX_GROUP_SIZE, 1}};

typedef struct reader {
    const kiln_comgr *comgr;
    kiln_arena *arena;
    kiln_artifact *artifact;
    clkiln_error *error;
    KILN_LIST(kiln_comgr_handle) nodes; /* to destroy */
} reader;

static bool keep(reader *state, kiln_comgr_handle node)
{
    if (KILN_PUSH(state->arena, &state->nodes, node))
        return true;
    (void)state->comgr->destroy_metadata(node);
    return kiln_fail_memory(state->error);
}

static bool add_kernel(reader *state, kiln_comgr_handle list, size_t index)
{
    kiln_comgr_handle kernel;
    if (!KILN_COMGR_CALL(state->comgr, state->error, index_list_metadata, list, index, &kernel) ||
        !keep(state, kernel))
        return false;
    const char *name = kiln_comgr_look_up(state->comgr, kernel, ".name", state->arena);
    if (!name)
        return kiln_arena_ok(state->arena, state->error) &&
               kiln_fail(state->error, CLKILN_ERROR_DRIVER, "comgr gives a kernel no name");
    kiln_strings_add(state->arena, &state->artifact->kernels, name);
    kiln_strings_add(state->arena, &state->artifact->kernels, name);
    return true;
}

static void read_figures(const reader *state, kiln_comgr_handle kernel, clkiln_resources *row)
{
    for (size_t i = 0; i < KILN_COUNT(figures); i++) {
        const char *text = kiln_comgr_look_up(state->comgr, kernel, figures[i].key, state->arena);
        if (text)
            row->figures[figures[i].resource] = strtoll(text, NULL, 10) * figures[i].unit;
    }
}

static bool has_called_functions(const reader *state, size_t kernel_count)
{
    const kiln_elf_symbols symbols = kiln_elf_list_symbols(state->artifact->binary, state->arena);
    size_t function_count = 0;
    for (size_t i = 0; i < symbols.count; i++)
        function_count += symbols.items[i].is_function;
    return function_count > kernel_count;
}

/* What a function that is not inlined spills is in the kernel's private memory, but not in its
 * count of spills. So a count of 0 holds only if there is no such function, or no such memory. */
static void drop_doubtful_spills(clkiln_resources *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (rows[i].figures[CLKILN_SPILL_BYTES] == 0 && rows[i].figures[CLKILN_PRIVATE_BYTES] > 0)
            rows[i].figures[CLKILN_SPILL_BYTES] = CLKILN_NOT_TOLD;
}

static bool read_executable(reader *state, kiln_comgr_handle executable)
{
    const kiln_comgr *comgr = state->comgr;
    kiln_comgr_handle root;
    kiln_comgr_handle list;
    size_t count = 0;
    if (!KILN_COMGR_CALL(comgr, state->error, get_data_metadata, executable, &root) ||
        !keep(state, root) ||
        !KILN_COMGR_CALL(comgr, state->error, metadata_lookup, root, "amdhsa.kernels", &list) ||
        !keep(state, list) ||
        !KILN_COMGR_CALL(comgr, state->error, get_metadata_list_size, list, &count))
        return false;
    const size_t first = state->nodes.count;
    for (size_t i = 0; i < count; i++)
        if (!add_kernel(state, list, i))
            return false;
    clkiln_resources *rows = kiln_artifact_start_resources(state->artifact, state->arena);
    for (size_t i = 0; i < count && !state->arena->failed; i++)
        read_figures(state, state->nodes.items[first + i], &rows[i]);
    if (has_called_functions(state, count) && !state->arena->failed)
        drop_doubtful_spills(rows, count);
    return kiln_arena_ok(state->arena, state->error);
}

bool kiln_comgr_read_kernels(const kiln_comgr *comgr, kiln_comgr_handle set, kiln_arena *arena,
                             kiln_artifact *artifact, clkiln_error *error)
{
    kiln_comgr_handle executable;
    if (!KILN_COMGR_CALL(comgr, error, action_data_get_data, set, KILN_COMGR_EXECUTABLE, 0,
                         &executable))
        return false;
    reader state = {.comgr = comgr, .arena = arena, .artifact = artifact, .error = error};
    const bool ok = read_executable(&state, executable);
    for (size_t i = 0; i < state.nodes.count; i++)
        (void)comgr->destroy_metadata(state.nodes.items[i]);
    (void)comgr->release_data(executable);
    return ok;
}
