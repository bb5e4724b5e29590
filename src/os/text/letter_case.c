/* The C library's functions follow the locale, and in a Turkish one I is not the capital of i. */
#include "os/text.h"

#include <string.h>

static int lower(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

static bool starts_with(const char *text, const char *start)
{
    for (; *start; start++, text++)
        if (lower(*text) != lower(*start))
            return false;
    return true;
}

bool kiln_equal_ignoring_case(const char *first, const char *second)
{
    return starts_with(first, second) && !first[strlen(second)];
}

const char *kiln_find_ignoring_case(const char *text, const char *wanted)
{
    for (; !starts_with(text, wanted); text++)
        if (!*text)
            return NULL;
    return text;
}
