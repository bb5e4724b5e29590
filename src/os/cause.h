/* Why a call to the system failed. A function of src/os that fails leaves the cause in errno. Other
 * folders may save and restore errno, but learn what it means only from here. */
#ifndef KILN_OS_CAUSE_H
#define KILN_OS_CAUSE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum kiln_cause {
    KILN_CAUSE_OTHER,
    KILN_CAUSE_MISSING,
    KILN_CAUSE_NOT_A_DIRECTORY,
    KILN_CAUSE_DENIED,   /* by the file's permissions */
    KILN_CAUSE_REFUSED,  /* by some other rule */
    KILN_CAUSE_BAD_PATH, /* it is too long or wrongly encoded, or its links form a loop */
    KILN_CAUSE_NOT_A_PROGRAM,
    KILN_CAUSE_TOO_LARGE,
    KILN_CAUSE_NO_MEMORY
} kiln_cause;

kiln_cause kiln_last_cause(void);
/* Returns false, so that a caller can return it. */
bool kiln_set_cause(kiln_cause cause);
/* Whether the last cause says that nothing is at the path. */
bool kiln_cause_is_absence(void);

typedef struct kiln_cause_text {
    char text[128];
} kiln_cause_text;

/* Returns the system's text for the last cause, and leaves errno as it was. */
kiln_cause_text kiln_describe_cause(void);

#endif
