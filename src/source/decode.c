#include "source/decode.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

static bool starts_with_mark(const kiln_text *text, const char *mark, size_t size)
{
    return text->size >= size && memcmp(text->data, mark, size) == 0;
}

static const char *wide_encoding(const kiln_text *text)
{
    if (starts_with_mark(text, "\xff\xfe\0\0", 4) || starts_with_mark(text, "\0\0\xfe\xff", 4))
        return "UTF-32";
    return starts_with_mark(text, "\xff\xfe", 2) || starts_with_mark(text, "\xfe\xff", 2) ? "UTF-16"
                                                                                          : NULL;
}

static bool convert(kiln_text *text, const char *encoding)
{
    kiln_text utf8 = {.arena = text->arena};
    size_t room = text->size / 2 * 3;
    kiln_text_reserve(&utf8, room);
    iconv_t converter = utf8.data ? iconv_open("UTF-8", encoding) : (iconv_t)-1;
    if (converter == (iconv_t)-1) {
        text->arena->failed |= errno == ENOMEM;
        return false;
    }
    char *in = text->data;
    char *out = utf8.data;
    size_t left = text->size;
    const bool ok = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *out = '\0';
    utf8.size = (size_t)(out - utf8.data);
    *text = utf8;
    return ok;
}

static void unify_line_ends(kiln_text *text)
{
    const char *end = text->data + text->size;
    char *out = memchr(text->data, '\r', text->size);
    for (const char *in = out; in && in < end;) {
        /* `in` is at a carriage return. Before a newline it goes; alone it becomes one. */
        if (++in == end || *in != '\n')
            *out++ = '\n';
        const char *stop = memchr(in, '\r', (size_t)(end - in));
        const size_t size = (size_t)((stop ? stop : end) - in);
        memmove(out, in, size);
        out += size;
        in += size;
        text->size = (size_t)(out - text->data);
    }
}

const char *kiln_decode(kiln_text *text)
{
    if (!text->size)
        return NULL;
    const char *encoding = wide_encoding(text);
    if (encoding && !convert(text, encoding))
        return "it starts like UTF-16 or UTF-32 but is not valid; save it as UTF-8";
    size_t marks = 0;
    while (text->size - marks >= 3 && memcmp(text->data + marks, "\xef\xbb\xbf", 3) == 0)
        marks += 3;
    text->size -= marks;
    if (marks)
        memmove(text->data, text->data + marks, text->size);
    while (text->size && (!text->data[text->size - 1] || text->data[text->size - 1] == '\x1a'))
        text->size--;
    unify_line_ends(text);
    text->data[text->size] = '\0';
    return strlen(text->data) == text->size
               ? NULL
               : "it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8";
}

void kiln_text_quote(kiln_text *text, const char *value, bool keep_high_bytes)
{
    kiln_text_add(text, "\"");
    for (const char *at = value; *at; at++) {
        const unsigned char c = (unsigned char)*at;
        /* Two question marks could start a trigraph. */
        if (c == '"' || c == '\\' || (c == '?' && at > value && at[-1] == '?'))
            kiln_text_format(text, "\\%c", c);
        else if (c < ' ' || c == 127 || (c > 127 && !keep_high_bytes))
            kiln_text_format(text, "\\%03o", c);
        else
            kiln_text_append(text, at, 1);
    }
    kiln_text_add(text, "\"");
}
