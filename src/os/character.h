/* Reading UTF-8 that may hold any byte, in order to show it to a person. Nothing here depends on
 * the program's locale. Thread-safe. */
#ifndef KILN_CHARACTER_H
#define KILN_CHARACTER_H

#include <stddef.h>

enum { KILN_NOT_UTF8 = -1 };

typedef struct kiln_character {
    long code;   /* a code point, or KILN_NOT_UTF8 for one stray byte */
    size_t size; /* in bytes */
    /* What to show instead of a character that is not safe to print, such as "\x1b"; else "". */
    char escape[sizeof "\\u0000"];
} kiln_character;

/* Reads the first character of `size` bytes, which must be at least one. */
kiln_character kiln_character_read(const char *text, size_t size);

/* How many columns a printable character takes on a terminal: 0, 1 or 2. */
size_t kiln_character_columns(long code);

#endif
