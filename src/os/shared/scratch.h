/* How scratch files are named. */
#ifndef KILN_OS_SHARED_SCRATCH_H
#define KILN_OS_SHARED_SCRATCH_H

/* A name is the prefix, then this many hex digits for the host, then this many random ones. */
enum { KILN_HOST_DIGITS = 6, KILN_RANDOM_DIGITS = 10 };

typedef struct kiln_tag {
    char text[17];
} kiln_tag;

/* Locks may not reach other hosts, so the name records which host holds the lock. */
kiln_tag kiln_host_tag(void);

#endif
