/* C's streams, for a file that may be a pipe or a device. */
#ifndef KILN_OS_STREAM_H
#define KILN_OS_STREAM_H

#include <stdio.h>

typedef enum kiln_stream_mode { KILN_STREAM_READ, KILN_STREAM_WRITE } kiln_stream_mode;

/* Like fopen() in binary mode, but `path` is UTF-8 on every system. On failure it sets the cause.
 */
FILE *kiln_stream_open(const char *path, kiln_stream_mode mode);

#endif
