/* Colour, the progress line, and messages on standard error. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <clkiln/core.h>

/* Escape sequences. Each is "" if colour is off. */
typedef struct palette {
    const char *bold, *dim, *red, *green, *cyan, *plain;
} palette;

bool is_terminal(FILE *stream);
const palette *palette_for(FILE *stream);

/* Draws the progress line on standard error. */
void progress_show(const char *doing, size_t finished, size_t total, double seconds);
/* Erases the progress line. Call this before any other output. */
void progress_hide(void);

/* Prints a labelled line under a heading, unless `value` is empty. */
void print_row(const char *label, const char *value);

/* Writes "clkiln: <label><text>" to standard error. Thread-safe. */
void print_message(const char *label, const char *text);

#endif
