/* The journal, in which the processes of `clkiln run` note what they build. */
#ifndef CLI_JOURNAL_H
#define CLI_JOURNAL_H

#include "failure.h"
#include "os/command.h"
#include "os/scratch.h"

/* The caller sets the first three members, and leaves the rest zero. */
typedef struct journal {
    bool checks_warming;     /* --warm */
    const char *report_file; /* --report, or NULL */
    const char *record_dir;  /* --record, or NULL */

    kiln_scratch directory;
    const char *outer; /* the journal of a `clkiln run` that started this one, or NULL */
    double start;
} journal;

/* Call this before starting the command. It makes the journal, and names it in this process's
 * environment for the command to inherit. It fails at once if an output cannot be written. */
bool journal_open(journal *log, clkiln_error *error);

/* The next two are for when the command and its children have ended. */

/* Whether a process called OpenCL through the layer, or opened a handle of the library. */
bool journal_saw_opencl(const journal *log);
/* Writes the report and the recording, and copies to an outer journal what that asks for. For
 * --warm it stores what the processes have left, unless a signal has killed the command, and says
 * on standard error what is missing. It fails only if an output cannot be written. */
bool journal_finish(const journal *log, kiln_command_end end, clkiln_error *error);

/* Removes the journal, which need not be open. */
void journal_close(journal *log);

#endif
