/* For a C library that lacks GNU's functions for these. */
#include "os/bytes.h"

#include <string.h>

const char *kiln_find_or_end(const char *text, char wanted)
{
    const char *found = strchr(text, wanted);
    return found ? found : text + strlen(text);
}

const char *kiln_find_last(const char *start, const char *end, char wanted)
{
    while (end > start)
        if (*--end == wanted)
            return end;
    return NULL;
}

const char *kiln_find_text(const char *start, const char *end, const char *wanted)
{
    const size_t size = strlen(wanted);
    if (!size)
        return start;
    for (; (size_t)(end - start) >= size; start++) {
        start = memchr(start, *wanted, (size_t)(end - start) - size + 1);
        if (!start || memcmp(start, wanted, size) == 0)
            return start;
    }
    return NULL;
}

size_t kiln_length_up_to(const char *text, size_t most)
{
    const char *end = memchr(text, '\0', most);
    return end ? (size_t)(end - text) : most;
}
