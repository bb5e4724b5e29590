#include "source/overrides.h"

#include "base/files.h"
#include "os/directory.h"
#include "os/text.h"
#include "source/includes.h"

#include <string.h>

/* Looks for the names that a supplied header could include. It reads no file. */
typedef struct finder {
    kiln_snapshot *snapshot;
    kiln_arena scratch;
    kiln_strings found; /* as the reader names them */
    bool is_blind;      /* a folder cannot be listed */

    size_t dir;           /* in the search path */
    const char *folder;   /* within that */
    kiln_strings folders; /* that one, and the others to list */
    kiln_map listed;      /* their identities, as links may form a loop */
} finder;

/* Projects keep their own kernels in a folder cuda/ too, so only some of that counts. */
static bool is_toolkit_folder(const char *folder)
{
    return kiln_matches_pattern("@(cooperative_groups|crt|cub|thrust|nv/detail|cuda/std|"
                                "cuda/experimental|cuda/__*)?(/*)",
                                folder);
}

static bool is_shared_folder(const char *folder)
{
    return strcmp(folder, "cuda") == 0 || strcmp(folder, "nv") == 0;
}

static bool could_override(finder *state, const char *name)
{
    const char *ending = strrchr(kiln_path_base(name), '.');
    if (ending && !kiln_has_word(".h .hpp .cuh .inl", ending))
        return false;
    const char *folder = kiln_path_directory(&state->scratch, name);
    if (*folder)
        return is_toolkit_folder(folder) || (!ending && is_shared_folder(folder));
    return kiln_is_toolkit_name(name) ||
           (state->dir < state->snapshot->include_dir_count && kiln_is_standard_name(name));
}

static const char *name_of(finder *state, const char *name)
{
    return kiln_path_join(&state->scratch, state->snapshot->search_path.items[state->dir], name);
}

static const char *path_of(finder *state, const char *name)
{
    return kiln_path_join(&state->scratch, state->snapshot->reader.base, name_of(state, name));
}

static bool wants_more(const finder *state)
{
    return state->snapshot->is_for_table || !state->found.count;
}

static bool is_first_visit(finder *state, const kiln_file_status *folder)
{
    const kiln_bytes identity = {(const char *)folder->identity, sizeof folder->identity};
    const bool is_first = !kiln_map_get(&state->listed, identity);
    kiln_map_set_copy(&state->scratch, &state->listed, identity, state);
    return is_first;
}

static void visit(void *user, const char *member)
{
    finder *state = user;
    if (!wants_more(state))
        return;
    const char *name = kiln_path_join(&state->scratch, state->folder, member);
    const bool may_hold_more = is_shared_folder(name) || is_toolkit_folder(name);
    const bool is_wanted = could_override(state, name);
    kiln_file_status status;
    if (!may_hold_more && !is_wanted)
        return;
    if (!kiln_stat_path(path_of(state, name), &status))
        state->is_blind |= !kiln_cause_is_absence();
    else if (status.kind != KILN_DIRECTORY && is_wanted)
        kiln_strings_add(&state->scratch, &state->found,
                         kiln_copy(&state->scratch, name_of(state, name)));
    else if (status.kind == KILN_DIRECTORY && may_hold_more && is_first_visit(state, &status))
        kiln_strings_add(&state->scratch, &state->folders, kiln_copy(&state->scratch, name));
}

static void look_on_disk(finder *state)
{
    state->folders.count = 0;
    kiln_strings_add(&state->scratch, &state->folders, "");
    for (size_t i = 0; i < state->folders.count && wants_more(state); i++) {
        state->folder = state->folders.items[i];
        if (!kiln_list_folder(path_of(state, state->folder), visit, state))
            state->is_blind |= !kiln_cause_is_absence();
    }
}

static void look_in_table(finder *state, const kiln_table *table)
{
    const char *directory = state->snapshot->search_path.items[state->dir];
    for (size_t i = 0; i < table->count && wants_more(state); i++) {
        const char *whole = table->entries[i].name;
        const char *name = *directory ? kiln_path_under(whole, directory) : whole;
        if (name && could_override(state, name))
            kiln_strings_add(&state->scratch, &state->found, whole);
    }
}

static void find_candidates(finder *state)
{
    kiln_snapshot *snapshot = state->snapshot;
    for (; state->dir < snapshot->search_path.count && wants_more(state); state->dir++) {
        const char *directory = snapshot->search_path.items[state->dir];
        if (kiln_is_supplied_dir(snapshot, state->dir))
            continue;
        for (size_t i = 0; i < KILN_COUNT(snapshot->reader.tables); i++)
            look_in_table(state, snapshot->reader.tables[i]);
        if (kiln_may_be_on_disk(&snapshot->reader, directory))
            look_on_disk(state);
    }
    snapshot->reader.arena->failed |= state->scratch.failed;
}

