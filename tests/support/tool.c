#include "support/tool.h"

test_process run_tool(const char *const *argv)
{
    return finish_program(start_program(argv));
}
