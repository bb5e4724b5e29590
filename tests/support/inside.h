/* What the files of this folder share. */
#ifndef TEST_INSIDE_H
#define TEST_INSIDE_H

#include "support/support.h"

/* Fails the test, with the last cause, unless it `is_done`. */
void insist(bool is_done, const char *action, const char *subject);

/* This process's variables, without the damage that an OpenCL loader has done. */
const char *const *child_environment(void);

/* The folder that holds the running test's folders. A role takes its parent's. */
const char *test_directory(void);
void adopt_test_directory(const char *path);

#endif
