/* Writes text that may hold any byte so that it stays text where it goes. */
#ifndef CLI_ESCAPE_H
#define CLI_ESCAPE_H

#include <jansson.h>
#include <stdio.h>

typedef enum escaping {
    ESCAPE_LINE,            /* one line for a terminal: control bytes become \x1b and the like */
    ESCAPE_LINES,           /* the same, keeping line ends and tabs */
    ESCAPE_XML,             /* character data or an attribute's value */
    ESCAPE_GITHUB_MESSAGE,  /* what follows a workflow command */
    ESCAPE_GITHUB_PROPERTY, /* a workflow command's file= or title= */
} escaping;

/* Text is read as UTF-8 whatever the user's locale. Call it once, before any thread starts. */
void escape_start(void);

/* Returns the columns that it takes on a terminal. */
size_t write_escaped_bytes(FILE *out, const char *text, size_t size, escaping how);
size_t write_escaped(FILE *out, const char *text, escaping how);

/* A JSON string, with U+FFFD for each byte that is not UTF-8. */
json_t *json_text(const char *text);
json_t *json_texts(const char *const *texts, size_t count);
/* The string `key` of an object, or "". */
const char *text_of(const json_t *object, const char *key);

#endif
