#include "escape.h"

#include "pool.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { NOT_UTF8 = -1, LAST_CODE_POINT = 0x10ffff };

typedef struct character {
    long code;
    size_t size;
} character;

void escape_start(void)
{
    (void)setlocale(LC_CTYPE, "C.UTF-8");
}

static character decode(const char *text, size_t size)
{
    if ((unsigned char)*text < 0x80)
        return (character){*text, 1};
    wchar_t code = 0;
    mbstate_t state = {0};
    const size_t used = mbrtowc(&code, text, size, &state);
    const bool valid = used <= size && code <= LAST_CODE_POINT;
    return valid ? (character){code, used} : (character){NOT_UTF8, 1};
}

/* Besides control codes: line separators, marks that reorder text, and what XML forbids. */
static bool is_shown_as_code(long code)
{
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

/* What stands for a character that means something there, or NULL. */
static const char *replacement(long code, escaping how)
{
    static const struct {
        char code;
        const char *text[ESCAPE_GITHUB_PROPERTY + 1];
    } table[] = {
        {'\n', {NULL, "\n", "&#10;", "%0A", "%0A"}}, {'\t', {" ", "\t", "&#9;", "\t", "\t"}},
        {'\r', {NULL, NULL, "&#13;", "%0D", "%0D"}}, {'%', {NULL, NULL, NULL, "%25", "%25"}},
        {':', {NULL, NULL, NULL, NULL, "%3A"}},      {',', {NULL, NULL, NULL, NULL, "%2C"}},
        {'&', {NULL, NULL, "&amp;", NULL, NULL}},    {'"', {NULL, NULL, "&quot;", NULL, NULL}},
        {'<', {NULL, NULL, "&lt;", NULL, NULL}},     {'>', {NULL, NULL, "&gt;", NULL, NULL}},
    };
    for (size_t i = 0; i < COUNT(table); i++)
        if (table[i].code == code)
            return table[i].text[how];
    return NULL;
}

static int write_character(FILE *out, const char *bytes, character next, escaping how)
{
    const char *text = replacement(next.code, how);
    if (text)
        return fprintf(out, "%s", text);
    if (is_shown_as_code(next.code))
        return next.size == 1 ? fprintf(out, "\\x%02x", (unsigned char)*bytes)
                              : fprintf(out, "\\u%04lx", next.code);
    fwrite(bytes, 1, next.size, out);
    return abs(wcwidth((wchar_t)next.code)); /* -1, for a character newer than libc, counts as 1 */
}

size_t write_escaped_bytes(FILE *out, const char *text, size_t size, escaping how)
{
    size_t columns = 0;
    for (size_t at = 0; at < size;) {
        if (how == ESCAPE_LINES && size - at > 1 && memcmp(text + at, "\r\n", 2) == 0)
            at++;
        const character next = decode(text + at, size - at);
        const int width = write_character(out, text + at, next, how);
        columns += width > 0 ? (size_t)width : 0;
        at += next.size;
    }
    return columns;
}

size_t write_escaped(FILE *out, const char *text, escaping how)
{
    return write_escaped_bytes(out, text, strlen(text), how);
}

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    capture mended;
    FILE *out = capture_open(&mended);
    for (const char *end = text + strlen(text); text < end;) {
        const character next = decode(text, (size_t)(end - text));
        if (next.code == NOT_UTF8)
            fputs("\xef\xbf\xbd", out);
        else
            fwrite(text, 1, next.size, out);
        text += next.size;
    }
    string = json_string(capture_close(&mended));
    free(mended.text);
    return string;
}

json_t *json_texts(const char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_text(texts[i]));
    return array;
}

const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
