/* What /proc says of a process. */
#ifndef KILN_OS_LINUX_PROCESS_STATUS_H
#define KILN_OS_LINUX_PROCESS_STATUS_H

#include <sys/types.h>

typedef struct kiln_process_status {
    char name[16];
    char state; /* as ps shows it */
    pid_t parent;
} kiln_process_status;

/* Returns all zeros if there is no such process. */
kiln_process_status kiln_status_of_process(pid_t id);

#endif
