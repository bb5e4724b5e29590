/* Letter case, patterns, numbers as text, and encodings. */
#ifndef KILN_OS_TEXT_H
#define KILN_OS_TEXT_H

#include "os/bytes.h"

#include <stdbool.h>

bool kiln_equal_ignoring_case(const char *first, const char *second);
/* NULL if `text` does not hold `wanted`. */
const char *kiln_find_ignoring_case(const char *text, const char *wanted);

/* A pattern may use *, [a-z], @(one|other) and ?(optional). A * matches slashes too. There is no
 * repeated group, which would take stack with each repeat. */
bool kiln_matches_pattern(const char *pattern, const char *text);

/* Between these two, this thread reads and prints numbers with a decimal point, whatever the host's
 * locale. The first returns what the second needs, or NULL if memory has run out. */
void *kiln_plain_locale_enter(void);
void kiln_plain_locale_leave(void *previous);

typedef enum kiln_encoding { KILN_UTF16, KILN_UTF32 } kiln_encoding;
/* `wide` starts with a byte order mark. `*size` is the room in `utf8`, and then the size used. */
bool kiln_convert_to_utf8(kiln_encoding encoding, kiln_bytes wide, char *utf8, size_t *size);

#endif
