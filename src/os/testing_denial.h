/* Places that a test may not look at. */
#ifndef KILN_OS_TESTING_DENIAL_H
#define KILN_OS_TESTING_DENIAL_H

#include "os/file.h"

/* Only on Linux. Nothing is denied to root, so this makes root another user for good. */
bool kiln_give_up_privileges(void);

/* Only on Windows. Nobody else can read the file until the result is closed. */
kiln_descriptor kiln_open_exclusively(const char *path);

#endif
