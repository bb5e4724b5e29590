/* The input is taken as an option string, as a define's raw value and as its string value. */
#include "fuzz/fuzz.h"

#include "source/lexer.h"
#include "source/options.h"
#include "source/readings.h"
#include "source/scan.h"

#include <string.h>

static void check_keeps_to_its_line(kiln_arena *arena, const kiln_define *define)
{
    const char *line =
        kiln_format(arena, "#define %s %s", define->head, define->value ? define->value : "");
    REQUIRE(!strpbrk(line, "\r\n"));
    const kiln_scan scan =
        kiln_scan_text(arena, kiln_bytes_of(kiln_format(arena, "%s\n#include <a>\n", line)), false);
    REQUIRE(scan.directives.count == 1 && scan.definitions.count == 1 && !scan.ends_in_comment);
    REQUIRE(kiln_token_is(kiln_lex(scan.definitions.items[0]), define->name));
}

static void check_words_survive_quoting(kiln_arena *arena, const kiln_strings *words)
{
    kiln_text quoted = {.arena = arena};
    for (size_t i = 0; i < words->count; i++) {
        kiln_text_add(&quoted, " '");
        for (const char *at = words->items[i]; *at; at++)
            kiln_text_append(&quoted, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
        kiln_text_add(&quoted, "'");
    }
    kiln_option_lists again = {0};
    REQUIRE(kiln_lists_add_string(arena, &again, kiln_text_bytes(&quoted).data, "options", NULL));
    REQUIRE(again.words.count == words->count);
    for (size_t i = 0; i < words->count; i++)
        REQUIRE(strcmp(again.words.items[i], words->items[i]) == 0);
}

static void check_option_string(kiln_arena *arena, const char *text)
{
    kiln_option_lists lists = {0};
    clkiln_error error = {0};
    if (!kiln_lists_add_string(arena, &lists, text, "options", &error)) {
        REQUIRE(error.status == CLKILN_ERROR_INPUT && kiln_starts_with(error.message, "options: "));
        return;
    }
    const kiln_defines merged = kiln_defines_merge(arena, &lists.defines, &lists.defines);
    for (size_t i = 0; i < merged.count; i++) {
        check_keeps_to_its_line(arena, &merged.items[i]);
        REQUIRE(i == 0 || strcmp(merged.items[i - 1].name, merged.items[i].name) < 0);
    }
    check_words_survive_quoting(arena, &lists.words);
    const char *joined = kiln_options_join(arena, &lists.words);
    for (size_t i = 0; i < lists.words.count; i++)
        REQUIRE(!kiln_option_naming_files(lists.words.items[i]) ||
                kiln_option_naming_files(joined));
}

static void check_readings(kiln_arena *arena, const char *text)
{
    REQUIRE(strcmp(kiln_redirect_options(arena, text, ""), text) == 0);
    const kiln_readings all = kiln_read_options(arena, kiln_format(arena, "-Ifirst %s", text));
    REQUIRE(all.include_dirs.count && strcmp(all.include_dirs.items[0], "first") == 0);
}

void fuzz_options(kiln_arena *arena, kiln_bytes input)
{
    check_readings(arena, input.data);
    check_option_string(arena, input.data);

    kiln_defines defines = {0};
    const clkiln_define string = clkiln_define_string("S", input.data);
    REQUIRE(kiln_defines_add(arena, &defines, &string, NULL));
    const kiln_token literal = kiln_lex(defines.items[0].value);
    REQUIRE(literal.kind == KILN_TOKEN_QUOTED && !*literal.end && !strstr(literal.start, "??"));

    const clkiln_define raw = clkiln_define_raw("R(x)", input.data);
    const clkiln_define named = clkiln_define_flag(input.data);
    kiln_defines_add(arena, &defines, &raw, NULL);
    kiln_defines_add(arena, &defines, &named, NULL);
    for (size_t i = 0; i < defines.count; i++)
        check_keeps_to_its_line(arena, &defines.items[i]);
}
