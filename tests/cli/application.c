/* An application for `clkiln run`. Each argument names a scene, and they are played in order. A
 * build through the library prints its origin. Other builds use OpenCL alone. */
#include "os/path.h"
#include "os/testing_copy.h"
#include "os/thread.h"

#include <clkiln/clkiln.h>
#include <clkiln/cuda.h>
#include <clkiln/run.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define KERNEL(name) "kernel void " name "(global int *out) { *out = 1; }\n"

enum { PATH_SIZE = KILN_LONGEST_PATH + 1 };

typedef struct session {
    clkiln *kiln;
    clkiln_queue *queue;
    clkiln_target target;
} session;

static void require(bool condition, const char *what)
{
    if (condition)
        return;
    fprintf(stderr, "application: %s\n", what);
    exit(99);
}

static session open_session(const clkiln_options *options)
{
    clkiln_error error = {0};
    session s = {.kiln = clkiln_open(options, &error)};
    s.queue = s.kiln ? clkiln_queue_open(s.kiln, CLKILN_BACKEND_OPENCL, NULL, &error) : NULL;
    require(s.queue, error.message);
    s.target = clkiln_queue_target(s.queue);
    return s;
}

static void close_session(session s)
{
    clkiln_queue_close(s.queue);
    clkiln_close(s.kiln);
}

static void tell(const clkiln_report *report)
{
    printf("%s ", report->error.status != CLKILN_OK       ? "failed"
                  : report->origin == CLKILN_ORIGIN_CACHE ? "cache"
                                                          : "compiled");
    fflush(stdout);
}

static void build(session s, const clkiln_request *request)
{
    clkiln_report *report = NULL;
    cl_program program = clkiln_build(s.kiln, s.target.context, s.target.device, request, &report);
    tell(report);
    clkiln_report_free(report);
    if (program)
        clReleaseProgram(program);
}

static void build_once(const clkiln_options *options, const clkiln_request *request)
{
    const session s = open_session(options);
    build(s, request);
    close_session(s);
}

static const char *absolute(char path[PATH_SIZE], const char *name)
{
    char *here = kiln_working_directory();
    require(here, "the working directory");
    snprintf(path, PATH_SIZE, "%s/%s", here, name);
    free(here);
    return path;
}

static void plain(void)
{
    build_once(NULL, CLKILN_REQUEST(.name = "plain", .source = KERNEL("plain")));
}

static void settings(void)
{
    const clkiln_define shared[] = {clkiln_define_integer("BOTH", 1), clkiln_define_flag("EARLY"),
                                    clkiln_define_remove("CLKILN_USE_MAD")};
    const clkiln_define own[] = {clkiln_define_integer("BOTH", INT64_MIN),
                                 clkiln_define_float("F", 0.1F),
                                 clkiln_define_double("D", INFINITY),
                                 clkiln_define_string("S", "a\"b\\ //\n\xe9"),
                                 clkiln_define_raw("SUM(a, b)", "a + // \nb"),
                                 clkiln_define_remove("EARLY"),
                                 clkiln_define_raw("EMPTY", "")};
    const clkiln_file in_handle[] = {{.name = "lib/pre.h", .text = "#define PRE 1\n"},
                                     {.name = "lib/alias.h", .same_as = "lib/pre.h"},
                                     {.name = "forced one.h", .text = ""}};
    const clkiln_file in_request[] = {{.name = "own/x.h", .text = "#define X 1\r\n"}};
    const session s =
        open_session(CLKILN_OPTIONS(.conventions = CLKILN_CONVENTIONS_CLBLAST, .defines = shared,
                                    .define_count = COUNT(shared),
                                    .include_dirs = (const char *[]){"lib"}, .include_dir_count = 1,
                                    .options = "-w -DFROM_OPTIONS='x' -include 'forced one.h'",
                                    .preamble = "#include <pre.h>\n#include <alias.h>\n",
                                    .files = in_handle, .file_count = COUNT(in_handle)));
    build(s, CLKILN_REQUEST(.source = "#include \"x.h\"\n" KERNEL("all"), .defines = own,
                            .define_count = COUNT(own), .options = "-I own -cl-mad-enable -UF",
                            .files = in_request, .file_count = 1, .math = CLKILN_MATH_STRICT,
                            .precision = CLKILN_PRECISION_COMPLEX_SINGLE, .c_version = 120,
                            .routine = "AXPY"));
    build(s, CLKILN_REQUEST(.file = "gen/made.cl", .source = KERNEL("made") "junk",
                            .source_length = sizeof KERNEL("made") - 1, .preamble = "",
                            .as_device = "intel-gpu", .c_version = CLKILN_C_HIGHEST,
                            .overrides = CLKILN_OVERRIDES(.vendor = CLKILN_GENERIC, .warp_size = 4,
                                                          .use_global_fence = CLKILN_ON)));
    close_session(s);
    build_once(CLKILN_OPTIONS(.conventions = CLKILN_CONVENTIONS_GROMACS),
               CLKILN_REQUEST(.source = "constant int lanes = WARP_SIZE_TEST;\n" KERNEL("warp")));
}

