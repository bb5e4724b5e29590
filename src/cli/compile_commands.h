/* `clkiln build --format compile-commands`, which describes the programs to clangd. */
#ifndef CLI_COMPILE_COMMANDS_H
#define CLI_COMPILE_COMMANDS_H

#include "arguments.h"

exit_status print_compile_commands(const arguments *args);

#endif
