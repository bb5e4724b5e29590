/* What the CUDA tests share. */
#ifndef TEST_CUDA_SUPPORT_H
#define TEST_CUDA_SUPPORT_H

#include "support/support.h"

#include <clkiln/cuda.h>

/* The exit status by which Meson knows a skipped test. */
enum { EXIT_SKIPPED = 77 };

/* For main(): whether NVRTC is installed. If not, it says so. */
bool has_nvrtc(void);

/* Neither needs freeing: the handle and the report last until the CUDA_TEST ends. */
clkiln *open_kiln(void);
const clkiln_report *keep_report(clkiln_report *report);

#define CUDA_TEST(function) cmocka_unit_test_setup_teardown(function, scratch_setup, cuda_teardown)
int cuda_teardown(void **state);

/* Compiles into the cache with a new handle and no GPU. */
const clkiln_report *warm_for(const char *arch, const clkiln_request *request);

/* Fails the test, with the report's message and log, unless the build succeeded. */
const clkiln_report *succeeded(const clkiln_report *report);

/* What real NVRTC makes of `source`: a cubin, or PTX for a "compute_" architecture. */
const char *compile_image(const char *arch, const char *source, size_t *size);

/* `cubin` as the only member of a fatbin. */
const char *wrap_in_fatbin(const char *cubin, size_t *size);

#endif
