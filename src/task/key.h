/* A key is the hash of a list of ingredients. The list is kept too, to explain the next miss.
 * Changing what goes into it makes every warmed cache miss. */
#ifndef KILN_KEY_H
#define KILN_KEY_H

#include "base/wire.h"
#include "source/snapshot.h"

/* Raise it when a record is laid out differently, or when equal ingredients come to be compiled
 * into different code. It is in each program's key, so two releases can share a directory. */
enum { KILN_FORMAT_VERSION = 1 };

/* `label` is a noun phrase: "the options". */
void kiln_key_add(kiln_text *ingredients, const char *label, kiln_bytes value);
void kiln_key_add_strings(kiln_text *ingredients, const char *label, const kiln_strings *values);
/* `identity` is a kiln_device's. */
void kiln_key_add_device(kiln_text *ingredients, const kiln_strings *identity);
void kiln_key_add_defines(kiln_text *ingredients, const kiln_defines *early,
                          const kiln_defines *late);
void kiln_key_add_snapshot(kiln_text *ingredients, const kiln_snapshot *snapshot);

/* Reads a list of ingredients, up to the end of the input or the first number that is not a kind.
 */
kiln_bytes kiln_get_ingredients(kiln_reader *in);

/* "consts.h changed, define N is new". NULL if they do not differ. */
const char *kiln_key_explain(kiln_arena *arena, kiln_bytes before, kiln_bytes now);

#endif
