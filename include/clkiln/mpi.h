/* clkiln for MPI jobs. One rank reads the sources and one compiles, and every rank gets its
 * program. Link libclkiln-mpi as well as libclkiln.
 *
 *     cl_program program = clkiln_mpi_build(kiln, MPI_COMM_WORLD, context, device,
 *                                           CLKILN_REQUEST(.file = "heat.cl"), NULL);
 *
 * Both functions are collective: every rank of the intracommunicator `comm` calls one of them, in
 * the same order as its other collective calls. Each rank may have its own device and request.
 * Rank 0 reads the sources and uses the cache for all ranks, so it needs a handle even if it has no
 * device. Ranks with the same request and kind of device all succeed or all fail.
 *
 * The functions communicate on a duplicate of `comm`, with its error handler, and call MPI only on
 * the calling thread. They are as thread-safe as a collective call on `comm` is. */
#ifndef CLKILN_MPI_H
#define CLKILN_MPI_H

#include <clkiln/clkiln.h>
#include <clkiln/cuda.h>

#include <mpi.h>

/* This works like clkiln_build(). A rank that wants no program passes a NULL `request`, and gets
 * NULL and the status CLKILN_OK. A rank that passes a request and a NULL `device` gets NULL and
 * CLKILN_ERROR_NO_DEVICE. Neither case is logged, and neither affects the other ranks. */
CLKILN_API cl_program clkiln_mpi_build(clkiln *kiln, MPI_Comm comm, cl_context context,
                                       cl_device_id device, const clkiln_request *request,
                                       clkiln_report **report);

/* This works like clkiln_cuda_build(). A rank with no GPU passes a NULL `request`, and needs no
 * CUDA. */
CLKILN_API clkiln_cuda_module clkiln_mpi_cuda_build(clkiln *kiln, MPI_Comm comm,
                                                    clkiln_cuda_context context,
                                                    const clkiln_request *request,
                                                    clkiln_report **report);

#endif
