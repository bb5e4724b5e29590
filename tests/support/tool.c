#include "support/tool.h"

test_process run_tool(const char *const *argv)
{
    char *out = NULL, *err = NULL;
    const int status = kiln_run_tool(argv, "", &out, &err);
    return (test_process){.status = status, .out = keep(out), .err = keep(err)};
}
