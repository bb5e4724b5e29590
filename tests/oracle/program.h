/* Random source text. The kernel `observe` writes a list of numbers that ends with 0. Each is an
 * observation's own number times OBSERVATION_UNIT plus a 32-bit value, so that both can be read in
 * decimal, in PTX too. Headers are included inside the kernel, and observe as well. */
#ifndef ORACLE_PROGRAM_H
#define ORACLE_PROGRAM_H

#include "oracle/scene.h"

#define OBSERVATION_UNIT 10000000000
enum { MOST_OBSERVATIONS = 4096 };

const char *header_name(size_t header);
/* Whether programs ask for this header with __has_include before they include it. */
bool is_optional(size_t header);
/* A way for a macro to name the header, in quotes or brackets. */
const char *random_macro_spelling(generator *from, size_t header);

const char *random_main(generator *from);
/* It has the function `observe_more`, with which the kernel of a linked program ends. */
const char *random_part(generator *from);
const char *random_part_header(generator *from);
/* It includes only later headers, so there is no endless recursion. */
const char *random_header(generator *from, size_t header);

#endif
