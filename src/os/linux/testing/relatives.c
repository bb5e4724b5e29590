#include "os/testing.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

enum { LINE_SIZE = 512 };

/* "S 1234 ...": the state and the parent. "X 0" if there is no such process. */
static const char *status_of(int process, char line[LINE_SIZE])
{
    snprintf(line, LINE_SIZE, "/proc/%d/stat", process);
    const kiln_descriptor file = kiln_open_to_read(line);
    const ptrdiff_t size = file ? kiln_read_some(file, line, LINE_SIZE - 1) : 0;
    kiln_close(file);
    line[size > 0 ? size : 0] = '\0';
    const char *name_end = strrchr(line, ')');
    return name_end ? name_end + 2 : "X 0";
}

bool kiln_has_ended(int process)
{
    char line[LINE_SIZE];
    return strchr("XZ", *status_of(process, line)) != NULL;
}

int kiln_parent_of(int process)
{
    char line[LINE_SIZE];
    return (int)strtol(status_of(process, line) + 2, NULL, 10);
}

void kiln_end_with_parent(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}
