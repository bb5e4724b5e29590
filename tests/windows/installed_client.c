/* Builds in a worker. The library warns first if it finds none. */
#include <clkiln/run.h>

#include <stdio.h>

static void print_warning(void *user, clkiln_log_level level, const char *text)
{
    (void)user;
    if (level == CLKILN_LOG_WARNING)
        puts(text);
}

int main(void)
{
    clkiln_error error = {0};
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.log = print_warning), &error);
    clkiln_queue *queue =
        kiln ? clkiln_queue_open(kiln, CLKILN_BACKEND_OPENCL, NULL, &error) : NULL;
    const clkiln_request *request = CLKILN_REQUEST(.source = "kernel void nothing(void) {}",
                                                   .flags = CLKILN_ISOLATE | CLKILN_NO_CACHE);
    clkiln_program *program = queue ? clkiln_program_build(queue, request, NULL) : NULL;
    const int status = program ? 0 : 1;
    printf("%s%s\n", program ? "built" : "failed ", error.message);
    clkiln_program_free(program);
    clkiln_queue_close(queue);
    clkiln_close(kiln);
    return status;
}
