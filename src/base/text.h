/* Strings, and text that grows, in an arena. */
#ifndef KILN_TEXT_H
#define KILN_TEXT_H

#include "base/arena.h"
#include "os/bytes.h"

#include <stdarg.h>

/* If `text` is NULL, the result is empty. */
kiln_bytes kiln_bytes_of(const char *text);
bool kiln_bytes_equal(kiln_bytes bytes, const char *text);

/* These never return NULL. A NULL `text` is copied as "". */
const char *kiln_copy(kiln_arena *arena, const char *text);
kiln_bytes kiln_copy_bytes(kiln_arena *arena, kiln_bytes bytes);
const char *kiln_format(kiln_arena *arena, const char *format, ...) KILN_PRINTF(2, 3);
/* Copies a string that src/os allocated, and frees it. Returns NULL if `text` is NULL. */
const char *kiln_take(kiln_arena *arena, char *text);

/* What follows `prefix` in `text`, or NULL if it does not start with that. `text` may be NULL. */
const char *kiln_after(const char *text, const char *prefix);
bool kiln_starts_with(const char *text, const char *prefix);
bool kiln_ends_with(const char *text, const char *suffix);
/* `prefixes` ends with NULL. */
bool kiln_starts_with_any(const char *text, const char *const *prefixes);
/* Whether `word` is in a list with spaces between its words, such as a device's extensions. */
bool kiln_has_word(const char *list, const char *word);
/* Returns the first line of `*text` without its newline, and moves past that. */
kiln_bytes kiln_take_line(const char **text);

typedef KILN_LIST(const char *) kiln_strings;

/* Does not copy `text`. */
void kiln_strings_add(kiln_arena *arena, kiln_strings *list, const char *text);
void kiln_strings_format(kiln_arena *arena, kiln_strings *list, const char *format, ...)
    KILN_PRINTF(3, 4);
void kiln_strings_add_all(kiln_arena *arena, kiln_strings *list, const kiln_strings *more);
bool kiln_strings_equal(const kiln_strings *first, const kiln_strings *second);
bool kiln_strings_have(const kiln_strings *list, const char *text);
/* Whether one of the options starts with `prefix`. */
bool kiln_has_option(const kiln_strings *options, const char *prefix);
const char *kiln_strings_join(kiln_arena *arena, const kiln_strings *list, const char *separator);

/* kiln_collect() is a kiln_name_fn that copies each name to the list of a collector. */
typedef struct kiln_collector {
    kiln_arena *arena;
    kiln_strings list;
} kiln_collector;

void kiln_collect(void *collector, const char *name);
/* The same, unless the list has that name already, or it is NULL. */
void kiln_collect_once(void *collector, const char *name);

/* A string that grows. Start it as {.arena = arena}. */
typedef struct kiln_text {
    kiln_arena *arena;
    char *data;
    size_t size;
    size_t capacity;
} kiln_text;

/* Returns whether `more` bytes and a NUL now fit. */
bool kiln_text_reserve(kiln_text *text, size_t more);
void kiln_text_append(kiln_text *text, const void *data, size_t size);
void kiln_text_add(kiln_text *text, const char *string);
void kiln_text_format(kiln_text *text, const char *format, ...) KILN_PRINTF(2, 3);
void kiln_text_vformat(kiln_text *text, const char *format, va_list arguments) KILN_PRINTF(2, 0);
/* The data is never NULL, and a NUL follows it. */
kiln_bytes kiln_text_bytes(const kiln_text *text);

/* What a string literal escapes. An octal escape has three digits, so a digit may follow it. */
typedef enum kiln_quoting {
    KILN_QUOTE_AS_UTF8, /* bytes above 127 stay as they are */
    KILN_QUOTE_AS_ASCII,
    KILN_QUOTE_AS_ASCII_LINES /* a newline is \n, and not octal */
} kiln_quoting;
/* These two write a value as C source, whatever the locale is. */
const char *kiln_quote(kiln_arena *arena, kiln_bytes value, kiln_quoting how);
const char *kiln_real_literal(kiln_arena *arena, double value, bool is_float);

#endif
