/* Source text as people save it, made into the one form that the scanner and drivers take. */
#ifndef KILN_DECODE_H
#define KILN_DECODE_H

#include "base/text.h"

/* Converts UTF-16 and UTF-32 that start with a byte order mark, drops the mark and a last Ctrl-Z
 * or NUL, and ends lines with "\n". Returns NULL, or why it is not source text. */
const char *kiln_decode(kiln_text *text);

/* NVRTC takes the byte 0xFF, a letter of Latin-1, for the end of the file. This writes it as an
 * escape, which means the same in a comment or a literal. Returns NULL, or why it cannot. */
const char *kiln_escape_end_bytes(kiln_text *text);

/* `value` as a string literal. Bytes above 127 are escaped unless `keep_high_bytes`. */
const char *kiln_quote(kiln_arena *arena, const char *value, bool keep_high_bytes);

#endif