/* A table serves every compiler, so there only the names tell that a program is CUDA. */
static bool is_supplied_name(kiln_snapshot *snapshot, const char *spelling)
{
    const char *name = kiln_spelled_name(snapshot->reader.arena, spelling);
    if (!snapshot->is_for_table)
        return kiln_is_supplied(snapshot->supplied.supply, name);
    return snapshot->reader.is_cpp ? kiln_is_supplied(KILN_SUPPLIES_ALL, name)
                                   : kiln_is_toolkit_name(name);
}

static bool includes_supplied_header(kiln_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->sites.count; i++) {
        const kiln_site *site = snapshot->sites.items[i];
        for (size_t r = 0; r < site->resolutions.count; r++)
            if (site->directive->kind == KILN_DIRECTIVE_INCLUDE &&
                site->resolutions.items[r].outcome == KILN_LEFT_TO_COMPILER &&
                is_supplied_name(snapshot, site->resolutions.items[r].spelling))
                return true;
    }
    return false;
}

static bool leads_back_to_project(const kiln_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->sites.count; i++) {
        const kiln_site *site = snapshot->sites.items[i];
        for (size_t r = 0; site->node->file->is_supplied && r < site->resolutions.count; r++) {
            const kiln_resolution *found = &site->resolutions.items[r];
            if (found->node ? !found->node->file->is_supplied
                            : found->outcome != KILN_LEFT_TO_COMPILER)
                return true;
        }
    }
    return false;
}

static bool is_beside_toolkit_header(kiln_snapshot *snapshot, const char *spelling)
{
    static const char *const folders[] = {"", "crt", "cooperative_groups/details"};
    kiln_arena *arena = snapshot->reader.arena;
    for (size_t i = 0; i < KILN_COUNT(folders); i++)
        if (kiln_is_file_in(arena, &snapshot->supplied.dirs,
                            kiln_path_join(arena, folders[i], kiln_spelled_name(arena, spelling))))
            return true;
    return false;
}

/* NVRTC would take the forwarding file of a macro include even where a toolkit's header means its
 * own neighbour of that name, such as "helpers.h". */
static bool has_forwarder_in_the_way(kiln_snapshot *snapshot)
{
    for (size_t i = 0; snapshot->has_macro_includes && i < snapshot->sites.count; i++) {
        const kiln_site *site = snapshot->sites.items[i];
        for (size_t r = 0; r < site->resolutions.count; r++)
            if (kiln_needs_forwarder(site, &site->resolutions.items[r]) &&
                is_beside_toolkit_header(snapshot, site->resolutions.items[r].spelling))
                return true;
    }
    return false;
}

static bool add_candidates(kiln_snapshot *snapshot)
{
    finder state = {.snapshot = snapshot};
    find_candidates(&state);
    if (state.is_blind)
        kiln_snapshot_mark_uncacheable(snapshot, "an include directory cannot be listed");
    for (size_t i = 0; i < state.found.count; i++) {
        kiln_file *file = kiln_read_named(&snapshot->reader, state.found.items[i]);
        if (file && !file->content->problem)
            kiln_includes_start_at(snapshot, file);
    }
    kiln_arena_free(&state.scratch);
    return kiln_includes_follow(snapshot);
}

static bool has_candidate(kiln_snapshot *snapshot)
{
    finder state = {.snapshot = snapshot};
    find_candidates(&state);
    kiln_arena_free(&state.scratch);
    return state.found.count || state.is_blind;
}

static bool follow_supplied_headers(kiln_snapshot *snapshot)
{
    /* The root rank of a collective build may lack the toolkit of the rank that compiles. */
    const kiln_strings *dirs = &snapshot->supplied.dirs;
    if (dirs->count && !snapshot->reader.ignores_disk && !kiln_is_directory(dirs->items[0]))
        kiln_snapshot_mark_uncacheable(
            snapshot, "the project may replace headers of %s, which cannot be read here",
            dirs->items[0]);
    snapshot->reads_supplied = true;
    snapshot->followed_nodes = 0;
    return kiln_includes_follow(snapshot);
}

bool kiln_snapshot_follow_overrides(kiln_snapshot *snapshot, const kiln_origin *origin,
                                    const kiln_defines *early, const kiln_defines *late)
{
    if (snapshot->uncacheable || (!snapshot->supplied.supply && !snapshot->is_for_table) ||
        !includes_supplied_header(snapshot))
        return kiln_reader_ok(&snapshot->reader);
    if (snapshot->is_for_table)
        return add_candidates(snapshot) && kiln_snapshot_expand(snapshot, early, late);
    const bool needs_copies = has_forwarder_in_the_way(snapshot);
    if (!needs_copies && !has_candidate(snapshot))
        return kiln_reader_ok(&snapshot->reader);
    if (!follow_supplied_headers(snapshot) || !kiln_snapshot_expand(snapshot, early, late))
        return false;
    if (needs_copies || snapshot->uncacheable || leads_back_to_project(snapshot))
        return true;
    /* It then has the key that it would have without those files. */
    return kiln_snapshot_take(snapshot, origin, snapshot->reader.arena, snapshot->reader.error) &&
           kiln_snapshot_expand(snapshot, early, late);
}
