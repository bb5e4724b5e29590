#include "os/bytes.h"

#include <string.h>

const char *kiln_find_or_end(const char *text, char wanted)
{
    return strchrnul(text, wanted);
}

const char *kiln_find_last(const char *start, const char *end, char wanted)
{
    return memrchr(start, wanted, (size_t)(end - start));
}

const char *kiln_find_text(const char *start, const char *end, const char *wanted)
{
    return memmem(start, (size_t)(end - start), wanted, strlen(wanted));
}

size_t kiln_length_up_to(const char *text, size_t most)
{
    return strnlen(text, most);
}
