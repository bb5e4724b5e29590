#include "escape.h"

#include "os/character.h"

#include <string.h>

/* Returns the replacement for a character that is special in that kind of output, or NULL. */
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
    for (size_t i = 0; i < KILN_COUNT(table); i++)
        if (table[i].code == code)
            return table[i].text[how];
    return NULL;
}

void append_escaped(kiln_text *to, const char *text, escaping how)
{
    for (const char *end = text + strlen(text); text < end;) {
        text += how == ESCAPE_LINES && strncmp(text, "\r\n", 2) == 0;
        const kiln_character next = kiln_character_read(text, (size_t)(end - text));
        const char *special = replacement(next.code, how);
        if (special || *next.escape)
            kiln_text_add(to, special ? special : next.escape);
        else
            kiln_text_append(to, text, next.size);
        text += next.size;
    }
}

const char *escaped(const char *text, escaping how)
{
    kiln_text result = new_text();
    append_escaped(&result, text, how);
    return finish_text(&result);
}

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    kiln_text repaired = new_text();
    for (const char *end = text + strlen(text); text < end;) {
        const kiln_character next = kiln_character_read(text, (size_t)(end - text));
        if (next.code == KILN_NOT_UTF8)
            kiln_text_add(&repaired, "\xef\xbf\xbd");
        else
            kiln_text_append(&repaired, text, next.size);
        text += next.size;
    }
    return json_string(finish_text(&repaired));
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

bool first_time(json_t *seen, const char *text)
{
    return !json_object_get(seen, text) &&
           json_object_set_new_nocheck(seen, text, json_null()) == 0;
}
