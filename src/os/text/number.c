/* Not every C library can give one thread a locale of its own, and a library must not change the
 * program's. So the text is fitted to the locale. */
#include "os/text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct separator {
    char text[16];
} separator;

/* localeconv() is not thread-safe. */
static separator decimal_separator(void)
{
    separator found;
    char half[sizeof found.text];
    const int size = snprintf(half, sizeof half, "%.1f", 0.5);
    snprintf(found.text, sizeof found.text, "%.*s", size - 2, half + 1);
    return found;
}

/* The locale's own separator ends the number, and takes the place of the point. */
static bool read_with(const char *own, const char *text, double *value, const char **rest)
{
    const char *foreign = strstr(text, own);
    const size_t size = foreign ? (size_t)(foreign - text) : strlen(text);
    const size_t whole = strcspn(text, ".");
    const size_t growth = strlen(own) - 1;
    char *copy = malloc(size + growth + 1);
    if (!copy)
        return false;
    memcpy(copy, text, size);
    copy[size] = '\0';
    if (whole < size) {
        memcpy(copy + whole, own, growth + 1);
        memcpy(copy + whole + growth + 1, text + whole + 1, size - whole - 1);
        copy[size + growth] = '\0';
    }
    char *end = NULL;
    *value = strtod(copy, &end);
    const size_t used = (size_t)(end - copy);
    *rest = text + (used > whole ? used - growth : used);
    const int range_error = errno;
    free(copy);
    errno = range_error;
    return true;
}

bool kiln_read_real(const char *text, double *value, const char **rest)
{
    const separator own = decimal_separator();
    if (strcmp(own.text, ".") != 0)
        return read_with(own.text, text, value, rest);
    char *end = NULL;
    *value = strtod(text, &end);
    *rest = end;
    return true;
}

void kiln_use_decimal_point(char *number)
{
    char *point = number + strspn(number, "-0123456789");
    if (!*point || *point == 'e')
        return;
    const char *fraction = point + strcspn(point, "0123456789");
    *point = '.';
    memmove(point + 1, fraction, strlen(fraction) + 1);
}
