#include "os/testing.h"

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
