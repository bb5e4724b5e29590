#include "source/snapshot.h"

#include <string.h>

void kiln_snapshot_mark_uncacheable(kiln_snapshot *snapshot, const char *format, ...)
{
    if (snapshot->uncacheable)
        return;
    kiln_text text = {.arena = snapshot->reader.arena};
    va_list arguments;
    va_start(arguments, format);
    kiln_text_vformat(&text, format, arguments);
    va_end(arguments);
    snapshot->uncacheable = kiln_text_bytes(&text).data;
}

kiln_spirv *kiln_snapshot_spirv(const kiln_snapshot *snapshot)
{
    return snapshot->parts[KILN_PART_MAIN] ? snapshot->parts[KILN_PART_MAIN]->spirv : NULL;
}

const char *kiln_snapshot_why_fleeting(const kiln_snapshot *snapshot)
{
    return snapshot->uses & KILN_USES_CLOCK ? "it uses __DATE__, __TIME__ or __TIMESTAMP__" : NULL;
}

bool kiln_snapshot_mentions(const kiln_snapshot *snapshot, const char *word)
{
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_content *content = snapshot->nodes.items[i]->file->content;
        /* A name that is continued over two lines could be any. */
        if (content->scan.splits_name || strstr(content->text.data, word))
            return true;
    }
    return false;
}

static void note_gaps_at(const kiln_site *site, kiln_arena *arena, kiln_strings *notes)
{
    const char *includer = site->node->file->name;
    if (!site->resolutions.count)
        kiln_strings_format(arena, notes, "%s includes a macro that is not defined", includer);
    for (size_t i = 0; i < site->resolutions.count; i++) {
        const kiln_resolution *resolution = &site->resolutions.items[i];
        /* A name in angle brackets may well be the compiler's. */
        if (resolution->outcome == KILN_FOUND ||
            (resolution->outcome == KILN_LEFT_TO_COMPILER && *resolution->spelling == '<'))
            continue;
        kiln_strings_format(arena, notes, "%s includes %s, which is missing or unreadable",
                            includer, resolution->spelling);
    }
}

void kiln_snapshot_note_gaps(const kiln_snapshot *snapshot, kiln_strings *notes)
{
    for (size_t i = 0; i < snapshot->sites.count; i++) {
        const kiln_site *site = snapshot->sites.items[i];
        if (site->directive->kind == KILN_DIRECTIVE_INCLUDE && !site->node->file->is_built_in)
            note_gaps_at(site, snapshot->reader.arena, notes);
    }
}

static clkiln_file as_table_entry(const kiln_file *file)
{
    const kiln_file *located_as = file->node->file;
    const kiln_file *original = file->content->first_node->file;
    if (located_as != file)
        return (clkiln_file){.name = file->name, .same_as = located_as->name};
    const kiln_bytes bytes = file->node->spirv ? file->content->module : file->content->text;
    return (clkiln_file){file->name, bytes.data, bytes.size,
                         original != file ? original->name : NULL};
}

kiln_source_files kiln_snapshot_files(const kiln_snapshot *snapshot, kiln_arena *arena)
{
    kiln_source_files files = {0};
    for (size_t i = 0; i < snapshot->reader.files.count; i++) {
        const kiln_file *file = snapshot->reader.files.items[i];
        if (file->node)
            (void)KILN_PUSH(arena, &files, (clkiln_source_file){as_table_entry(file), file->path});
    }
    const kiln_strings *detours = &snapshot->reader.detours;
    for (size_t i = 0; i < detours->count; i++)
        (void)KILN_PUSH(arena, &files,
                        (clkiln_source_file){{.name = detours->items[i], .text = ""}, ""});
    return files;
}

static bool is_first_of_its_name(kiln_map *seen, kiln_file *file, kiln_arena *arena)
{
    const kiln_bytes name = kiln_bytes_of(file->name);
    const bool is_first = !kiln_map_get(seen, name);
    kiln_map_set(arena, seen, name, file);
    return is_first;
}

void kiln_snapshot_merge(kiln_snapshot *whole, const kiln_snapshot *part, kiln_arena *arena)
{
    kiln_file_reader *reader = &whole->reader;
    reader->arena = arena;
    whole->headers_in_memory = part->headers_in_memory;
    if (!whole->parts[KILN_PART_MAIN])
        memcpy(whole->parts, part->parts, sizeof whole->parts);
    if (!whole->uncacheable)
        whole->uncacheable = part->uncacheable;
    for (size_t i = 0; i < part->nodes.count; i++)
        if (is_first_of_its_name(&whole->nodes_by_identity, part->nodes.items[i]->file, arena))
            (void)KILN_PUSH(arena, &whole->nodes, part->nodes.items[i]);
    for (size_t i = 0; i < part->sites.count; i++)
        (void)KILN_PUSH(arena, &whole->sites, part->sites.items[i]);
    for (size_t i = 0; i < part->reader.files.count; i++) {
        kiln_file *file = part->reader.files.items[i];
        if (file->node && is_first_of_its_name(&reader->by_name, file, arena))
            (void)KILN_PUSH(arena, &reader->files, file);
    }
    for (size_t i = 0; i < part->reader.detours.count; i++)
        if (!kiln_strings_have(&reader->detours, part->reader.detours.items[i]))
            kiln_strings_add(arena, &reader->detours, part->reader.detours.items[i]);
}
