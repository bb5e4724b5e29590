/* With the real NVRTC and no GPU: what is covered compiles, and what is not is refused. */
#include "support/opencl.h"

#include <clkiln/cuda.h>

/* The report lasts until the next call; a NULL request frees it. */
static const clkiln_report *build(const clkiln_request *request)
{
    static clkiln_report *report;
    clkiln_report_free(report);
    report = NULL;
    if (request) {
        clkiln *kiln = clkiln_open(NULL, NULL);
        clkiln_warm(kiln, clkiln_cuda_arch_target("sm_80"), request, &report);
        clkiln_close(kiln);
    }
    return report;
}

static const clkiln_report *build_text(const char *text)
{
    return build(CLKILN_REQUEST(.file = "a.cl", .source = text));
}

static void assert_clean(const clkiln_report *report)
{
    if (report->error.status || report->diagnostic_count)
        fail_msg("%s\n%s", report->error.message, report->log);
}

static void need_nvrtc(void)
{
    const clkiln_report *report = build_text("");
    if (report->error.status == CLKILN_ERROR_NO_DEVICE) {
        print_message("%s\n", report->error.message);
        skip();
    }
    assert_clean(report);
}

static void compiles_the_kernels_under_their_plain_names(void **state)
{
    (void)state;
    need_nvrtc();
    static const char *const files[] = {"syntax.cl", "names.cl",     "integers.cl",
                                        "math.cl",   "memory.cl",    "choices.cl",
                                        "half.cl",   "half_math.cl", "half_storage.cl"};
    for (size_t i = 0; i < COUNT(files); i++) {
        const clkiln_report *report =
            build(CLKILN_REQUEST(.file = files[i], .root = SHIM_TESTS "/kernels"));
        assert_clean(report);
        assert_int_equal(report->kernel_count, 1);
        assert_string_equal(report->kernels[0].symbol, "check");
    }
    assert_clean(build(CLKILN_REQUEST(.file = "fast.cl", .root = SHIM_TESTS "/kernels",
                                      .math = CLKILN_MATH_FAST)));
}

/* NVRTC itself works these out, so they hold for it and not only for the host's compiler. */
static void folds_constants_as_opencl_does(void **state)
{
    (void)state;
    need_nvrtc();
    assert_clean(build_text("typedef int4 quad;\n"
                            "#define FOUR (1, 2, 3, 4)\n"
                            "static_assert(((quad)FOUR)[0] == 1 && ((int4)(5, 6, 7, 8))[1] == 6);\n"
                            "static_assert(((quad)FOUR < 2)[0] == -1 && (!(quad)FOUR)[0] == 0);\n"
                            "static_assert(1 << 33 == 2 && 1L << 33 > 2 && -8 >> 65 == -4);\n"
                            "static_assert(((uchar2)(1, 129) << 9)[1] == 2);\n"
                            "constexpr int counted(int16 v, int i) { return i == 16 || (v[i] == i "
                            "+ 1 && counted(v, i + 1)); }\n"
                            "static_assert(counted((int16)((quad)FOUR, (quad)FOUR + 4, (quad)FOUR "
                            "+ 8, (quad)FOUR + 12), 0));\n"
                            "static_assert(sizeof(float3) == 16 && alignof(double4) == 32);\n"
                            "struct __attribute__((packed)) tight { char c; float4 v; };\n"
                            "static_assert(sizeof(struct tight) == 17);\n"));
}

static void takes_half_wherever_it_is_named(void **state)
{
    (void)state;
    need_nvrtc();
    assert_clean(build_text("struct __attribute__((packed)) tight { char c; half h; };\n"
                            "static_assert(sizeof(struct tight) == 3 && 1.0h / 3 == 0x1.554p-2);\n"
                            "kernel void k(half a, half4 v) { printf(\"%f\", a * v.x); }\n"));
    assert_clean(build(CLKILN_REQUEST(.file = "a.cl", .source = "T x;", .options = "-DT=half2")));
    assert_clean(build(CLKILN_REQUEST(.file = "a.cl", .precision = CLKILN_PRECISION_HALF,
                                      .source = "#include <clkiln/prelude.h>\n"
                                                "static_assert(sizeof(real) == 2);\n")));
    assert_clean(build_text("#if !__KILN_WITHOUT_HALF || !cl_khr_fp16\n#error\n#endif\n"
                            "float f(float half_width) { return half_sqrt(half_width); }\n"));
}

static void hides_that_it_is_cuda(void **state)
{
    (void)state;
    need_nvrtc();
    assert_clean(
        build_text("#if defined(__cplusplus) || defined(__CUDACC__) || defined(__CUDA_ARCH__)\n"
                   "#error a branch for another language\n"
                   "#endif\n"
                   "float norm3df(float4 blockDim) { return blockDim.x; }\n"
                   "kernel void k(global float *make_float4)\n"
                   "{ printf(\"%f\", *make_float4 = norm3df(1)); }\n"));
}

static void takes_specifiers_in_any_order(void **state)
{
    (void)state;
    need_nvrtc();
    const clkiln_report *report = build_text(
        "#define SIZED(n) kernel __attribute__((reqd_work_group_size(8, 1, 1))) void n##_8(local "
        "int *p) {}\n"
        "SIZED(a) SIZED(b)\n"
        "__attribute__((vec_type_hint(int))) __kernel void c(void) {}\n"
        "void kernel d(local int *p) {}\n"
        "#if 1\nkernel __attribute__((reqd_work_group_size(8, 1, 1)))\n#else\nkernel\n#endif\n"
        "void e(void) {}\n");
    assert_clean(report);
    assert_int_equal(report->kernel_count, 5);
}

