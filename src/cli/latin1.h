/* JSON holds only Unicode. So a program whose names or options are not UTF-8 is written with one
 * character, from U+0001 to U+00FF, for each byte of each of its strings and keys. */
#ifndef CLI_LATIN1_H
#define CLI_LATIN1_H

#include <jansson.h>
#include <stdbool.h>

/* Whether every string and key in `value` is UTF-8. */
bool is_all_utf8(json_t *value);

/* Each returns a new value. The second returns NULL if there is a character above U+00FF. */
json_t *bytes_to_latin1(json_t *value);
json_t *latin1_to_bytes(json_t *value);

#endif
