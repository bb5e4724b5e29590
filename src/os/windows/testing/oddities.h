/* For tests of the Windows files: what Wine lacks, and what only Windows has. Text that a function
 * returns is the caller's to free. Not thread-safe. */
#ifndef KILN_OS_WINDOWS_TESTING_ODDITIES_H
#define KILN_OS_WINDOWS_TESTING_ODDITIES_H

#include "os/file.h"

typedef enum kiln_numbering {
    KILN_TRUE_NUMBERS,
    KILN_NUMBERS_IN_HIGH_HALF,
    KILN_NUMBERS_AS_ON_FAT, /* only 64 bits, and no time of change */
    KILN_NO_NUMBERS,
    /* All files have one number, on a share that claims to be NTFS or on a disk that does not. */
    KILN_ONE_NUMBER_ON_A_SHARE,
    KILN_ONE_NUMBER_ON_A_DISK
} kiln_numbering;

#define KILN_JUNCTION_TAG UINT32_C(0xa0000003)
#define KILN_ALIAS_TAG UINT32_C(0x8000001b)
#define KILN_CLOUD_TAG UINT32_C(0x9000001a)

/* What Windows will seem to say. All zeros is the truth. */
typedef struct kiln_pretence {
    const char *security; /* in SDDL */
    kiln_numbering numbering;
    uint32_t reparse_tag; /* of whatever is called "reparsed" */
    bool lacks_memory_for_variables;
} kiln_pretence;
void kiln_pretend(kiln_pretence pretence);

kiln_descriptor kiln_open_unshared(const char *path);
/* Holds it in that way until this process next sleeps. */
void kiln_scan_until_sleep(const char *path);

/* These two are in SDDL. */
char *kiln_user_sid(void);
char *kiln_private_security_text(void);

/* kiln_widen_path() and kiln_narrow_path(), with UTF-8 on both sides. */
char *kiln_path_for_win32(const char *path);
char *kiln_path_from_win32(const char *path);

#endif
