/* Letter case, patterns, numbers as text, and encodings. None of it depends on the program's
 * locale. Thread-safe. */
#ifndef KILN_OS_TEXT_H
#define KILN_OS_TEXT_H

#include "os/bytes.h"

#include <stdbool.h>

/* These two know the letters of ASCII only. */
bool kiln_equal_ignoring_case(const char *first, const char *second);
/* NULL if `text` does not hold `wanted`. */
const char *kiln_find_ignoring_case(const char *text, const char *wanted);

enum { KILN_LONGEST_PATTERN = 255 };

/* A pattern may use *, [a-z], @(one|other) and ?(optional); any other byte stands for itself. A *
 * matches slashes too. The pattern must be a well-formed one of clkiln's own. The text may be
 * anything: the time is linear in its size. */
bool kiln_matches_pattern(const char *pattern, const char *text);

/* As strtod() in the "C" locale, errno included. Returns false if memory has run out. */
bool kiln_read_real(const char *text, double *value, const char **rest);
/* Gives a point to a finite number that printf() wrote with %g in this thread's locale. */
void kiln_use_decimal_point(char *number);

typedef enum kiln_encoding { KILN_UTF16, KILN_UTF32 } kiln_encoding;
/* `wide` starts with a byte order mark, which is dropped. `*size` is the room in `utf8`, and then
 * the size used. Returns false at the first thing that is no character, or does not fit. */
bool kiln_convert_to_utf8(kiln_encoding encoding, kiln_bytes wide, char *utf8, size_t *size);

#endif