static void takes_contraction_off_only_with_strict_math(void **state)
{
    (void)state;
    need_nvrtc();
    const char *text = "#pragma OPENCL FP_CONTRACT OFF\n";
    assert_contains(build_text(text)->log, "needs the math mode strict");
    assert_clean(build(CLKILN_REQUEST(.file = "a.cl", .source = text, .math = CLKILN_MATH_STRICT)));
}

#define IN_KERNEL(statements) "kernel void NAME(global float4 *v, global int *i) { " statements " }"

/* Each is valid OpenCL C. */
static const char *const not_covered[] = {
    "#define MAKE (float4)\n" IN_KERNEL("*v = MAKE(v->x, 2, 3, 4);"),
    "#define CAST(T) (T)\n" IN_KERNEL("*v = CAST(float4)(v->x, 2, 3, 4);"),
    IN_KERNEL("bool b = *i; *v = (float4)(b);"),
    IN_KERNEL("bool b = *i; *v = select(*v, b, *v < 1);"),
    IN_KERNEL("bool b = *i; *v = fma(*v, *v, b);"),
    IN_KERNEL("*i = sizeof((float4)(*v).x);"),
    IN_KERNEL("int a[7]; *i = sizeof(*i ? a : a);"),
    IN_KERNEL("int a[7]; *i = sizeof(*i = 1, a);"),
    "#define SET(a) a = 1\n" IN_KERNEL("SET(v->xy);"),
    IN_KERNEL("*i = sizeof(*i < 1);"),
    "#define PICK(a, b) (*i ? a : b)\n" IN_KERNEL("char c = 1; *i = sizeof(PICK(c, c));"),
    IN_KERNEL("uchar c = 1; *i = clz(*i ? c : c);"),
    IN_KERNEL("local int *p, x; p = &x; *i = *p;"),
    "#define POINTER int *\n" IN_KERNEL("local POINTER p; local int x; p = &x; *i = *p;"),
    "#define ARGUMENTS local int *p\nkernel void NAME(ARGUMENTS) {}",
    "#if 1\nkernel\n#endif\nvoid NAME(local int *p) { *p = 1; }",
    "#define SIZE __attribute__((reqd_work_group_size(8, 1, 1)))\nkernel SIZE void NAME(void) {}",
    "__attribute__((reqd_work_group_size(8, 1, 1)))\n"
    "#if 0\nkernel void other(void) {}\n#else\nkernel void NAME(void) {}\n#endif",
    "typedef float own_vector __attribute__((ext_vector_type(4)));",
    "__attribute__((overloadable)) float NAME(int x) { return x; }",
    "_Pragma(\"OPENCL FP_CONTRACT OFF\")",
    IN_KERNEL("v->x = convert_float_rtz(*i);"),
    IN_KERNEL("*i = ilogb(v->x);"),
    IN_KERNEL("v->x = remquo(v->x, v->y, i);"),
    IN_KERNEL("*i = get_work_dim();"),
    IN_KERNEL("*i = sizeof(\"?\?=\");"),
    IN_KERNEL("printf(\"%v4hlf\", *v);"),
    "kernel void NAME(read_only image2d_t image) {}",
};

static void refuses_what_it_does_not_cover(void **state)
{
    (void)state;
    need_nvrtc();
    assert_clean(build_text(IN_KERNEL("*i = v->x; /* so?\?! */") " // really?\?!"));
    for (size_t i = 0; i < COUNT(not_covered); i++) {
        const clkiln_report *report = build_text(not_covered[i]);
        if (report->error.status != CLKILN_ERROR_COMPILE)
            fail_msg("not refused: %s", not_covered[i]);
        assert_contains(report->log, "a.cl");
    }
}

static void the_refused_texts_are_valid_opencl(void **state)
{
    (void)state;
    const char *text = "";
    for (size_t i = 0; i < COUNT(not_covered); i++)
        text = format("%s#undef NAME\n#define NAME case_%zu\n%s\n", text, i, not_covered[i]);
    test_device device = open_real_device();
    if (platform_is(device, "Clover")) {
        close_device(device);
        skip(); /* it has only OpenCL C 1.1 */
    }
    clkiln *kiln = clkiln_open(NULL, NULL);
    clkiln_report *report;
    cl_program program =
        clkiln_build(kiln, device.context, device.id, CLKILN_REQUEST(.source = text), &report);
    if (!program)
        fail_msg("%s\n%s", report->error.message, report->log);
    clReleaseProgram(program);
    clkiln_report_free(report);
    clkiln_close(kiln);
    close_device(device);
}

static void reports_the_users_line(void **state)
{
    (void)state;
    need_nvrtc();
    const clkiln_report *report = build_text("kernel void k(local int *p,\n"
                                             "              global float2 *v) {\n"
                                             "    *v = (float2)(*p << *p,\n"
                                             "                  2);\n"
                                             "    missing = 1;\n"
                                             "}\n");
    assert_int_equal(report->diagnostic_count, 1);
    assert_int_equal(report->diagnostics[0].line, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        /* First: NVRTC loads the system's libstdc++, and a conda driver needs its own. */
        TEST(the_refused_texts_are_valid_opencl),
        TEST(compiles_the_kernels_under_their_plain_names),
        TEST(folds_constants_as_opencl_does),
        TEST(takes_half_wherever_it_is_named),
        TEST(hides_that_it_is_cuda),
        TEST(takes_specifiers_in_any_order),
        TEST(takes_contraction_off_only_with_strict_math),
        TEST(refuses_what_it_does_not_cover),
        TEST(reports_the_users_line),
    };
    use_real_driver();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    build(NULL);
    return failures;
}
