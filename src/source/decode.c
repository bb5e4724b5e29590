/* Source text as people save it, made into the one form that the scanner and drivers take. */
#include "source/scan.h"

#include "os/text.h"

#include <string.h>

static bool starts_with_mark(const kiln_text *text, const char *mark, size_t size)
{
    return text->size >= size && memcmp(text->data, mark, size) == 0;
}

/* Converts a text that starts with the mark of UTF-16 or UTF-32. */
static bool make_narrow(kiln_text *text)
{
    const bool is_utf32 =
        starts_with_mark(text, "\xff\xfe\0\0", 4) || starts_with_mark(text, "\0\0\xfe\xff", 4);
    if (!is_utf32 && !starts_with_mark(text, "\xff\xfe", 2) &&
        !starts_with_mark(text, "\xfe\xff", 2))
        return true;
    const kiln_bytes wide = kiln_text_bytes(text);
    size_t size = wide.size / 2 * 3;
    *text = (kiln_text){.arena = text->arena};
    if (!kiln_text_reserve(text, size))
        return false;
    const bool ok =
        kiln_convert_to_utf8(is_utf32 ? KILN_UTF32 : KILN_UTF16, wide, text->data, &size);
    text->data[size] = '\0';
    text->size = size;
    return ok;
}

/* Returns false if the text holds a NUL. */
static bool unify_line_ends(kiln_text *text)
{
    const char *end = text->data + text->size;
    const char *stop = kiln_find_or_end(text->data, '\r');
    for (text->size = (size_t)(stop - text->data); *stop;) {
        /* A carriage return before a newline goes; alone it becomes one. */
        const char *in = stop + 1;
        if (*in != '\n')
            text->data[text->size++] = '\n';
        stop = kiln_find_or_end(in, '\r');
        memmove(text->data + text->size, in, (size_t)(stop - in));
        text->size += (size_t)(stop - in);
    }
    text->data[text->size] = '\0';
    return stop == end;
}

const char *kiln_decode(kiln_text *text)
{
    if (!text->size)
        return NULL;
    if (!make_narrow(text))
        return "it starts like UTF-16 or UTF-32 but is not valid; save it as UTF-8";
    size_t marks = 0;
    while (text->size - marks >= 3 && memcmp(text->data + marks, "\xef\xbb\xbf", 3) == 0)
        marks += 3;
    text->size -= marks;
    if (marks)
        memmove(text->data, text->data + marks, text->size);
    while (text->size && (!text->data[text->size - 1] || text->data[text->size - 1] == '\x1a'))
        text->size--;
    text->data[text->size] = '\0';
    return unify_line_ends(text)
               ? NULL
               : "it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8";
}

const char *kiln_escape_end_bytes(kiln_text *text)
{
    const char *at = kiln_text_bytes(text).data;
    if (!strchr(at, '\xff'))
        return NULL;
    if (strstr(at, "R\"") || strstr(at, "\\\xff"))
        return "it holds the byte 0xFF, at which NVRTC stops reading; save it as UTF-8";
    *text = (kiln_text){.arena = text->arena};
    for (; *at; at++)
        kiln_text_append(text, *at == '\xff' ? "\\377" : at, *at == '\xff' ? 4 : 1);
    return NULL;
}
