/* Clang, inside a driver, writes "2 warnings generated." straight to descriptor 2. This drops such
 * lines and passes all others on. */
#ifndef CLI_NOISE_H
#define CLI_NOISE_H

#include <stdio.h>

/* It forks, so call it before any thread starts. If it cannot, the noise stays. */
void noise_filter_start(void);
void noise_filter_stop(void);

/* The user's standard error, past the filter. */
FILE *message_stream(void);

#endif
