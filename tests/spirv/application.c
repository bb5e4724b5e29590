/* It is compiled with an embedded table, and prints where its two programs came from. */
#include <clkiln/run.h>

extern const clkiln_file embedded_kernels[];
extern const size_t embedded_kernels_count;

int main(void)
{
    const clkiln_spec spec = {.id = 6, .type = CLKILN_SPEC_FLOAT, .real = 0.1};
    clkiln *kiln = clkiln_open(
        CLKILN_OPTIONS(.files = embedded_kernels, .file_count = embedded_kernels_count,
                       .preamble = "int a;", .options = "-DA -include b.h", .log_file = stderr),
        NULL);
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_OPENCL, NULL, NULL);
    const clkiln_request *const requests[] = {
        CLKILN_REQUEST(.file = "kernels.spv", .specs = &spec, .spec_count = 1),
        CLKILN_REQUEST(.source = embedded_kernels->text,
                       .source_length = embedded_kernels->length)};
    bool ok = queue != NULL;
    for (size_t i = 0; ok && i < 2; i++) {
        clkiln_report *report = NULL;
        ok = clkiln_warm(kiln, clkiln_queue_target(queue), requests[i], &report) == CLKILN_OK;
        puts(ok && report->origin == CLKILN_ORIGIN_CACHE ? "cached" : "compiled");
        clkiln_report_free(report);
    }
    clkiln_queue_close(queue);
    clkiln_close(kiln);
    return !ok;
}
