#include "cuda/cuda_support.h"

#include "compiler/nvrtc/calls.h"

enum { MOST_KEPT = 128 };

static clkiln *handles[MOST_KEPT];
static size_t handle_count;
static clkiln_report *reports[MOST_KEPT];
static size_t report_count;
static clkiln *gpu_holder;

bool has_nvrtc(void)
{
    kiln_arena arena = {0};
    clkiln_error error;
    const bool is_found = kiln_nvrtc_find(&arena, getenv("CUDA_HOME"), &error);
    kiln_arena_free(&arena);
    if (!is_found)
        printf("skipped, no NVRTC: %s\n", error.message);
    return is_found;
}

const kiln_nvrtc *bare_nvrtc(void)
{
    static kiln_arena arena;
    static kiln_toolkit toolkit;
    static kiln_nvrtc nvrtc;
    if (!nvrtc.toolkit) {
        const char *library = kiln_nvrtc_find(&arena, getenv("CUDA_HOME"), NULL);
        assert_true(library && kiln_toolkit_describe(&toolkit, &arena, library, NULL) &&
                    kiln_nvrtc_open(&nvrtc, &toolkit, &arena, NULL));
    }
    return &nvrtc;
}

/* A link would be followed. The copy finds its builtins by name, as they are loaded. */
void install_nvrtc_alone(void)
{
    make_directory("prefix/lib");
    assert_int_equal(RUN("cp", bare_nvrtc()->toolkit->library, "prefix/lib/libnvrtc.so.12").status,
                     0);
    setenv("CUDA_HOME", scratch_path("prefix"), 1);
}

static void ignore_log(void *user, clkiln_log_level level, const char *text)
{
    (void)user, (void)level, (void)text;
}

clkiln *open_kiln(void)
{
    assert_true(handle_count < MOST_KEPT);
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.worker = WORKER, .log = ignore_log), NULL);
    assert_non_null(kiln);
    return handles[handle_count++] = kiln;
}

const clkiln_report *keep_report(clkiln_report *report)
{
    assert_non_null(report);
    assert_true(report_count < MOST_KEPT);
    return reports[report_count++] = report;
}

int cuda_teardown(void **state)
{
    while (report_count > 0)
        clkiln_report_free(reports[--report_count]);
    while (handle_count > 0)
        clkiln_close(handles[--handle_count]);
    return scratch_teardown(state);
}

const clkiln_report *warm_for(const char *arch, const clkiln_request *request)
{
    clkiln_report *report;
    clkiln_warm(open_kiln(), clkiln_cuda_arch_target(arch), request, &report);
    return keep_report(report);
}

const clkiln_report *succeeded(const clkiln_report *report)
{
    if (report->error.status != CLKILN_OK)
        fail_msg("%s\n%s", report->error.message, report->log);
    return report;
}

clkiln_queue *open_gpu(clkiln *kiln, clkiln_backend backend)
{
    const char *choice = backend == CLKILN_BACKEND_OPENCL ? "NVIDIA" : NULL;
    clkiln_queue *queue = clkiln_queue_open(kiln, backend, choice, NULL);
    const clkiln_facts *facts =
        queue ? clkiln_device_facts(kiln, clkiln_queue_target(queue), NULL) : NULL;
    if (facts && facts->compute_capability > 0)
        return queue;
    clkiln_queue_close(queue);
    skip();
    return NULL;
}

clkiln_queue *hold_gpu(void)
{
    use_machine_drivers();
    clkiln_error error;
    gpu_holder = clkiln_open(NULL, NULL);
    clkiln_queue *queue = clkiln_queue_open(gpu_holder, CLKILN_BACKEND_CUDA, NULL, &error);
    if (!queue)
        printf("skipped, no NVIDIA GPU: %s\n", error.message);
    return queue;
}

void release_gpu(clkiln_queue *queue)
{
    clkiln_queue_close(queue);
    clkiln_close(gpu_holder);
}

int64_t sum_before(const char *text, const char *unit)
{
    int64_t sum = 0;
    for (char *end; *(text += strcspn(text, "0123456789")); text = end) {
        const int64_t number = strtoll(text, &end, 10);
        sum += strncmp(end, unit, strlen(unit)) == 0 ? number : 0;
    }
    return sum;
}

const char *compile_image(const char *arch, const char *source, size_t *size)
{
    kiln_arena arena = {0};
    kiln_toolkit toolkit;
    kiln_nvrtc nvrtc;
    kiln_artifact artifact = {.binary = kiln_bytes_of("")};
    kiln_unit unit = {.source = kiln_bytes_of(source)};
    kiln_strings_add(&arena, &unit.options, format(KILN_ARCH_OPTION "%s", arch));
    const char *library = kiln_nvrtc_find(&arena, getenv("CUDA_HOME"), NULL);
    assert_true(library && kiln_toolkit_describe(&toolkit, &arena, library, NULL) &&
                kiln_nvrtc_open(&nvrtc, &toolkit, &arena, NULL) &&
                kiln_nvrtc_compile(&nvrtc, &(kiln_task){.unit = unit}, &arena, &artifact, NULL));
    *size = artifact.binary.size;
    char *image = memcpy(keep(malloc(*size + 1)), artifact.binary.data, *size + 1);
    kiln_arena_free(&arena);
    return image;
}

const char *wrap_in_fatbin(const char *cubin, size_t *size)
{
    enum { ENTRY_HEADER = 64, VERSION_AND_SIZE = 0x00100001, KIND_AND_VERSION = 0x01010002 };
    const uint32_t padded = ((uint32_t)*size + 7) / 8 * 8;
    const uint32_t headers[4 + ENTRY_HEADER / 4] = {
        0xBA55ED50, VERSION_AND_SIZE, ENTRY_HEADER + padded, 0, KIND_AND_VERSION, ENTRY_HEADER,
        padded};
    char *fatbin = keep(calloc(1, sizeof headers + padded));
    memcpy(fatbin, headers, sizeof headers);
    memcpy(fatbin + sizeof headers, cubin, *size);
    *size = sizeof headers + padded;
    return fatbin;
}
