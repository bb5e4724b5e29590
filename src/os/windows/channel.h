/* The pipes that os/process.h calls channels. */
#ifndef KILN_OS_WINDOWS_CHANNEL_H
#define KILN_OS_WINDOWS_CHANNEL_H

#include "os/windows/wide.h"

/* Both ends read and write, with overlapped calls only. After a failure both are NULL, and the
 * cause is set. */
bool kiln_channel_pair(HANDLE ends[2]);

#endif
