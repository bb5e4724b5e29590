/* Text that grows, and its pieces. */
#include "fake_icd/fake.h"

#include <stdarg.h>

static char *make_room(builder *to, size_t size)
{
    if (to->size + size >= to->room) {
        to->room = 2 * (to->size + size) + 1;
        to->data = checked(realloc(to->data, to->room));
    }
    char *end = to->data + to->size;
    to->size += size;
    to->data[to->size] = '\0';
    return end;
}

void add_bytes(builder *to, const void *bytes, size_t size)
{
    memcpy(make_room(to, size), bytes, size);
}

void add_format(builder *to, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const size_t size = (size_t)vsnprintf(NULL, 0, pattern, arguments);
    va_end(arguments);
    va_start(arguments, pattern);
    vsnprintf(make_room(to, size), size + 1, pattern, arguments);
    va_end(arguments);
}

char *text_of(builder *whole)
{
    make_room(whole, 0);
    return whole->data;
}

char *copy_part(const char *text, size_t size)
{
    char *copy = checked(malloc(size + 1));
    copy[size] = '\0';
    return memcpy(copy, text, size);
}

char *copy_whole(const char *text)
{
    return copy_part(text, strlen(text));
}

char *next_word(char **rest, const char *separators)
{
    char *word = *rest + strspn(*rest, separators);
    *rest = word + strcspn(word, separators);
    if (**rest)
        *(*rest)++ = '\0';
    return *word ? word : NULL;
}
