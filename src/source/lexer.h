/* Preprocessing tokens. The text ends with a NUL, holds no other, and has "\n" line ends. A
 * backslash that ends a line joins it to the next, even inside a token. */
#ifndef KILN_LEXER_H
#define KILN_LEXER_H

#include "base/text.h"

typedef enum kiln_token_kind {
    KILN_TOKEN_END, /* of the line or the text */
    KILN_TOKEN_NAME,
    KILN_TOKEN_NUMBER,
    KILN_TOKEN_QUOTED, /* a string or character */
    KILN_TOKEN_HASH,
    KILN_TOKEN_PASTE,
    KILN_TOKEN_OTHER /* one character, or "..." */
} kiln_token_kind;

typedef struct kiln_token {
    kiln_token_kind kind;
    bool follows_space;
    const char *start;
    const char *end;
} kiln_token;

/* The token at or after `at`. A comment that is never closed ends at the NUL. */
kiln_token kiln_lex(const char *at);
bool kiln_token_is(kiln_token token, const char *spelling);
/* The text from `start` to `end` with its lines joined. */
const char *kiln_unsplice(kiln_arena *arena, const char *start, const char *end);

bool kiln_is_name_character(char c);
const char *kiln_skip_splices(const char *at);
/* Past what this quote opens in C++, which adds raw strings, and quotes between digits. NULL if a
 * raw string is never closed. */
const char *kiln_skip_cpp_quote(const char *text, const char *quote);
/* Where the logical line that holds `at` starts, looking back no further than `limit`. */
const char *kiln_line_start(const char *limit, const char *at);
/* The newline or NUL that ends the logical line, past any comments and literals. NULL if a comment
 * or raw string is never closed. `at` lies between tokens; `text` is where the file starts. */
const char *kiln_line_end(const char *text, const char *at, bool is_cpp);

#endif
