/* Parses the command line. */
#ifndef CLI_PARSER_H
#define CLI_PARSER_H

#include "arguments.h"

/* After a mistake it reads on, so that `format` says how to report the mistake. */
bool arguments_parse(arguments *into, int argc, char **argv, clkiln_error *error);

#endif
