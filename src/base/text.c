#include "base/text.h"

#include "os/real.h"
#include "os/text.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

kiln_bytes kiln_bytes_of(const char *text)
{
    return text ? (kiln_bytes){text, strlen(text)} : (kiln_bytes){"", 0};
}

bool kiln_bytes_equal(kiln_bytes bytes, const char *text)
{
    return bytes.size == strlen(text) && (!bytes.size || memcmp(bytes.data, text, bytes.size) == 0);
}

kiln_bytes kiln_copy_bytes(kiln_arena *arena, kiln_bytes bytes)
{
    char *copy = bytes.size ? kiln_alloc(arena, bytes.size + 1) : NULL;
    if (!copy)
        return kiln_bytes_of("");
    memcpy(copy, bytes.data, bytes.size);
    copy[bytes.size] = '\0';
    return (kiln_bytes){copy, bytes.size};
}

const char *kiln_copy(kiln_arena *arena, const char *text)
{
    return kiln_copy_bytes(arena, kiln_bytes_of(text)).data;
}

const char *kiln_format(kiln_arena *arena, const char *format, ...)
{
    kiln_text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    kiln_text_vformat(&text, format, arguments);
    va_end(arguments);
    return kiln_text_bytes(&text).data;
}

const char *kiln_take(kiln_arena *arena, char *text)
{
    arena->failed |= !text && kiln_last_cause() == KILN_CAUSE_NO_MEMORY;
    const char *copy = text ? kiln_copy(arena, text) : NULL;
    free(text);
    return copy;
}

bool kiln_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *kiln_after(const char *text, const char *prefix)
{
    return text && kiln_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

bool kiln_starts_with_any(const char *text, const char *const *prefixes)
{
    while (*prefixes && !kiln_starts_with(text, *prefixes))
        prefixes++;
    return *prefixes;
}

bool kiln_ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text);
    const size_t wanted = strlen(suffix);
    return length >= wanted && strcmp(text + length - wanted, suffix) == 0;
}

bool kiln_has_word(const char *list, const char *word)
{
    const size_t size = strlen(word);
    for (const char *at = list; size && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[size] == ' ' || !at[size]))
            return true;
    return false;
}

kiln_bytes kiln_take_line(const char **text)
{
    const kiln_bytes line = {*text, strcspn(*text, "\n")};
    *text += line.size + (line.data[line.size] != '\0');
    return line;
}

void kiln_strings_add(kiln_arena *arena, kiln_strings *list, const char *text)
{
    (void)KILN_PUSH(arena, list, text);
}

void kiln_strings_format(kiln_arena *arena, kiln_strings *list, const char *format, ...)
{
    kiln_text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    kiln_text_vformat(&text, format, arguments);
    va_end(arguments);
    kiln_strings_add(arena, list, kiln_text_bytes(&text).data);
}

void kiln_strings_add_all(kiln_arena *arena, kiln_strings *list, const kiln_strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        kiln_strings_add(arena, list, more->items[i]);
}

bool kiln_strings_equal(const kiln_strings *first, const kiln_strings *second)
{
    bool is_same = first->count == second->count;
    for (size_t i = 0; is_same && i < first->count; i++)
        is_same = strcmp(first->items[i], second->items[i]) == 0;
    return is_same;
}

bool kiln_strings_have(const kiln_strings *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

bool kiln_has_option(const kiln_strings *options, const char *prefix)
{
    for (size_t i = 0; i < options->count; i++)
        if (kiln_starts_with(options->items[i], prefix))
            return true;
    return false;
}

const char *kiln_strings_join(kiln_arena *arena, const kiln_strings *list, const char *separator)
{
    kiln_text text = {.arena = arena};
    for (size_t i = 0; i < list->count; i++) {
        kiln_text_add(&text, i ? separator : "");
        kiln_text_add(&text, list->items[i]);
    }
    return kiln_text_bytes(&text).data;
}

void kiln_collect(void *collector, const char *name)
{
    kiln_collector *to = collector;
    kiln_strings_add(to->arena, &to->list, kiln_copy(to->arena, name));
}

void kiln_collect_once(void *collector, const char *name)
{
    if (name && !kiln_strings_have(&((kiln_collector *)collector)->list, name))
        kiln_collect(collector, name);
}

bool kiln_text_reserve(kiln_text *text, size_t more)
{
    if (text->capacity - text->size > more)
        return true;
    const size_t capacity = KILN_MAX(text->size + more + 1, text->capacity * 2);
    char *data = kiln_resize(text->arena, text->data, text->capacity, capacity);
    if (!data)
        return false;
    data[text->size] = '\0';
    text->data = data;
    text->capacity = capacity;
    return true;
}

void kiln_text_append(kiln_text *text, const void *data, size_t size)
{
    if (!size || !kiln_text_reserve(text, size))
        return;
    memcpy(text->data + text->size, data, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void kiln_text_add(kiln_text *text, const char *string)
{
    kiln_text_append(text, string, strlen(string));
}

void kiln_text_vformat(kiln_text *text, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(small, sizeof small, format, arguments);
    if (length < 0)
        text->arena->failed = true;
    else if ((size_t)length < sizeof small)
        kiln_text_append(text, small, (size_t)length);
    else if (kiln_text_reserve(text, (size_t)length))
        text->size += (size_t)vsnprintf(text->data + text->size, (size_t)length + 1, format, again);
    va_end(again);
}

void kiln_text_format(kiln_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kiln_text_vformat(text, format, arguments);
    va_end(arguments);
}

kiln_bytes kiln_text_bytes(const kiln_text *text)
{
    return (kiln_bytes){text->data ? text->data : "", text->size};
}

const char *kiln_quote(kiln_arena *arena, kiln_bytes value, kiln_quoting how)
{
    kiln_text text = {.arena = arena};
    for (const char *at = value.data; at < value.data + value.size; at++) {
        const unsigned char c = (unsigned char)*at;
        /* Two question marks could start a trigraph. */
        if (c == '"' || c == '\\' || (c == '?' && at > value.data && at[-1] == '?'))
            kiln_text_format(&text, "\\%c", c);
        else if (c == '\n' && how == KILN_QUOTE_AS_ASCII_LINES)
            kiln_text_add(&text, "\\n");
        else if (c < ' ' || c == 127 || (c > 127 && how != KILN_QUOTE_AS_UTF8))
            kiln_text_format(&text, "\\%03o", c);
        else
            kiln_text_append(&text, at, 1);
    }
    return kiln_format(arena, "\"%s\"", kiln_text_bytes(&text).data);
}

/* The fewest digits that read back as the same number. */
static void print_exactly(char *digits, size_t size, double value, bool is_float)
{
    for (int precision = is_float ? FLT_DIG : DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, size, "%.*g", precision, value);
        if ((is_float ? (double)strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
}

const char *kiln_real_literal(kiln_arena *arena, double value, bool is_float)
{
    const char *suffix = is_float ? "f" : "";
    value = is_float ? (double)(float)value : value;
    if (!isfinite(value))
        return kiln_format(arena, "(%s.0%s / 0.0%s)",
                           isnan(value) ? "0"
                           : value > 0  ? "1"
                                        : "-1",
                           suffix, suffix);
    char digits[DBL_MAX_10_EXP + 8] = "";
    print_exactly(digits, sizeof digits, value, is_float);
    kiln_use_decimal_point(digits);
    return kiln_format(arena, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", suffix);
}
