/* The input is a compiler's log for a fixed program of three files. */
#include "fuzz/fuzz.h"

#include "source/log.h"

#include <string.h>

static const clkiln_file files[] = {
    {.name = "k.cl", .text = "#include \"a (1).h\"\n#include \"input.cl\"\n  int x = y;\n"},
    {.name = "a (1).h", .text = "\n\tfloat z"},
    {.name = "input.cl", .text = ""}};

static void take_snapshot(kiln_arena *arena, kiln_snapshot *snapshot, clkiln_error *error)
{
    kiln_table *tables = kiln_new(arena, 2, sizeof *tables);
    REQUIRE(kiln_table_fill(arena, tables, files, KILN_COUNT(files), error));
    const kiln_origin origin = {.file = "k.cl",
                                .prologue = "",
                                .preamble = "int p;\n",
                                .root = {.path = ""},
                                .tables = {&tables[0], &tables[1]}};
    REQUIRE(kiln_snapshot_take(snapshot, &origin, arena, error));
}

static void check_diagnostic(const clkiln_diagnostic *found)
{
    REQUIRE(found->line >= 0 && found->column >= 0);
    REQUIRE(!strchr(found->file, '\n') && !strchr(found->message, '\n'));
    bool is_from_its_file = !*found->source_line || strcmp(found->file, "<preamble>") == 0;
    for (size_t i = 0; i < KILN_COUNT(files); i++)
        is_from_its_file |=
            strcmp(found->file, files[i].name) == 0 && strstr(files[i].text, found->source_line);
    REQUIRE(is_from_its_file);
}

void fuzz_logs(kiln_arena *arena, kiln_bytes input)
{
    const kiln_defines none = {0};
    clkiln_error error = {0};
    kiln_snapshot snapshot;
    take_snapshot(arena, &snapshot, &error);
    if (input.size % 3 == 0)
        kiln_snapshot_mark_uncacheable(&snapshot, "so that there are links");
    kiln_rendering rendering = {0};
    kiln_render(&rendering, &snapshot, &none, &none, (kiln_hash){{0}}, arena);

    const kiln_bytes log = kiln_bytes_of(input.data);
    const kiln_bytes stored =
        kiln_log_unstage(arena, log.data, &rendering, &snapshot, input.size % 2);
    REQUIRE(strlen(stored.data) == stored.size && count_newlines(stored) <= count_newlines(log));
    if (stored.size && !strstr(log.data, "clkiln") && !strpbrk(log.data, "<.-"))
        REQUIRE(same_bytes(stored, log));

    const kiln_parsed_log parsed = kiln_log_parse(arena, kiln_copy(arena, stored.data), &snapshot);
    const size_t lines =
        count_newlines(stored) + (stored.size && !kiln_ends_with(stored.data, "\n"));
    REQUIRE(count_newlines(kiln_bytes_of(parsed.text)) == lines);
    REQUIRE(parsed.diagnostics.count <= 2 * lines);
    for (size_t i = 0; i < parsed.diagnostics.count; i++)
        check_diagnostic(&parsed.diagnostics.items[i]);
}
