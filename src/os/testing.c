#include "os/testing.h"

#include "os/environment.h"

#include <stdlib.h>

char *kiln_take_contents(kiln_descriptor file)
{
    kiln_file_status status;
    char *text = kiln_stat_file(file, &status) ? calloc(1, status.size + 1) : NULL;
    if (text && !kiln_read_at(file, 0, text, status.size)) {
        free(text);
        text = NULL;
    }
    kiln_close(file);
    return text;
}

int kiln_run_child(const char *const *words, const kiln_descriptor streams[3])
{
    kiln_child child;
    return kiln_child_start(&child, words, kiln_all_variables(), streams) ? kiln_child_wait(child)
                                                                          : KILN_STATUS_NOT_FOUND;
}
