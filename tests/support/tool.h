/* Programs of the machine that built the tests, such as its compiler. They run even under Wine. */
#ifndef TEST_TOOL_H
#define TEST_TOOL_H

#include "support/support.h"

test_process run_tool(const char *const *argv);
#define RUN_TOOL(...) run_tool((const char *const[]){__VA_ARGS__, NULL})

#endif
