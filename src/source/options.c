#include "source/options.h"

#include "base/files.h"
#include "source/lexer.h"

#include <string.h>

static const char blanks[] = " \t\n\r\f\v";

bool kiln_lists_add_typed(kiln_arena *arena, kiln_option_lists *lists, const clkiln_define *defines,
                          size_t define_count, const char *const *include_dirs,
                          size_t include_dir_count, clkiln_error *error)
{
    if ((define_count && !defines) || (include_dir_count && !include_dirs))
        return kiln_fail(error, CLKILN_ERROR_INPUT, "%s is NULL, but its count is not 0",
                         define_count && !defines ? "defines" : "include_dirs");
    for (size_t i = 0; i < define_count; i++)
        if (!kiln_defines_add(arena, &lists->defines, &defines[i], error))
            return false;
    for (size_t i = 0; i < include_dir_count; i++) {
        if (!include_dirs[i])
            return kiln_fail(error, CLKILN_ERROR_INPUT, "include_dirs[%zu] is NULL", i);
        kiln_strings_add(arena, &lists->include_dirs,
                         kiln_path_with_slashes(arena, kiln_copy(arena, include_dirs[i])));
    }
    return true;
}

typedef enum list_kind { DEFINE, UNDEFINE, INCLUDE_DIR, FORCED_INCLUDE } list_kind;

/* The long forms are NVRTC's. */
static const struct list_option {
    const char *name;
    list_kind kind;
} list_options[] = {
    {"-D", DEFINE},
    {"--define-macro", DEFINE},
    {"-U", UNDEFINE},
    {"--undefine-macro", UNDEFINE},
    {"-I", INCLUDE_DIR},
    {"--include-path", INCLUDE_DIR},
    {"-include", FORCED_INCLUDE},
    {"--pre-include", FORCED_INCLUDE},
};

/* Sets `attached` to the value within the word, which may be "". */
static const struct list_option *match(const char *word, const char **attached)
{
    for (size_t i = 0; i < KILN_COUNT(list_options); i++) {
        const char *rest = kiln_after(word, list_options[i].name);
        const bool is_letter = strlen(list_options[i].name) == 2;
        *attached = rest && *rest && !is_letter ? kiln_after(rest, "=") : rest;
        if (*attached)
            return &list_options[i];
    }
    return NULL;
}

static bool is_path_option(const char *word, bool needs_value)
{
    const char *attached = NULL;
    const struct list_option *option = match(word, &attached);
    return option && (option->kind == INCLUDE_DIR || option->kind == FORCED_INCLUDE) &&
           !(needs_value && *attached);
}

static bool is_define_option(const char *word, bool with_value)
{
    const char *attached = NULL;
    const struct list_option *option = match(word, &attached);
    return option && option->kind == DEFINE && (*attached != '\0') == with_value;
}

/* Past the C escape whose backslash is at `at`. */
static const char *end_of_escape(const char *at)
{
    const size_t octal_digits = strspn(at + 1, "01234567");
    if (octal_digits)
        return at + 1 + (octal_digits < 3 ? octal_digits : 3);
    if (at[1] && strchr("xuU", at[1]))
        return at + 2 + strspn(at + 2, "0123456789abcdefABCDEF");
    return at[1] && at[1] != '\n' ? at + 2 : at;
}

/* The length of one character or escape in single quotes, or 0. */
static size_t constant_length(const char *quote)
{
    enum { UTF8_MASK = 0xC0, UTF8_CONTINUATION = 0x80 };
    if (*quote != '\'' || strchr("'\n\r", quote[1]))
        return 0;
    const char *end = quote[1] == '\\' ? end_of_escape(quote + 1) : quote + 2;
    while ((*end & UTF8_MASK) == UTF8_CONTINUATION)
        end++;
    return *end == '\'' ? (size_t)(end + 1 - quote) : 0;
}

typedef struct option_word {
    kiln_text text;
    bool follows_define_option;
    bool follows_path_option;
    bool is_in_value;  /* of a define, past its "=" */
    bool is_in_string; /* a C string literal is open */
    bool quotes_digit;
} option_word;

static void add_character(option_word *word, char c)
{
    kiln_text_append(&word->text, &c, 1);
    word->is_in_string ^= c == '"';
    if (c == '=' && !word->is_in_value)
        word->is_in_value = word->follows_define_option ||
                            is_define_option(kiln_text_bytes(&word->text).data, true);
}

/* Drivers read -DX='a' as a character constant. Where the quotes are part of a shell's spelling of
 * a literal, as in '"'text'"' or 'it'\''s', they are the shell's. Returns the length read. */
static size_t take_constant(option_word *word, const char *at)
{
    static const char *const more_quoting[] = {"'", "\\'", "\"'", NULL};
    const size_t length = word->is_in_value && !word->is_in_string ? constant_length(at) : 0;
    const kiln_bytes before = kiln_text_bytes(&word->text);
    if (!length || (before.size && before.data[before.size - 1] == '\'') ||
        kiln_is_name_character(at[length]) || kiln_starts_with_any(at + length, more_quoting))
        return 0;
    kiln_text_append(&word->text, at, length);
    word->quotes_digit |= at[1] >= '0' && at[1] <= '9';
    return length;
}

/* Where a backslash separates the parts of a path, it escapes nothing in one. */
static bool is_separator_in_path(const option_word *word, char c)
{
    return c == '\\' && kiln_is_separator(c) &&
           (word->follows_path_option || is_path_option(kiln_text_bytes(&word->text).data, false));
}