/* The test writes the tree "app". */
static void files(void)
{
    char dir[PATH_SIZE], file[PATH_SIZE];
    const session s = open_session(CLKILN_OPTIONS(.root = "app/kernels"));
    build(s, CLKILN_REQUEST(.file = "main.cl", .options = "-I../outside -Iinc"));
    build(s, CLKILN_REQUEST(.file = absolute(file, "app/kernels/main.cl"),
                            .options = "-I../outside -DB",
                            .include_dirs = (const char *[]){absolute(dir, "app/kernels/inc")},
                            .include_dir_count = 1));
    build(s, CLKILN_REQUEST(.source = "#include <inc/a.h>\n" KERNEL("text")));
    close_session(s);
    build_once(NULL, CLKILN_REQUEST(.file = "app/kernels/main.cl",
                                    .options = "-Iapp/outside -Iapp/kernels/inc"));
}

static void absolute_include(void)
{
    char header[PATH_SIZE], source[2 * PATH_SIZE];
    snprintf(source, sizeof source, "#include \"%s\"\n" KERNEL("k"),
             absolute(header, "app/kernels/inc/a.h"));
    build_once(CLKILN_OPTIONS(.root = "app/kernels"), CLKILN_REQUEST(.source = source));
}

static void odd_bytes(void)
{
    const clkiln_file table[] = {{.name = "../../up\xff\n.h", .text = "/* \xff\xfe */\n"},
                                 {.name = "caf\xe9/\xc3\xa9.h", .text = "/* \x80 */\n"},
                                 {.name = "../../escape.h", .text = "int escaped;\n"},
                                 {.name = "/absolute/...", .text = "int dots;\n"}};
    build_once(NULL,
               CLKILN_REQUEST(.name = "../../\x1b[1m\xe9", .options = "-I. -Icaf\xe9 -DV=\xe9",
                              .source = "#include <\xc3\xa9.h>\n#include \"../../escape.h\"\n"
                                        "#include \"/absolute/...\"\n// \xff\n" KERNEL("odd"),
                              .files = table, .file_count = COUNT(table)));
}

static void linked(void)
{
    build_once(CLKILN_OPTIONS(.root = "app"),
               CLKILN_REQUEST(.source = KERNEL("whole"),
                              .link = (const char *[]){"lib/a.cl", "b.cl"}, .link_count = 2));
}

static void broken(void)
{
    build_once(NULL,
               CLKILN_REQUEST(.name = "probe", .source = "#pragma fake error no such feature\n"));
}

static void dated(void)
{
    build_once(NULL, CLKILN_REQUEST(.name = "dated",
                                    .source = "constant char d[] = __DATE__;\n" KERNEL("dated")));
}

static void unpinned(void)
{
    build_once(NULL, CLKILN_REQUEST(.name = "loose",
                                    .source = "#define HAS __has_include\n" KERNEL("loose")));
}

static void inspect(void)
{
    const session s = open_session(NULL);
    clkiln_inspect(s.kiln, &s.target, CLKILN_REQUEST(.source = KERNEL("unbuilt")), NULL);
    close_session(s);
}

