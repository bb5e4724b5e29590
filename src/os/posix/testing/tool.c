#include "os/testing.h"

#include <string.h>
#include <unistd.h>

int kiln_run_tool(const char *const *words, const char *input, char **output, char **messages)
{
    const kiln_descriptor streams[] = {kiln_open_temporary(), kiln_open_temporary(),
                                       kiln_open_temporary()};
    const bool has_input = pwrite((int)streams[0], input, strlen(input), 0) >= 0;
    const int status = has_input ? kiln_run_child(words, streams) : -1;
    kiln_close(streams[0]);
    *output = kiln_take_contents(streams[1]);
    *messages = kiln_take_contents(streams[2]);
    return status;
}

bool kiln_tools_are_foreign(void)
{
    return false;
}