/* Reads a word as a shell would, except that character constants keep their quotes, and a backslash
 * stays before a character that needs no escape. */
static bool take_word(const char **cursor, option_word *word)
{
    char quote = '\0';
    const char *at = *cursor;
    for (; *at && (quote || !strchr(blanks, *at)); at++) {
        const char *escapable = quote == '\'' ? "" : quote ? "\"\\" : "\"'\\ \t";
        const size_t taken = quote ? 0 : take_constant(word, at);
        if (taken)
            at += taken - 1;
        else if (is_separator_in_path(word, *at))
            add_character(word, '/');
        else if (*at == '\\' && at[1] == '\n' && quote != '\'')
            at++;
        else if (*at == '\\' && at[1] && strchr(escapable, at[1]))
            add_character(word, *++at);
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? '\0' : *at);
        else
            add_character(word, *at);
    }
    *cursor = at;
    return !quote;
}

static bool split(kiln_arena *arena, const char *at, const char *origin, kiln_strings *words,
                  kiln_strings *warnings)
{
    for (at += strspn(at, blanks); *at; at += strspn(at, blanks)) {
        option_word word = {.text = {.arena = arena}};
        word.follows_define_option =
            words->count && is_define_option(words->items[words->count - 1], false);
        word.follows_path_option =
            words->count && is_path_option(words->items[words->count - 1], true);
        if (!take_word(&at, &word))
            return false;
        if (word.text.size)
            kiln_strings_add(arena, words, word.text.data);
        if (word.quotes_digit)
            kiln_strings_format(arena, warnings,
                                "%s: in %s, a digit in single quotes is a character "
                                "constant ('0' is 48); leave the quotes out for a number",
                                origin, kiln_text_bytes(&word.text).data);
    }
    return true;
}

static bool add_value(kiln_arena *arena, kiln_option_lists *lists, list_kind kind,
                      const char *value, clkiln_error *error)
{
    if (kind == INCLUDE_DIR || kind == FORCED_INCLUDE) {
        kiln_strings_add(
            arena, kind == INCLUDE_DIR ? &lists->include_dirs : &lists->forced_includes, value);
        return true;
    }
    const char *equals = kiln_find_or_end(value, '=');
    const char *name = kiln_copy_bytes(arena, (kiln_bytes){value, (size_t)(equals - value)}).data;
    const clkiln_define define = kind == UNDEFINE ? clkiln_define_remove(value)
                                 : *equals        ? clkiln_define_raw(name, equals + 1)
                                                  : clkiln_define_flag(name);
    return kiln_defines_add(arena, &lists->defines, &define, error);
}

static bool add_words(kiln_arena *arena, kiln_option_lists *lists, const kiln_strings *words,
                      clkiln_error *error)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *value = NULL;
        const struct list_option *option = match(words->items[i], &value);
        if (!option) {
            kiln_strings_add(arena, &lists->words, words->items[i]);
            continue;
        }
        if (!*value && (++i == words->count || *words->items[i] == '-'))
            return kiln_fail(error, CLKILN_ERROR_INPUT, "%s has no value after it", option->name);
        if (!add_value(arena, lists, option->kind, *value ? value : words->items[i], error))
            return false;
    }
    return true;
}

bool kiln_lists_add_string(kiln_arena *arena, kiln_option_lists *lists, const char *options,
                           const char *origin, clkiln_error *error)
{
    kiln_strings words = {0};
    if (!options)
        return true;
    if (!split(arena, options, origin, &words, &lists->warnings))
        return kiln_fail(error, CLKILN_ERROR_INPUT, "%s: a quote is not closed in: %s", origin,
                         options);
    return kiln_arena_ok(arena, error) &&
           (add_words(arena, lists, &words, error) ||
            (error && kiln_fail(error, error->status, "%s: %s", origin, error->message)));
}

const char *kiln_options_join(kiln_arena *arena, const kiln_strings *words)
{
    kiln_text text = {.arena = arena};
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        kiln_text_add(&text, i ? " " : "");
        kiln_text_add(&text, strpbrk(word, blanks) ? kiln_format(arena, "\"%s\"", word) : word);
    }
    return kiln_text_bytes(&text).data;
}

const char *kiln_option_naming_files(const char *text)
{
    /* Clang's and NVRTC's, and those that pass anything on unseen. "-i" covers -include, -imacros,
     * -isystem, -iquote, -idirafter and the rest of that family. */
    static const char *const prefixes[] = {"-I",
                                           "-i",
                                           "@",
                                           "--include",
                                           "--pre-include",
                                           "--imacros",
                                           "--sysroot",
                                           "-Xclang",
                                           "-Xpreprocessor",
                                           "-Wp,",
                                           "-Wf,-I",
                                           "-Wf,-i",
                                           "--use-pch",
                                           "-use-pch",
                                           "-fmodule",
                                           "-c-isystem",
                                           "-cxx-isystem",
                                           "-chain-include",
                                           "-remap-file",
                                           "-resource-dir",
                                           "-working-directory",
                                           "-F",
                                           "-mlink-",
                                           "--options-file",
                                           NULL};
    static const char separators[] = " \t\n\r\f\v\"'";
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        if (kiln_starts_with_any(text, prefixes))
            return text;
        text += strcspn(text, separators);
    }
    return NULL;
}
