#ifndef KILN_API_BATCH_H
#define KILN_API_BATCH_H

#include <clkiln/batch.h>

/* Waits for a program and hands it over. NULL unless `backend` built it and the batch still has it.
 */
void *kiln_batch_take(clkiln_batch *batch, size_t index, clkiln_backend backend);

#endif
