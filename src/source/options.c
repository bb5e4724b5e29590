#include "source/options.h"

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
        kiln_strings_add(arena, &lists->include_dirs, kiln_copy(arena, include_dirs[i]));
    }
    return true;
}

/* As a shell would, except that a backslash stays before any character that needs no escape. */
static bool take_word(const char **cursor, kiln_text *word)
{
    char quote = '\0';
    const char *at = *cursor;
    for (; *at && (quote || !strchr(blanks, *at)); at++) {
        const char *escapable = quote == '\'' ? "" : quote ? "\"\\" : "\"'\\ \t";
        if (*at == '\\' && at[1] == '\n' && quote != '\'')
            at++;
        else if (*at == '\\' && at[1] && strchr(escapable, at[1]))
            kiln_text_append(word, ++at, 1);
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? '\0' : *at);
        else
            kiln_text_append(word, at, 1);
    }
    *cursor = at;
    return !quote;
}

static bool split(kiln_arena *arena, const char *at, kiln_strings *words)
{
    for (at += strspn(at, blanks); *at; at += strspn(at, blanks)) {
        kiln_text word = {.arena = arena};
        if (!take_word(&at, &word))
            return false;
        if (word.size)
            kiln_strings_add(arena, words, word.data);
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
        const size_t length = strlen(list_options[i].name);
        const bool is_letter = length == 2;
        if (strncmp(word, list_options[i].name, length) == 0 &&
            (is_letter || !word[length] || word[length] == '=')) {
            *attached = word + length + (!is_letter && word[length]);
            return &list_options[i];
        }
    }
    return NULL;
}

static bool add_value(kiln_arena *arena, kiln_option_lists *lists, list_kind kind,
                      const char *value, clkiln_error *error)
{
    if (kind == INCLUDE_DIR || kind == FORCED_INCLUDE) {
        kiln_strings_add(
            arena, kind == INCLUDE_DIR ? &lists->include_dirs : &lists->forced_includes, value);
        return true;
    }
    const char *equals = strchrnul(value, '=');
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
    if (!split(arena, options, &words))
        return kiln_fail(error, CLKILN_ERROR_INPUT, "%s: a quote is not closed in: %s", origin,
                         options);
    clkiln_error cause;
    return kiln_arena_ok(arena, error) &&
           (add_words(arena, lists, &words, &cause) ||
            kiln_fail(error, cause.status, "%s: %s", origin, cause.message));
}

const char *kiln_options_join(kiln_arena *arena, const kiln_strings *words)
{
    kiln_text text = {.arena = arena};
    for (size_t i = 0; i < words->count; i++) {
        const char *quote = strpbrk(words->items[i], blanks) ? "\"" : "";
        kiln_text_format(&text, "%s%s%s%s", i ? " " : "", quote, words->items[i], quote);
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
