/* A client's recipe on its way to the root rank. Like ranks must write equal bytes. */
#ifndef KILN_MPI_REQUEST_H
#define KILN_MPI_REQUEST_H

#include "pipeline/job.h"

void kiln_put_request(kiln_text *out, const kiln_job *job);
/* What is read points into the input. */
void kiln_get_request(kiln_reader *in, kiln_job *job);

#endif
