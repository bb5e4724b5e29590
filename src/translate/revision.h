/* Stands in the key for the code that changes a source after it was hashed: the respelling of
 * OpenCL C, and the standard headers that clkiln supplies. It is not the release's version, so that
 * warmed caches outlast an upgrade. */
#ifndef KILN_CUDA_REVISION_H
#define KILN_CUDA_REVISION_H

/* The hash of that code's tokens. A test fails until it is the true one. */
extern const char kiln_cuda_code_hash[];

const char *kiln_cuda_revision(void);

#endif
