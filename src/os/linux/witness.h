/* The command shares this process's group, so a signal to the group reaches it without our help,
 * and must not be passed on. But a signal does not say whether it went to a group. The witness is
 * an idle third member that nobody addresses by itself: what it got too went to the group. */
#ifndef KILN_OS_LINUX_WITNESS_H
#define KILN_OS_LINUX_WITNESS_H

#include <signal.h>
#include <stdbool.h>

typedef struct kiln_witness {
    pid_t id; /* 0 if there is none; then it has seen nothing */
    int channel;
} kiln_witness;

/* Call this with every signal blocked. */
kiln_witness kiln_witness_start(pid_t command);
void kiln_witness_stop(kiln_witness *witness);

bool kiln_witness_got(const kiln_witness *witness, const siginfo_t *signal);
/* Has it send us SIGCONT once the command is no longer stopped, unless we ask it something first.
 */
void kiln_witness_wake_us(const kiln_witness *witness);

#endif