/* The source is gone by the time that the batch builds it. */
static void batch(void)
{
    const session s = open_session(NULL);
    clkiln_batch *all = clkiln_batch_open(s.kiln, NULL, NULL, NULL);
    char source[128];
    for (int i = 0; i < 3; i++) {
        snprintf(source, sizeof source, KERNEL("batch%d"), i);
        clkiln_batch_add(all, s.target, CLKILN_REQUEST(.source = source));
        memset(source, 0, sizeof source);
    }
    for (size_t i = 0; i < 3; i++)
        tell(clkiln_batch_wait(all, i));
    clkiln_batch_close(all);
    close_session(s);
}

static void *build_ten(void *shared)
{
    for (int i = 0; i < 10; i++) {
        const clkiln_define define = clkiln_define_integer("N", i);
        build(*(session *)shared,
              CLKILN_REQUEST(.source = KERNEL("many"), .defines = &define, .define_count = 1));
    }
    return NULL;
}

static void threads(void)
{
    session s = open_session(NULL);
    kiln_thread all[4];
    for (size_t i = 0; i < COUNT(all); i++)
        require(kiln_thread_start(&all[i], build_ten, &s), "a thread");
    for (size_t i = 0; i < COUNT(all); i++)
        kiln_thread_join(all[i]);
    close_session(s);
}

/* Four processes of four threads build the same ten programs. */
static void crowd(void)
{
    kiln_child copies[3];
    for (size_t i = 0; i < COUNT(copies); i++)
        require(kiln_start_copy(&copies[i], threads, "threads"), "a process");
    threads();
    for (size_t i = 0; i < COUNT(copies); i++)
        require(kiln_child_wait(copies[i]) == 0, "a copy failed");
}

static void killed(void)
{
    build(open_session(NULL), CLKILN_REQUEST(.name = "last", .source = KERNEL("last")));
    kiln_end_abruptly(KILN_STATUS_KILLED);
}

static void cuda(void)
{
    clkiln *kiln = clkiln_open(NULL, NULL);
    clkiln_report *report = NULL;
    clkiln_warm(kiln, clkiln_cuda_arch_target("sm_80"),
                CLKILN_REQUEST(.source = "template <int N> __global__ void f(int *o) { *o = N; }",
                               .instances = (const char *[]){"f<3>"}, .instance_count = 1,
                               .flags = CLKILN_NO_INTEGER_TYPES),
                &report);
    tell(report);
    clkiln_report_free(report);
    clkiln_close(kiln);
}

/* Builds a file as a program that knows nothing of clkiln would, and prints the error code. */
static void build_bare(const char *path, const char *options, bool only_compiles)
{
    static char text[4096];
    FILE *file = kiln_open_stream(path, 'r');
    require(file, path);
    const size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    /* It takes the device that the command line would, and builds without the library. */
    clkiln *kiln = clkiln_open(NULL, NULL);
    cl_device_id device = clkiln_select_device(kiln, NULL, NULL);
    clkiln_close(kiln);
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    require(context, "clCreateContext");
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){text}, &size, NULL);
    printf("%d ", only_compiles
                      ? clCompileProgram(program, 1, &device, options, 0, NULL, NULL, NULL, NULL)
                      : clBuildProgram(program, 0, NULL, options, NULL, NULL));
    clReleaseProgram(program);
    clReleaseContext(context);
}

static void play(const char *name)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
#define SCENE(function) {#function, function}
        SCENE(plain),     SCENE(settings), SCENE(files),  SCENE(absolute_include),
        SCENE(odd_bytes), SCENE(linked),   SCENE(broken), SCENE(dated),
        SCENE(unpinned),  SCENE(inspect),  SCENE(batch),  SCENE(crowd),
        SCENE(killed),    SCENE(cuda),     SCENE(threads)};
    size_t i = 0;
    while (i < COUNT(scenes) && strcmp(scenes[i].name, name) != 0)
        i++;
    require(i < COUNT(scenes), name);
    scenes[i].play();
}

/* The scenes "bare" and "compile" are followed by a file and its options, and "remove" by a file.
 */
int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const bool only_compiles = strcmp(argv[i], "compile") == 0;
        if (i + 2 < argc && (only_compiles || strcmp(argv[i], "bare") == 0)) {
            build_bare(argv[i + 1], argv[i + 2], only_compiles);
            i += 2;
        } else if (i + 1 < argc && strcmp(argv[i], "remove") == 0) {
            require(kiln_remove_path(argv[++i]), "remove");
        } else {
            play(argv[i]);
        }
    }
    return 0;
}
