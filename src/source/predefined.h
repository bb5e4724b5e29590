/* Which of the compiler's own macros a program uses, of those that caching or staging would change.
 */
#ifndef KILN_PREDEFINED_H
#define KILN_PREDEFINED_H

#include "base/text.h"

enum {
    KILN_USES_DATE = 1 << 0,
    KILN_USES_TIME = 1 << 1,
    KILN_USES_TIMESTAMP = 1 << 2,
    KILN_USES_INCLUDE_LEVEL = 1 << 3,
    KILN_USES_BASE_FILE = 1 << 4,
    KILN_USES_CLOCK = KILN_USES_DATE | KILN_USES_TIME | KILN_USES_TIMESTAMP
};

/* The KILN_USES_ bits of the texts of one program, each as kiln_decode() leaves it. Comments and
 * literals do not count. A name that "##" could make from pieces of two or more characters does. */
unsigned kiln_predefined_uses(kiln_arena *arena, const kiln_strings *texts, bool is_cpp);

#endif
