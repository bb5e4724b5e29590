#include "os/console.h"

#include "os/posix/descriptor.h"

#include <sys/ioctl.h>

void kiln_occupy_standard_streams(void)
{
    kiln_plug_standard_descriptors();
}

int kiln_terminal_columns(FILE *stream)
{
    enum { USUAL_COLUMNS = 80 };
    struct winsize size = {0};
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : USUAL_COLUMNS;
}
