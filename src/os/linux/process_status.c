#include "os/linux/process_status.h"

#include "os/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The file starts with "id (name) state parent", and the name may hold any character. */
kiln_process_status kiln_status_of_process(pid_t id)
{
    char path[32];
    char text[128] = "";
    snprintf(path, sizeof path, "/proc/%d/stat", (int)id);
    const kiln_descriptor file = kiln_open_to_read(path);
    if (file)
        kiln_read_some(file, text, sizeof text - 1);
    kiln_close(file);

    kiln_process_status status = {0};
    const char *before = strchr(text, '(');
    const char *after = strrchr(text, ')');
    if (before && after && strlen(after) > strlen(") S ")) {
        snprintf(status.name, sizeof status.name, "%.*s", (int)(after - before - 1), before + 1);
        status.state = after[strlen(") ")];
        status.parent = (pid_t)strtol(after + strlen(") S "), NULL, 10);
    }
    return status;
}
