#include "os/console.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Unlike /dev/null, "/" always exists, and cannot be opened again for writing as /dev/stdout. */
void kiln_occupy_standard_streams(void)
{
    int descriptor = 0;
    do
        descriptor = open("/", O_PATH | O_CLOEXEC);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

int kiln_terminal_columns(FILE *stream)
{
    enum { USUAL_COLUMNS = 80 };
    struct winsize size = {0};
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : USUAL_COLUMNS;
}
