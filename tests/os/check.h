/* What the tests of src/os share. */
#ifndef TEST_OS_CHECK_H
#define TEST_OS_CHECK_H

#include "support/support.h"

#include "os/directory.h"

#define TEXT_BYTES(text) ((kiln_bytes){(text), sizeof(text) - 1})

#define assert_cause(call, cause)                                                                  \
    do {                                                                                           \
        kiln_set_cause(KILN_CAUSE_OTHER);                                                          \
        assert_true(!(call));                                                                      \
        assert_int_equal(kiln_last_cause(), (cause));                                              \
    } while (0)

const char *repeated(const char *text, size_t count);
/* The members' names, sorted, each ended by a newline. */
const char *names_in(const char *folder);
const char *real_here(void);
/* Makes it if need be. */
kiln_directory open_private(const char *path);

#endif
