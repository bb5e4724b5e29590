/* The console's settings outlast a process, and others share them. */
#ifndef KILN_OS_WINDOWS_CONSOLE_H
#define KILN_OS_WINDOWS_CONSOLE_H

/* kiln_occupy_standard_streams() has the console take UTF-8 and colours, until the process exits.
 * These two undo that, and do it again. */
void kiln_restore_console(void);
void kiln_prepare_console(void);

#endif
