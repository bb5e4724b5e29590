/* Defines and predefined macros, held against the bare NVRTC. No GPU is needed. */
#include "cuda/cuda_support.h"

#include "compiler/nvrtc/nvrtc.h"

#define KERNEL(body) "extern \"C\" __global__ void k(int *o) { " body "; }\n"
#define ASSERTING KERNEL("assert(o[0]++ > 0)")

static kiln_nvrtc nvrtc;

/* The instructions, without the strings that hold the file's name. */
static const char *code_in(const char *ptx)
{
    assert_contains(ptx, ".entry k");
    return strstr(ptx, ".entry k");
}

static const char *bare_code(const char *source, const char *first, const char *second)
{
    const char *const options[] = {"-arch=compute_80", first, second};
    kiln_nvrtc_program program = NULL;
    size_t size = 0;
    assert_int_equal(nvrtc.nvrtcCreateProgram(&program, source, "k.cu", 0, NULL, NULL), 0);
    assert_int_equal(nvrtc.nvrtcCompileProgram(program, second ? 3 : 2, options), 0);
    assert_int_equal(nvrtc.nvrtcGetPTXSize(program, &size), 0);
    char *ptx = keep(malloc(size));
    assert_int_equal(nvrtc.nvrtcGetPTX(program, ptx), 0);
    nvrtc.nvrtcDestroyProgram(&program);
    return code_in(ptx);
}

static const char *code_of(const char *handle_options, const clkiln_request *request)
{
    remove_tree("dump");
    setenv("CLKILN_DUMP_INTERM_FILES", "1", 1);
    setenv("CLKILN_DUMP_DIR", "dump", 1);
    static test_log log;
    clkiln *kiln = clkiln_open(
        CLKILN_OPTIONS(.options = handle_options, .log = collect_log, .log_user = &log), NULL);
    clkiln_report *report = NULL;
    clkiln_warm(kiln, clkiln_cuda_arch_target("compute_80"), request, &report);
    if (report->error.status != CLKILN_OK)
        fail_msg("%s\n%s", report->error.message, report->log);
    clkiln_report_free(report);
    clkiln_close(kiln);
    return code_in(RUN("sh", "-c", "cat dump/*.ptx").out);
}

static void a_define_acts_on_the_built_in_header(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {ASSERTING, "-DNDEBUG", NULL},
        {ASSERTING, "-DNDEBUG=0", NULL},
        {ASSERTING, "-UNDEBUG", "-DNDEBUG"},
        {ASSERTING, "-DNDEBUG", "-UNDEBUG"},
        {ASSERTING, "-Dassert(x)=", NULL},
        {ASSERTING, "-Uassert", NULL},
        {KERNEL("*o = CUDART_VERSION"), "-DCUDART_VERSION=5", NULL},
        {KERNEL("*o = __CUDA_ARCH__"), "-D__CUDA_ARCH__=700", NULL},
    };
    assert_string_not_equal(bare_code(ASSERTING, "-DNDEBUG", NULL),
                            bare_code(ASSERTING, "-DA", NULL));
    for (size_t i = 0; i < COUNT(rows); i++) {
        const char *bare = bare_code(rows[i][0], rows[i][1], rows[i][2]);
        const char *both = format("%s %s", rows[i][1], rows[i][2] ? rows[i][2] : "");
        assert_string_equal(code_of(NULL, CLKILN_REQUEST(.source = rows[i][0], .options = both)),
                            bare);
        assert_string_equal(
            code_of(rows[i][1], CLKILN_REQUEST(.source = rows[i][0], .options = rows[i][2])), bare);
    }
}

static void the_order_of_defines_holds_and_no_name_breaks_the_header(void **state)
{
    (void)state;
    const clkiln_request *request =
        CLKILN_REQUEST(.source = "static_assert(NDEBUG == 3 && T + x == 3, \"\");\n" ASSERTING,
                       .preamble = "#ifdef NDEBUG\n#error too early\n#endif\n",
                       .options = "-DNDEBUG='1 + 2' -DT=1 -Dx=2");
    assert_string_equal(code_of(NULL, request), bare_code(ASSERTING, "-DNDEBUG", NULL));
}

static void opencl_c_keeps_the_constants_of_its_header(void **state)
{
    (void)state;
    write_file("k.cl",
               "#if FLT_DIG != 6\n#error\n#endif\nkernel void k(global int *o) { *o = assert; }\n");
    assert_contains(
        code_of(NULL, CLKILN_REQUEST(.file = "k.cl", .options = "-DFLT_DIG=2 -Dassert=77")), "77");
}

static void levels_are_those_of_the_users_files(void **state)
{
    (void)state;
    write_file("outer.h", "#if __INCLUDE_LEVEL__ != 1\n#error\n#endif\n#include INNER\n");
    write_file("inner.h", "#if __INCLUDE_LEVEL__ != 2\n#error\n#endif\n");
    const char *source =
        "#define INNER \"inner.h\"\n#include \"outer.h\"\n" KERNEL("*o = __INCLUDE_LEVEL__");
    assert_string_equal(code_of(NULL, CLKILN_REQUEST(.source = source)),
                        bare_code(source, "-I.", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_define_acts_on_the_built_in_header),
        TEST(the_order_of_defines_holds_and_no_name_breaks_the_header),
        TEST(opencl_c_keeps_the_constants_of_its_header),
        TEST(levels_are_those_of_the_users_files),
    };
    if (!has_nvrtc())
        return EXIT_SKIPPED;
    kiln_arena arena = {0};
    kiln_toolkit toolkit;
    const char *library = kiln_nvrtc_find(&arena, getenv("CUDA_HOME"), NULL);
    const int failures = kiln_toolkit_describe(&toolkit, &arena, library, NULL) &&
                                 kiln_nvrtc_open(&nvrtc, &toolkit, &arena, NULL)
                             ? cmocka_run_group_tests(tests, NULL, NULL)
                             : EXIT_FAILURE;
    kiln_arena_free(&arena);
    return failures;
}
