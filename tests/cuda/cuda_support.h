/* What the CUDA tests share. */
#ifndef TEST_CUDA_SUPPORT_H
#define TEST_CUDA_SUPPORT_H

#include "support/support.h"

#include <clkiln/cuda.h>
#include <clkiln/run.h>

/* The exit status by which Meson knows a skipped test. */
enum { EXIT_SKIPPED = 77 };

/* For main(): whether NVRTC is installed. If not, it says so. */
bool has_nvrtc(void);

/* The installed NVRTC, loaded. It lasts as long as the process. */
const struct kiln_nvrtc *bare_nvrtc(void);
/* Sets CUDA_HOME to a folder "prefix", which has a copy of it and no header. */
void install_nvrtc_alone(void);

/* Neither needs freeing: the handle and the report last until the CUDA_TEST ends. */
clkiln *open_kiln(void);
const clkiln_report *keep_report(clkiln_report *report);

#define CUDA_TEST(function) cmocka_unit_test_setup_teardown(function, scratch_setup, cuda_teardown)
int cuda_teardown(void **state);
#define CASE(name) static void name(void **state KILN_UNUSED)

/* Compiles into the cache with a new handle and no GPU. */
const clkiln_report *warm_for(const char *arch, const clkiln_request *request);

/* Fails the test, with the report's message and log, unless the build succeeded. */
const clkiln_report *succeeded(const clkiln_report *report);

/* Skips the test where the back end has no NVIDIA GPU. */
clkiln_queue *open_gpu(clkiln *kiln, clkiln_backend backend);

/* For main(): one queue stays open throughout, as each new CUDA context takes a while. It is NULL
 * if there is no GPU, and is released even then. */
clkiln_queue *hold_gpu(void);
void release_gpu(clkiln_queue *queue);

/* The sum of the numbers in `text` that `unit` follows, such as " registers". */
int64_t sum_before(const char *text, const char *unit);

/* What real NVRTC makes of `source`: a cubin, or PTX for a "compute_" architecture. */
const char *compile_image(const char *arch, const char *source, size_t *size);

/* `cubin` as the only member of a fatbin. */
const char *wrap_in_fatbin(const char *cubin, size_t *size);

#endif
