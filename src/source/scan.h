/* Finds the directives that decide which files a text needs, and the predefined macros that it
 * uses. No conditional is evaluated: every branch is taken. */
#ifndef KILN_SCAN_H
#define KILN_SCAN_H

#include "base/text.h"

typedef enum kiln_directive_kind {
    KILN_DIRECTIVE_INCLUDE,
    KILN_DIRECTIVE_HAS_INCLUDE,
    KILN_DIRECTIVE_PRAGMA_ONCE
} kiln_directive_kind;

typedef struct kiln_directive {
    kiln_directive_kind kind;
    bool is_next;   /* #include_next or __has_include_next */
    bool is_import; /* #import */
    /* From the keyword to the end of the operand, or of __has_include's parenthesis. */
    const char *start;
    const char *end;
    const char *operand;
    const char *operand_end;
    const char *spelling; /* with its quotes or angle brackets; NULL when macros make it */
} kiln_directive;

typedef struct kiln_scan {
    KILN_LIST(kiln_directive) directives; /* in the order of the text */
    kiln_strings definitions;             /* where the name of each #define starts */
    const char *uncacheable;              /* why its includes cannot be known, or NULL */
    bool names_files;                     /* a directive other than #pragma once */
    bool names_next_files;                /* a directive with `is_next` */
    bool ends_in_comment;
    bool may_use_predefined; /* if no text of a program does, kiln_predefined_uses() gives 0 */
    bool splits_name;        /* a name is continued over two lines */
} kiln_scan;

/* Converts UTF-16 and UTF-32 that start with a byte order mark, drops the mark and a last Ctrl-Z
 * or NUL, and ends lines with "\n". Returns NULL, or why it is not source text. */
const char *kiln_decode(kiln_text *text);
/* NVRTC takes the byte 0xFF, a letter of Latin-1, for the end of the file. This writes it as an
 * escape, which means the same in a comment or a literal. Returns NULL, or why it cannot. */
const char *kiln_escape_end_bytes(kiln_text *text);

/* `text` is as kiln_decode() leaves it. The result points into it. */
kiln_scan kiln_scan_text(kiln_arena *arena, kiln_bytes text, bool is_cpp);

/* The compiler's predefined macros whose values caching or staging would change. */
enum {
    KILN_USES_DATE = 1 << 0,
    KILN_USES_TIME = 1 << 1,
    KILN_USES_TIMESTAMP = 1 << 2,
    KILN_USES_INCLUDE_LEVEL = 1 << 3,
    KILN_USES_BASE_FILE = 1 << 4,
    KILN_USES_CLOCK = KILN_USES_DATE | KILN_USES_TIME | KILN_USES_TIMESTAMP
};
extern const char *const kiln_predefined[5]; /* their names, in the order of the bits */

/* The KILN_USES_ bits of the texts of one program, each as kiln_decode() leaves it. Comments and
 * literals do not count. A name that "##" could make from pieces of two or more characters does. */
unsigned kiln_predefined_uses(kiln_arena *arena, const kiln_strings *texts, bool is_cpp);

#endif
