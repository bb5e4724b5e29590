/* Makes Clang's front end read a program as its device's compiler does. The flags suit every
 * release of clangd from 14 on, so they name no processor: an unknown one would be fatal. */
#ifndef CLI_COMPILE_COMMANDS_FLAGS_H
#define CLI_COMPILE_COMMANDS_FLAGS_H

#include "pipeline/outline.h"

/* Returns "clang" and the flags for the language, the target and the program's options. */
kiln_strings clang_command(const kiln_outline *outline, const clkiln_facts *device);

/* Returns source text that stands in for what that compiler declares and Clang does not. */
const char *clang_declarations(const kiln_outline *outline);

#endif
