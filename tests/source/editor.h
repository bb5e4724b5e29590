/* Edits a file while the fake driver is compiling. */
#ifndef TEST_EDITOR_H
#define TEST_EDITOR_H

#include "os/thread.h"

typedef struct edit {
    const char *path;
    const char *texts[2]; /* written one after the other */
    bool keeps_date;
    kiln_thread thread;
    bool is_done;
} edit;

/* The next compile waits until the edit is made. Returns `change`. */
edit *start_edit(edit *change);
void finish_edit(edit *change);

#endif
