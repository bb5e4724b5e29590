/* Writes to the journal of `clkiln run`; see base/journal_format.h. Without a journal these
 * functions do nothing, and they never fail a build. Thread-safe. */
#ifndef KILN_JOURNAL_H
#define KILN_JOURNAL_H

#include "base/journal_format.h"

/* Notes that this process uses OpenCL. It needs no handle, and leaves errno as it was. Once for
 * each process is enough. */
void kiln_journal_note_use(void);

/* In the rest, `journal` is its directory. Only for the first may that be NULL. */
bool kiln_journal_wants(const char *journal, const char *folder);
void kiln_journal_leave_mark(const char *journal, const char *name);
/* Files of one name have the same contents, so one that exists is left alone. */
void kiln_journal_add_file(const char *journal, const char *folder, const char *name,
                           kiln_bytes bytes, kiln_arena *arena);
void kiln_journal_add_event(const char *journal, kiln_event *event, kiln_arena *arena);

#endif
