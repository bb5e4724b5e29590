/* Cubins, fatbins and PTX, and the modules that the driver makes of them. */
#ifndef KILN_CUDA_IMAGE_H
#define KILN_CUDA_IMAGE_H

#include "base/text.h"
#include "runtime/cuda/driver.h"

/* The driver is given no size and follows the offsets that it finds, so a file that was cut short
 * must not reach it. Drops a text's byte order mark. `name` is for messages.
 * A NUL must follow `image`. */
bool kiln_image_check(kiln_bytes *image, const char *name, clkiln_error *error);

/* A NUL must follow `image`. Returns NULL on failure. */
clkiln_cuda_module kiln_module_load(const kiln_cuda *cuda, clkiln_cuda_context context,
                                    kiln_bytes image, clkiln_error *error);

#endif
