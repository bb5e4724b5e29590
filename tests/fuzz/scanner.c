/* The input is up to four files, parted by "@@", which may include each other. */
#include "fuzz/fuzz.h"

#include "source/lexer.h"
#include "source/rendering.h"

#include <string.h>

static const char *const names[] = {"k.cl", "a.h", "d/a.h", "d/b.h"};

/* Token by token, with none of the scanner's short cuts. */
static size_t count_includes_slowly(const char *text)
{
    size_t count = 0;
    for (const char *at = text; *at; at += *at != '\0') {
        kiln_token token = kiln_lex(at);
        if (token.kind == KILN_TOKEN_HASH) {
            token = kiln_lex(token.end);
            count += kiln_token_is(token, "include") || kiln_token_is(token, "include_next") ||
                     kiln_token_is(token, "import");
        }
        while (token.kind != KILN_TOKEN_END)
            token = kiln_lex(token.end);
        at = token.end;
    }
    return count;
}

static void check_scan(kiln_arena *arena, kiln_bytes text, bool is_cpp)
{
    const kiln_scan scan = kiln_scan_text(arena, text, is_cpp);
    const char *done = text.data;
    size_t includes = 0;
    bool lexes_plainly = !is_cpp && !strstr(text.data, "__h");
    for (size_t i = 0; i < scan.directives.count; i++) {
        const kiln_directive *found = &scan.directives.items[i];
        REQUIRE(done <= found->start && found->start < found->end);
        done = found->end;
        includes += found->kind == KILN_DIRECTIVE_INCLUDE;
        /* Within a header name, these are plain characters. */
        lexes_plainly &= !found->spelling || !strpbrk(found->spelling, "\\*'<");
        REQUIRE(!found->spelling ||
                (strlen(found->spelling) >= 2 && !strchr(found->spelling, '\n')));
    }
    REQUIRE(done <= text.data + text.size);
    REQUIRE(!lexes_plainly || includes == count_includes_slowly(text.data));
}

static void check_staged_lines(kiln_arena *arena, const kiln_snapshot *snapshot,
                               const kiln_unit *unit)
{
    for (size_t i = 0; i < snapshot->nodes.count; i++) {
        const kiln_node *node = snapshot->nodes.items[i];
        const kiln_bytes text = node->file->content->text;
        const kiln_unit_file *staged = &unit->files.items[i];
        const size_t lines = count_newlines(text) + (text.size && text.data[text.size - 1] != '\n');
        REQUIRE(kiln_ends_with(staged->name, kiln_format(arena, KILN_FILE_MARK "%zu.h", i)));
        REQUIRE(node->file->content->has_several_nodes ||
                count_newlines(staged->text) == lines + kiln_lines_above(node));
    }
}

static void check_stays_in_stage(const kiln_unit *unit)
{
    for (size_t i = 0; i < unit->files.count; i++) {
        const char *name = unit->files.items[i].name;
        REQUIRE(*name != '/');
        for (int depth = 0; *name; name += strspn(name, "/")) {
            const kiln_bytes part = {name, strcspn(name, "/")};
            depth += kiln_bytes_equal(part, "..") ? -1 : !kiln_bytes_equal(part, ".");
            REQUIRE(depth >= 0);
            name += part.size;
        }
    }
}

static void check_snapshot(kiln_arena *arena, const clkiln_file *files, size_t count, bool is_cpp)
{
    const kiln_defines none = {0};
    const kiln_table empty = {0};
    kiln_table table = {0};
    clkiln_error error = {0};
    REQUIRE(kiln_table_fill(arena, &table, files, count, &error));
    kiln_origin origin = {.file = names[0],
                          .prologue = "",
                          .preamble = "",
                          .root = {.path = ""},
                          .tables = {&table, &empty},
                          .is_cpp = is_cpp,
                          .headers_in_memory = is_cpp};
    kiln_strings_add(arena, &origin.include_dirs, "d");
    kiln_snapshot snapshot;
    if (!kiln_snapshot_take(&snapshot, &origin, arena, &error) ||
        !kiln_snapshot_expand(&snapshot, &none, &none)) {
        REQUIRE(error.status == CLKILN_ERROR_INPUT && *error.message);
        return;
    }
    kiln_rendering rendering = {0};
    kiln_render(&rendering, &snapshot, &none, &none, (kiln_hash){{0}}, arena);
    if (!snapshot.uncacheable && rendering.unit.files.count)
        check_staged_lines(arena, &snapshot, &rendering.unit);
    if (!is_cpp)
        check_stays_in_stage(&rendering.unit);
}

void fuzz_scanner(kiln_arena *arena, kiln_bytes input)
{
    const bool is_cpp = input.size % 4 == 0;
    clkiln_file files[KILN_COUNT(names)] = {0};
    size_t count = 0;
    for (kiln_bytes rest = input; count < KILN_COUNT(names) && (!count || rest.size); count++) {
        const char *mark = memmem(rest.data, rest.size, "@@", 2);
        const kiln_bytes part = {rest.data, mark ? (size_t)(mark - rest.data) : rest.size};
        rest = mark ? (kiln_bytes){mark + 2, rest.size - part.size - 2} : kiln_bytes_of("");
        files[count] = (clkiln_file){
            .name = names[count], .text = part.size ? part.data : "", .length = part.size};
        const kiln_bytes text = decoded(arena, part);
        if (!text.data)
            continue;
        REQUIRE(strlen(text.data) == text.size && !strchr(text.data, '\r'));
        REQUIRE(!kiln_starts_with(text.data, "\xef\xbb\xbf"));
        check_scan(arena, text, is_cpp);
    }
    check_snapshot(arena, files, count, is_cpp);
}
