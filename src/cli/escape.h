/* Escapes text that may contain any byte, so that a terminal or a parser does not act on it. */
#ifndef CLI_ESCAPE_H
#define CLI_ESCAPE_H

#include "memory.h"

#include <jansson.h>

typedef enum escaping {
    ESCAPE_LINE,            /* one line for a terminal: control bytes become escapes such as \x1b */
    ESCAPE_LINES,           /* the same, keeping line ends and tabs */
    ESCAPE_XML,             /* character data or an attribute's value */
    ESCAPE_GITHUB_MESSAGE,  /* what follows a workflow command */
    ESCAPE_GITHUB_PROPERTY, /* a workflow command's file= or title= */
} escaping;

/* Both read the text as UTF-8, whatever the user's locale is. */
void append_escaped(kiln_text *to, const char *text, escaping how);
const char *escaped(const char *text, escaping how);

/* A JSON string, with U+FFFD for each byte that is not UTF-8. */
json_t *json_text(const char *text);
json_t *json_texts(const char *const *texts, size_t count);
/* Returns the string at `key` of an object, or "" if there is none. */
const char *text_of(const json_t *object, const char *key);
/* Treats the object `seen` as a set: adds `text`, and returns whether it was new. */
bool first_time(json_t *seen, const char *text);

#endif
