/* The kernels of this folder give the same values as CUDA that they give as OpenCL C. */
#include "kernels/launch.h"
#include "support/opencl.h"
#include "translate/translate.h"

#include <clkiln/run.h>
#include <math.h>

enum { RECORDS = ITEMS * RECORDS_PER_ITEM, OUTPUT_SIZE = RECORDS * sizeof(test_record) };

typedef struct subject {
    const char *file;
    clkiln_math math;
    test_record *reference; /* made once, and kept until the process ends */
} subject;

static void launch(clkiln_queue *queue, const subject *kernel, test_record *records)
{
    clkiln_report *report;
    clkiln_program *program = clkiln_program_build(
        queue,
        CLKILN_REQUEST(.file = kernel->file, .math = kernel->math, .root = SHIM_TESTS "/kernels"),
        &report);
    if (!program)
        fail_msg("%s\n%s", report->error.message, report->log);
    clkiln_report_free(report);

    int input[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        input[i] = i;
    clkiln_error error;
    clkiln_buffer *in = clkiln_buffer_new(queue, sizeof input, input, NULL);
    clkiln_buffer *out = clkiln_buffer_new(queue, OUTPUT_SIZE, NULL, NULL);
    clkiln_grid grid = {.groups = {GROUPS, GROUPS}, .group_size = {GROUP_WIDTH, GROUP_HEIGHT}};
    if (clkiln_launch(clkiln_program_function(program, "check", NULL), &grid,
                      CLKILN_ARGS(clkiln_arg_buffer(out), clkiln_arg_buffer(in),
                                  clkiln_arg_local(LOCAL_SIZE), clkiln_arg_local(LOCAL_SIZE)),
                      &error) ||
        clkiln_buffer_read(out, 0, OUTPUT_SIZE, records, &error))
        fail_msg("%s", error.message);
}

/* False if the back end has no such device. */
static bool run_on(clkiln_backend backend, const subject *kernel, test_record *records)
{
    clkiln *kiln = clkiln_open(NULL, NULL);
    clkiln_queue *queue = clkiln_queue_open(kiln, backend, NULL, NULL);
    bool exists = queue != NULL;
    if (exists)
        launch(queue, kernel, records);
    clkiln_queue_close(queue);
    clkiln_close(kiln);
    return exists;
}

static double real_of(const test_record *record)
{
    double real;
    memcpy(&real, &record->bits, sizeof real);
    return real;
}

static bool agree(const test_record *got, const test_record *wanted)
{
    double x = real_of(got);
    double y = real_of(wanted);
    if (got->kind != wanted->kind || !got->line != !wanted->line)
        return false;
    if (got->bits == wanted->bits || wanted->kind == RECORD_INTEGER)
        return got->bits == wanted->bits;
    /* 16 units in a float's last place is the most that OpenCL allows, and each side may err. */
    bool is_near = isfinite(y) && fabs(x - y) <= 4e-6 * fabs(y) + 1e-37;
    /* For a half it is 4. */
    bool is_near_half = isfinite(y) && fabs(x - y) <= 0x1p-8 * fabs(y) + 0x1p-23;
    return (isnan(x) && isnan(y)) || (wanted->kind == RECORD_NEAR && is_near) ||
           (wanted->kind == RECORD_NEAR_HALF && is_near_half);
}

/* Why the OpenCL driver cannot be the reference for a file, or NULL. */
static const char *flaw_of(const clkiln_facts *facts, const char *file)
{
    const bool is_math = strcmp(file, "math.cl") == 0;
    if (!facts->has_double || facts->c_version < 120)
        return "it lacks doubles or OpenCL C 1.2";
    if (facts->implementation == CLKILN_IMPLEMENTATION_OCLGRIND &&
        (is_math || strcmp(file, "integers.cl") == 0))
        return "its clamp() and ldexp() go wrong on a vector with scalars";
    if (facts->implementation == CLKILN_IMPLEMENTATION_OCLGRIND && strcmp(file, "longs.cl") == 0)
        return "a comparison of two double2 gives it 1 for true, not -1";
    if (facts->implementation == CLKILN_IMPLEMENTATION_OCLGRIND && strcmp(file, "fast.cl") == 0)
        return "it ignores -cl-fast-relaxed-math";
    if (facts->implementation == CLKILN_IMPLEMENTATION_OCLGRIND && kiln_starts_with(file, "half"))
        return "it defines cl_khr_fp16, but cannot compute with halves";
    if (facts->implementation == CLKILN_IMPLEMENTATION_INTEL && is_math)
        return "its normalize() makes NaN of infinity, and its native_ functions are coarse";
    return NULL;
}

static const test_record *records_of(const char *program)
{
    assert_int_equal(RUN("sh", "-c", format("%s >records", program)).status, 0);
    size_t size;
    const void *records = read_file("records", &size);
    assert_int_equal(size, OUTPUT_SIZE);
    return records;
}

/* Before version 15, Clang passes a half otherwise than the system's library expects. */
static void take_reference_from_clang(subject *kernel)
{
    const char *clang =
        RUN("sh", "-c", "for v in $(seq 15 40); do command -v clang-$v && break; done").out;
    if (!*clang) {
        print_message("no Clang 15 or later, and no driver with halves: %s is not run\n",
                      kernel->file);
        skip();
    }
    test_process compiler = RUN(format("%.*s", (int)strcspn(clang, "\n"), clang), "-w",
                                format(SHIM_TESTS "/kernels/%s", kernel->file),
                                format("%s/host_opencl.c", SHIM_TESTS), "-o", "reference");
    if (compiler.status)
        fail_msg("%s", compiler.err);
    const test_record *records = records_of("./reference");
    kernel->reference = memcpy(calloc(RECORDS, sizeof *records), records, OUTPUT_SIZE);
}

static void need_reference(subject *kernel)
{
    clkiln *kiln = clkiln_open(NULL, NULL);
    const clkiln_target target = clkiln_opencl_target(NULL, clkiln_select_device(kiln, NULL, NULL));
    const clkiln_facts *facts = clkiln_device_facts(kiln, target, NULL);
    assert_non_null(facts);
    const char *flaw = flaw_of(facts, kernel->file);
    const bool needs_clang = !facts->has_half && strcmp(kernel->file, "half.cl") == 0;
    clkiln_close(kiln);
    if (flaw) {
        print_message("the OpenCL driver is no reference for %s: %s\n", kernel->file, flaw);
        skip();
    }
    if (needs_clang && !kernel->reference)
        take_reference_from_clang(kernel);
}

static void compare_with_opencl(subject *kernel, const test_record *records)
{
    if (!kernel->reference) {
        kernel->reference = calloc(RECORDS, sizeof(test_record));
        assert_true(run_on(CLKILN_BACKEND_OPENCL, kernel, kernel->reference));
    }
    assert_int_not_equal(kernel->reference[RECORDS - RECORDS_PER_ITEM].line, 0);
    assert_int_equal(kernel->reference[RECORDS - 1].line, 0);

    int differences = 0;
    for (int i = 0; i < RECORDS; i++) {
        const test_record *got = &records[i];
        const test_record *wanted = &kernel->reference[i];
        if (!agree(got, wanted) && differences++ < 40)
            print_error("%s:%d: work-item %d, value %d: got %#lx (%g), but OpenCL %#lx (%g)\n",
                        kernel->file, wanted->line, i / RECORDS_PER_ITEM, i % RECORDS_PER_ITEM,
                        got->bits, real_of(got), wanted->bits, real_of(wanted));
    }
    assert_int_equal(differences, 0);
}

/* Returns the options for the header. */
static const char *write_as_cuda(const char *file, const kiln_cl_lessons *lessons,
                                 kiln_arena *arena)
{
    const char *texts[] = {read_file(format(SHIM_TESTS "/kernels/%s", file), NULL),
                           read_file(SHIM_TESTS "/kernels/record.h", NULL)};
    const kiln_strings results =
        kiln_opencl_to_cuda(arena, &(kiln_strings){.items = texts, .count = 2}, lessons);
    write_file(file, results.items[0]);
    write_file("record.h", results.items[1]);
    kiln_strings options = {0};
    kiln_opencl_add_header_options(arena, &results, &options);
    return kiln_strings_join(arena, &options, " ");
}

/* The host's shifts wrap by themselves, so an over-wide one is made to trap. */
static void check_on_host(subject *kernel)
{
    need_reference(kernel);
    if (RUN("sh", "-c", "command -v c++").status) {
        print_message("no C++ compiler: %s is not run on the host\n", kernel->file);
        skip();
    }
    write_file("launch.h", ""); /* host_cuda.hpp has included the real one */
    write_file("main.cpp", format("#include <host_cuda.hpp>\n#include <clkiln/opencl_as_cuda.h>\n"
                                  "#include \"%s\"" KILN_OPENCL_EPILOGUE,
                                  kernel->file));
    const char *math =
        kernel->math == CLKILN_MATH_FAST ? "-D__FAST_RELAXED_MATH__" : "-U__FAST_RELAXED_MATH__";
    kiln_arena arena = {0};
    kiln_cl_lessons lessons = {0};
    test_process compiler;
    do {
        write_file("options", write_as_cuda(kernel->file, &lessons, &arena));
        compiler =
            RUN("env", "LC_ALL=C", "c++", "-std=c++17", "-w", math, "@options", "-fsigned-char",
                "-fsanitize=shift-exponent", "-fsanitize-undefined-trap-on-error", "-I", SHIM_TESTS,
                "-I", KERNEL_HEADERS, "main.cpp", "-o", "main");
    } while (compiler.status && kiln_cl_learn(&arena, &lessons, compiler.err));
    kiln_arena_free(&arena);
    if (compiler.status)
        fail_msg("%s", compiler.err);
    compare_with_opencl(kernel, records_of("./main"));
}

static void check_on_gpu(subject *kernel)
{
    need_reference(kernel);
    test_record *records = keep(malloc(OUTPUT_SIZE));
    if (!run_on(CLKILN_BACKEND_CUDA, kernel, records)) {
        print_message("no CUDA device: %s is not run on a GPU\n", kernel->file);
        skip();
    }
    compare_with_opencl(kernel, records);
}

/* Its symbol is not its name, and its required size must still be found. */
static void a_taken_name_on_gpu(void **state)
{
    (void)state;
    clkiln *kiln = clkiln_open(NULL, NULL);
    clkiln_queue *queue = clkiln_queue_open(kiln, CLKILN_BACKEND_CUDA, NULL, NULL);
    if (!queue) {
        clkiln_close(kiln);
        skip();
    }
    const char *text = "kernel __attribute__((reqd_work_group_size(4, 1, 1)))\n"
                       "void norm(global int *out) { *out = get_local_size(0); }";
    clkiln_function *norm = clkiln_program_function(
        clkiln_program_build(queue, CLKILN_REQUEST(.file = "a.cl", .source = text), NULL), "norm",
        NULL);
    int size = 0;
    clkiln_buffer *out = clkiln_buffer_new(queue, sizeof size, &size, NULL);
    clkiln_grid grid = {.groups = {1}, .group_size = {2}};
    assert_int_not_equal(clkiln_launch(norm, &grid, CLKILN_ARGS(clkiln_arg_buffer(out)), NULL),
                         CLKILN_OK);
    grid.group_size[0] = 4;
    assert_int_equal(clkiln_launch(norm, &grid, CLKILN_ARGS(clkiln_arg_buffer(out)), NULL),
                     CLKILN_OK);
    assert_int_equal(clkiln_buffer_read(out, 0, sizeof size, &size, NULL), CLKILN_OK);
    assert_int_equal(size, 4);
    clkiln_queue_close(queue);
    clkiln_close(kiln);
}

#define SUBJECT(name, mode)                                                                        \
    static subject name##_kernel = {.file = #name ".cl", .math = (mode)};                          \
    static void name##_on_host(void **state)                                                       \
    {                                                                                              \
        (void)state;                                                                               \
        check_on_host(&name##_kernel);                                                             \
    }                                                                                              \
    static void name##_on_gpu(void **state)                                                        \
    {                                                                                              \
        (void)state;                                                                               \
        check_on_gpu(&name##_kernel);                                                              \
    }
SUBJECT(syntax, CLKILN_MATH_DEFAULT)
SUBJECT(names, CLKILN_MATH_DEFAULT)
SUBJECT(integers, CLKILN_MATH_DEFAULT)
SUBJECT(math, CLKILN_MATH_DEFAULT)
SUBJECT(memory, CLKILN_MATH_DEFAULT)
SUBJECT(fast, CLKILN_MATH_FAST)
SUBJECT(choices, CLKILN_MATH_DEFAULT)
SUBJECT(declarations, CLKILN_MATH_DEFAULT)
SUBJECT(half, CLKILN_MATH_DEFAULT)
SUBJECT(half_math, CLKILN_MATH_DEFAULT)
SUBJECT(half_storage, CLKILN_MATH_DEFAULT)
SUBJECT(longs, CLKILN_MATH_DEFAULT)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(syntax_on_host),      TEST(names_on_host),        TEST(integers_on_host),
        TEST(math_on_host),        TEST(memory_on_host),       TEST(fast_on_host),
        TEST(syntax_on_gpu),       TEST(names_on_gpu),         TEST(integers_on_gpu),
        TEST(math_on_gpu),         TEST(memory_on_gpu),        TEST(fast_on_gpu),
        TEST(choices_on_host),     TEST(declarations_on_host), TEST(choices_on_gpu),
        TEST(a_taken_name_on_gpu), TEST(declarations_on_gpu),  TEST(half_on_host),
        TEST(half_math_on_host),   TEST(half_storage_on_host), TEST(half_on_gpu),
        TEST(half_math_on_gpu),    TEST(half_storage_on_gpu),  TEST(longs_on_host),
        TEST(longs_on_gpu),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
