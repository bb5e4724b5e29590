#include "source/table.h"

#include "base/files.h"

const kiln_table_entry *kiln_table_find(const kiln_table *table, const char *name)
{
    return table->count ? kiln_map_get(&table->by_name, kiln_bytes_of(name)) : NULL;
}

static bool resolve_link(kiln_arena *arena, const kiln_table *table, const clkiln_file *files,
                         size_t index, clkiln_error *error)
{
    kiln_table_entry *link = &table->entries[index];
    const char *name = files[index].same_as;
    const kiln_table_entry *target = kiln_table_find(table, kiln_path_tidy(arena, name, NULL));
    const char *further = target ? files[target - table->entries].same_as : NULL;
    /* A link that has no folder of its own may name one that has. */
    const kiln_table_entry *original =
        further ? kiln_table_find(table, kiln_path_tidy(arena, further, NULL)) : target;
    if (!original || files[original - table->entries].same_as)
        return kiln_arena_ok(arena, error) &&
               kiln_fail(error, CLKILN_ERROR_INPUT,
                         "the in-memory file %s is the same as %s, which is no file of its table",
                         link->name, name);
    link->original = original;
    link->text = original->text;
    link->located_as = files[index].text ? link->name : target->name;
    return true;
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
    for (; table->count < count; table->count++) {
        const clkiln_file *file = &files[table->count];
        if (!file->name || !*file->name || (!file->text && !file->same_as))
            return kiln_fail(error, CLKILN_ERROR_INPUT, "files[%zu] needs a name and a text",
                             table->count);
        kiln_table_entry *entry = &table->entries[table->count];
        entry->name = entry->located_as = kiln_path_tidy(arena, file->name, NULL);
        entry->original = entry;
        if (!file->same_as)
            entry->text =
                kiln_copy_bytes(arena, file->length ? (kiln_bytes){file->text, file->length}
                                                    : kiln_bytes_of(file->text));
        kiln_map_set(arena, &table->by_name, kiln_bytes_of(entry->name), entry);
    }
    for (size_t i = 0; i < count; i++)
        if (files[i].same_as && !resolve_link(arena, table, files, i, error))
            return false;
    return kiln_arena_ok(arena, error);
}
