/* What the typed functions for each back end need of a batch. */
#ifndef KILN_API_BATCH_H
#define KILN_API_BATCH_H

#include <clkiln/batch.h>

/* Waits for a program and hands it over. Returns NULL if it failed, was taken before, or is for
 * another back end or context. A NULL `context` matches any. */
void *kiln_batch_take(clkiln_batch *batch, size_t index, clkiln_backend backend,
                      const void *context);

#endif
