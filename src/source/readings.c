#include "source/readings.h"

#include "base/map.h"
#include "os/path.h"
#include "source/mirror_names.h"

#include <string.h>

static const char blanks[] = " \t\n\r\f\v";
static const char quoting[] = "\"'\\";

/* A reading is any combination of these. */
enum {
    DOUBLE_QUOTES_GROUP = 1 << 0,
    SINGLE_QUOTES_GROUP = 1 << 1,
    BACKSLASH_ESCAPES = 1 << 2,
    QUOTES_VANISH = 1 << 3,
    QUOTES_END_WORDS = 1 << 4, /* as if they were blanks */
    READING_COUNT = 1 << 5
};

static void end_word(kiln_text *word, kiln_strings *words)
{
    if (word->size)
        kiln_strings_add(word->arena, words, word->data);
    *word = (kiln_text){.arena = word->arena};
}

static kiln_strings split(kiln_arena *arena, const char *at, unsigned reading)
{
    kiln_strings words = {0};
    kiln_text word = {.arena = arena};
    for (char open = '\0'; *at; at++) {
        const bool groups = (*at == '"' && (reading & DOUBLE_QUOTES_GROUP)) ||
                            (*at == '\'' && (reading & SINGLE_QUOTES_GROUP));
        const bool is_quote = open ? *at == open : groups || *at == '"';
        if (groups && is_quote)
            open = (char)(open ? '\0' : *at);
        if (*at == '\\' && at[1] && (reading & BACKSLASH_ESCAPES))
            kiln_text_append(&word, ++at, 1);
        else if (is_quote ? reading & QUOTES_END_WORDS : !open && strchr(blanks, *at))
            end_word(&word, &words);
        else if (!is_quote || !(reading & QUOTES_VANISH))
            kiln_text_append(&word, at, 1);
    }
    end_word(&word, &words);
    return words;
}

/* The option that `word` starts with, if it is one that takes a value; else "". */
static const char *option_of(const char *word)
{
    static const char *const options[] = {"-D", "-I", "-U"};
    for (size_t i = 0; i < KILN_COUNT(options); i++)
        if (kiln_starts_with(word, options[i]))
            return options[i];
    const size_t size = strlen("-include");
    return kiln_starts_with(word, "-include") && strchr(blanks, word[size]) ? "-include" : "";
}

static void add_define(kiln_arena *arena, kiln_defines *defines, const char *text)
{
    const size_t size = strcspn(text, "=");
    const char *head = kiln_copy_bytes(arena, (kiln_bytes){text, size}).data;
    (void)KILN_PUSH(arena, defines, (kiln_define){head, head, text[size] ? text + size + 1 : "1"});
}

static void add_words(kiln_arena *arena, kiln_readings *all, kiln_map *seen, kiln_strings words)
{
    for (size_t i = 0; i < words.count; i++) {
        const char *option = option_of(words.items[i]);
        const char *value = words.items[i] + strlen(option);
        value = *value || i + 1 == words.count ? value : words.items[++i];
        const kiln_bytes whole = kiln_bytes_of(kiln_format(arena, "%s %s", option, value));
        if (kiln_map_get(seen, whole))
            continue;
        kiln_map_set(arena, seen, whole, seen);
        if (strcmp(option, "-D") == 0)
            add_define(arena, &all->defines, value);
        else if (strcmp(option, "-I") == 0)
            kiln_strings_add(arena, &all->include_dirs, value);
        else if (strcmp(option, "-include") == 0)
            kiln_strings_add(arena, &all->forced_includes, value);
        else if (!*option && (*value == '-' || *value == '@'))
            kiln_strings_add(arena, &all->others, value);
    }
}

/* The rules that can make a difference to these options. */
static unsigned rules_for(const char *options)
{
    const unsigned of_quotes = QUOTES_VANISH | QUOTES_END_WORDS;
    return (strchr(options, '"') ? DOUBLE_QUOTES_GROUP | of_quotes : 0) |
           (strchr(options, '\'') ? SINGLE_QUOTES_GROUP | of_quotes : 0) |
           (strchr(options, '\\') ? BACKSLASH_ESCAPES : 0);
}

kiln_readings kiln_read_options(kiln_arena *arena, const char *options)
{
    kiln_readings all = {0};
    kiln_map seen = {0};
    const unsigned rules = rules_for(options);
    for (unsigned reading = 0; reading < READING_COUNT; reading++)
        if (!(reading & ~rules) && (!(reading & QUOTES_VANISH) || !(reading & QUOTES_END_WORDS)))
            add_words(arena, &all, &seen, split(arena, options, reading));
    return all;
}

const char *kiln_redirect_options(kiln_arena *arena, const char *options, const char *prefix)
{
    kiln_text moved = {.arena = arena};
    bool awaits_path = false;
    for (const char *at = options; *at;) {
        const char *option = option_of(at);
        const bool is_between = strchr(blanks, *at) || strchr(quoting, *at);
        const bool starts_word = at == options || strchr(blanks, at[-1]) || strchr(quoting, at[-1]);
        const bool takes_path =
            starts_word && (strcmp(option, "-I") == 0 || strcmp(option, "-include") == 0);
        const size_t size = takes_path ? strlen(option) : 1;
        const bool starts_path = awaits_path && kiln_path_is_absolute(at);
        if (starts_path)
            at = kiln_mirror_add_root(&moved, prefix, at);
        kiln_text_append(&moved, at, *at ? size : 0);
        awaits_path = takes_path || (awaits_path && is_between && !starts_path);
        at += *at ? size : 0;
    }
    return kiln_text_bytes(&moved).data;
}
