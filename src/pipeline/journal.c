#include "pipeline/journal.h"

#include "base/journal_format.h"
#include "os/directory.h"
#include "os/environment.h"

#include <errno.h>

void kiln_journal_note_use(void)
{
    const int cause = errno;
    const char *path = kiln_get_variable(KILN_JOURNAL_VARIABLE);
    kiln_directory directory = {0};
    if (path && kiln_directory_open(&directory, path, true) == KILN_DIRECTORY_OPENED)
        kiln_close(kiln_open_member_to_append(&directory, KILN_JOURNAL_SEEN));
    kiln_directory_close(&directory);
    errno = cause;
}
