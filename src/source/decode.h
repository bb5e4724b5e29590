/* Source text as people save it, made into the one form that the scanner and drivers take. */
#ifndef KILN_DECODE_H
#define KILN_DECODE_H

#include "base/text.h"

/* Converts UTF-16 and UTF-32 that start with a byte order mark, drops the mark and a last Ctrl-Z
 * or NUL, and ends lines with "\n". Returns NULL, or why it is not source text. */
const char *kiln_decode(kiln_text *text);

#endif
