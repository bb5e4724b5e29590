#include "source/table.h"

#include "base/files.h"

#include <string.h>

const char *kiln_table_tidy(kiln_arena *arena, const kiln_table *table, const char *name)
{
    const char *kept = "";
    name = kiln_path_with_slashes(arena, name);
    for (const char *at = name; table->detours.count && (at = strstr(at, "/..")); at++) {
        if (at < name || (at[3] && at[3] != '/'))
            continue;
        const char *before = kiln_copy_bytes(arena, (kiln_bytes){name, (size_t)(at - name)}).data;
        const char *detour = kiln_format(
            arena, "%s/..", kiln_path_join(arena, kept, kiln_path_tidy(arena, before, NULL)));
        if (kiln_map_get(&table->detours, kiln_bytes_of(detour))) {
            kept = detour;
            name = at + 3 + strspn(at + 3, "/");
        }
    }
    return kiln_path_join(arena, kept, kiln_path_tidy(arena, name, NULL));
}

static const kiln_table_entry *target_of(kiln_arena *arena, const kiln_table *table,
                                         const clkiln_file *link)
{
    return kiln_map_get(&table->by_name,
                        kiln_bytes_of(kiln_table_tidy(arena, table, link->same_as)));
}

static bool resolve_link(kiln_arena *arena, const kiln_table *table, const clkiln_file *files,
                         size_t index, clkiln_error *error)
{
    enum { MOST_LINKS = 40 };
    kiln_table_entry *link = &table->entries[index];
    const kiln_table_entry *original = link;
    const char *located_as = NULL;
    for (int step = 0; step < MOST_LINKS; step++) {
        const clkiln_file *file = &files[original - table->entries];
        located_as = !located_as && file->text ? original->name : located_as;
        if (!file->same_as || !(original = target_of(arena, table, file)))
            break;
    }
    if (!original || files[original - table->entries].same_as)
        return kiln_arena_ok(arena, error) &&
               kiln_fail(error, CLKILN_ERROR_INPUT,
                         "the in-memory file %s is the same as %s, which is not in its table",
                         link->name, files[index].same_as);
    link->original = original;
    link->text = original->text;
    link->located_as = located_as;
    return true;
}

static kiln_bytes keep_text(kiln_arena *arena, const kiln_table *table, const clkiln_file *file)
{
    kiln_bytes text =
        file->length ? (kiln_bytes){file->text, file->length} : kiln_bytes_of(file->text);
    if (!table->shared)
        return kiln_copy_bytes(arena, text);
    arena->failed |= !kiln_share_text(table->shared, &text, kiln_hash_of(text), false, NULL);
    return text;
}

bool kiln_table_fill(kiln_arena *arena, kiln_table *table, const clkiln_file *files, size_t count,
                     clkiln_error *error)
{
    if (!count)
        return true;
    if (!files)
        return kiln_fail(error, CLKILN_ERROR_INPUT, "files is NULL, but its count is not 0");
    table->entries = kiln_new(arena, count, sizeof *table->entries);
    if (!table->entries)
        return kiln_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        const char *name = kiln_path_with_slashes(arena, files[i].name ? files[i].name : "");
        if (kiln_ends_with(name, "/.."))
            kiln_map_set_copy(arena, &table->detours, kiln_bytes_of(name), table);
    }
    for (; table->count < count; table->count++) {
        const clkiln_file *file = &files[table->count];
        if (!file->name || !*file->name || (!file->text && !file->same_as))
            return kiln_fail(error, CLKILN_ERROR_INPUT, "files[%zu] needs a name and a text",
                             table->count);
        kiln_table_entry *entry = &table->entries[table->count];
        entry->name = entry->located_as = kiln_table_tidy(arena, table, file->name);
        entry->original = entry;
        if (!file->same_as)
            entry->text = keep_text(arena, table, file);
        kiln_map_set(arena, &table->by_name, kiln_bytes_of(entry->name), entry);
    }
    for (size_t i = 0; i < count; i++)
        if (files[i].same_as && !resolve_link(arena, table, files, i, error))
            return false;
    return kiln_arena_ok(arena, error);
}
