/* Each command prints its own result or failure, in the format that was asked for. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "arguments.h"

exit_status run_info(const arguments *args);
/* This runs `warm` too. */
exit_status run_build(const arguments *args);
exit_status run_cache(const arguments *args);
exit_status run_embed(const arguments *args);
/* Returns the status of the command that it started. */
exit_status run_command(const arguments *args);

#endif
