/* Writes to the journal of `clkiln run`; see base/journal_format.h. Without a journal these
 * functions do nothing, and they never fail a build. Thread-safe. */
#ifndef KILN_JOURNAL_H
#define KILN_JOURNAL_H

/* Notes that this process uses OpenCL. It needs no handle, and leaves errno as it was. Once for
 * each process is enough. */
void kiln_journal_note_use(void);

#endif
