/* The standard streams. Only the clkiln command has these functions. */
#ifndef KILN_CONSOLE_H
#define KILN_CONSOLE_H

#include <stdio.h>

/* If a standard stream is closed, the next file to be opened would take its place and get the text
 * that is meant for it. This fills each such place with something that cannot be read or written.
 * A child process finds the stream closed. Call it before anything is opened. */
void kiln_occupy_standard_streams(void);

/* Returns the width of the terminal, or 0 if `stream` is not a terminal. */
int kiln_terminal_columns(FILE *stream);

#endif
