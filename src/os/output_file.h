/* Replacing a user's file in one step. Only the clkiln command has these functions. A function that
 * fails has set the cause. */
#ifndef KILN_OUTPUT_FILE_H
#define KILN_OUTPUT_FILE_H

#include <stdbool.h>
#include <stdio.h>

/* Creates a file with the user's usual permissions, and opens it for writing. `path` ends with
 * XXXXXX, which is replaced so that the name is new. Returns NULL on failure. Not thread-safe. */
FILE *kiln_create_unique_file(char *path);

/* Like rename(), but it replaces `to` on every system. */
bool kiln_rename_over(const char *from, const char *to);

#endif
