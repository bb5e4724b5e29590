/* An application that, like CLBlast on ARM GPUs, preprocesses its kernels itself. */
#include <clkiln/clkiln.h>
#include <clkiln/run.h>

#include <stdlib.h>
#include <string.h>

static const char header_and_routine[] = "#ifndef PRECISION\n"
                                         "#define PRECISION 32\n"
                                         "#endif\n"
                                         "#if PRECISION == 32\n"
                                         "typedef float real;\n"
                                         "#endif\n"
                                         "#if PRECISION == 64\n"
                                         "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                                         "typedef double real;\n"
                                         "#endif\n"
                                         "#ifndef ALPHA\n"
                                         "#define ALPHA 1\n"
                                         "#endif\n"
                                         "kernel void axpy(global const real *x, global real *y)\n"
                                         "{ if (get_global_id(0) == 0) *y += ALPHA * *x; }\n";

/* Whether `condition`, which is "NAME" or "NAME == VALUE", holds for the defines in `output`. */
static bool is_defined(const char *output, const char *condition)
{
    char name[64] = "";
    char value[64] = "";
    char line[160];
    const bool has_value = sscanf(condition, "%63s == %63s", name, value) == 2;
    snprintf(line, sizeof line, "#define %s %s%s", name, value, has_value ? "\n" : "");
    return strstr(output, line) != NULL;
}

/* A stand-in for the application's preprocessor, which evaluates each #if from the text alone.
 * The caller frees the result. */
static char *preprocess(char *text)
{
    char *output = calloc(strlen(text) + 2, 1);
    char *end = output;
    bool is_on = true;
    for (char *line; output && (line = strtok_r(text, "\n", &text));) {
        if (strncmp(line, "#ifndef ", 8) == 0)
            is_on = !is_defined(output, line + 8);
        else if (strncmp(line, "#if ", 4) == 0)
            is_on = is_defined(output, line + 4);
        else if (strcmp(line, "#endif") == 0)
            is_on = true;
        else if (is_on)
            end = stpcpy(stpcpy(end, line), "\n");
    }
    return output;
}

/* The request's source, after a #define for each of its defines. The caller frees it. */
static char *with_defines(clkiln *kiln, clkiln_target target, const clkiln_request *request)
{
    char *text = NULL;
    size_t size = 0;
    clkiln_report *report = NULL;
    FILE *out = clkiln_inspect(kiln, &target, request, &report) == CLKILN_OK
                    ? open_memstream(&text, &size)
                    : NULL;
    if (out) {
        for (size_t i = 0; i < report->define_count; i++)
            fprintf(out, "#define %s %s\n", report->defines[i].name, report->defines[i].value);
        fputs(request->source, out);
        fclose(out);
    }
    clkiln_report_free(report);
    return text;
}

static cl_program build_daxpy(clkiln *kiln, cl_context context, cl_device_id device)
{
    const clkiln_define tuning[] = {clkiln_define_integer("ALPHA", 2)};
    clkiln_request request =
        *CLKILN_REQUEST(.source = header_and_routine, .name = "axpy", .routine = "AXPY",
                        .precision = CLKILN_PRECISION_DOUBLE, .defines = tuning, .define_count = 1);
    char *text = with_defines(kiln, clkiln_opencl_target(context, device), &request);
    char *preprocessed = text ? preprocess(text) : NULL;
    request.source = preprocessed;
    cl_program program = preprocessed ? clkiln_build(kiln, context, device, &request, NULL) : NULL;
    free(preprocessed);
    free(text);
    return program;
}

int main(void)
{
    clkiln *kiln = clkiln_open(
        CLKILN_OPTIONS(.conventions = CLKILN_CONVENTIONS_CLBLAST, .log_file = stderr), NULL);
    clkiln_error error;
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_OPENCL, NULL, &error);
    const clkiln_target target = clkiln_queue_target(queue);
    cl_program program = build_daxpy(kiln, target.context, target.device);

    double value = 1;
    clkiln_program *wrapped = clkiln_program_wrap(queue, program, &error);
    clkiln_function *axpy = clkiln_program_function(wrapped, "axpy", &error);
    clkiln_buffer *x = clkiln_buffer_new(queue, sizeof value, &value, &error);
    clkiln_buffer *y = clkiln_buffer_new(queue, sizeof value, &value, &error);
    if (clkiln_launch_points(axpy, 1, CLKILN_ARGS(clkiln_arg_buffer(x), clkiln_arg_buffer(y)),
                             &error) ||
        clkiln_buffer_read(y, 0, sizeof value, &value, &error))
        fprintf(stderr, "%s\n", error.message);
    else
        printf("2 * 1 + 1 = %g\n", value);
    clkiln_queue_close(queue);
    clReleaseProgram(program);
    clkiln_close(kiln);
    return value != 3;
}
