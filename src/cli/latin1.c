#include "latin1.h"

#include "memory.h"
#include "os/character.h"

#include <limits.h>
#include <string.h>

/* Returns NULL for text that it cannot convert. */
typedef const char *converter(const char *text);

static const char *keep_utf8(const char *text)
{
    json_t *string = json_string(text);
    const bool is_utf8 = string;
    json_decref(string);
    return is_utf8 ? text : NULL;
}

static const char *widen(const char *text)
{
    kiln_text wide = new_text();
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < 0x80)
            kiln_text_append(&wide, at, 1);
        else
            kiln_text_format(&wide, "%c%c", 0xc0 | *at >> 6, 0x80 | (*at & 0x3f));
    return finish_text(&wide);
}

static const char *narrow(const char *text)
{
    kiln_text bytes = new_text();
    for (const char *end = text + strlen(text); text < end;) {
        const kiln_character next = kiln_character_read(text, (size_t)(end - text));
        if (next.code > UCHAR_MAX)
            return NULL;
        kiln_text_format(&bytes, "%c", (int)next.code);
        text += next.size;
    }
    return finish_text(&bytes);
}

/* The parser limits the depth. Jansson's functions fail on a NULL key or value. */
static json_t *convert(json_t *value, converter *each) /* NOLINT(misc-no-recursion) */
{
    if (json_is_string(value))
        return json_string_nocheck(each(json_string_value(value)));
    if (!json_is_array(value) && !json_is_object(value))
        return json_incref(value);
    json_t *copy = json_is_array(value) ? json_array() : json_object();
    int failed = 0;
    for (size_t i = 0; i < json_array_size(value); i++)
        failed |= json_array_append_new(copy, convert(json_array_get(value, i), each));
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (value, key, member)
        failed |= json_object_set_new_nocheck(copy, each(key), convert(member, each));
    if (failed)
        json_decref(copy);
    return failed ? NULL : copy;
}

bool is_all_utf8(json_t *value)
{
    json_t *copy = convert(value, keep_utf8);
    const bool is_utf8 = copy;
    json_decref(copy);
    return is_utf8;
}

json_t *bytes_to_latin1(json_t *value)
{
    return convert(value, widen);
}

json_t *latin1_to_bytes(json_t *value)
{
    return convert(value, narrow);
}
