/* On Windows a precompiled header keeps its name while it is in use. CUDA_PATH names NVRTC. */
#include "compiler/nvrtc/calls.h"
#include "pipeline/local.h"
#include "pipeline/report.h"
#include "support/support.h"

#include <clkiln/cuda.h>

static const kiln_pch_store *headers_of(clkiln *kiln)
{
    const char *facts =
        (const char *)clkiln_device_facts(kiln, clkiln_cuda_arch_target("sm_80"), NULL);
    const kiln_device *device = (const kiln_device *)(facts - offsetof(kiln_device, facts));
    return &((const kiln_nvrtc_state *)device->extra)->pch;
}

/* Compiles in this process. */
static kiln_hash code_of(clkiln *kiln, const char *options)
{
    const clkiln_target target = clkiln_cuda_arch_target("sm_80");
    const clkiln_request *request =
        CLKILN_REQUEST(.source =
                           "#include <cuda_fp16.h>\n"
                           "__global__ void k(float *out) { *out = VARIANT + sizeof(__half); }\n",
                       .options = options, .flags = CLKILN_NO_CACHE);
    kiln_job *job = kiln_job_plan(kiln, &target, request, KILN_JOB_IN_BATCH, NULL);
    kiln_job_read_files(job);
    kiln_job_advance(job, &(kiln_worker){0}, false);
    const kiln_hash code = kiln_hash_of(job->artifact.binary);
    kiln_job_finish(job);
    assert_string_equal(job->report.error.message, "");
    kiln_job_free(job);
    return code;
}

static void a_header_is_used_gives_the_same_code_and_is_removed(void **state)
{
    (void)state;
    set_variable("CLKILN_JOBS", "0");
    clkiln *with = clkiln_open(NULL, NULL);
    set_variable("CLKILN_NO_PCH", "1");
    clkiln *without = clkiln_open(NULL, NULL);
    for (int variant = 0; variant < 6; variant++) {
        const char *options = format("-DVARIANT=%d", variant);
        assert_true(kiln_hash_equal(code_of(with, options), code_of(without, options)));
    }
    assert_int_equal(headers_of(with)->made, 1);
    assert_true(headers_of(with)->used > 1);
    assert_int_equal(headers_of(without)->made, 0);
    clkiln_close(without);
    clkiln_close(with);
    assert_no_temporary_files();
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(a_header_is_used_gives_the_same_code_and_is_removed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
