/* With the real NVRTC and no GPU: what is covered compiles, and what is not is refused. */
#include "support/opencl.h"

#include "os/text.h"
#include "pipeline/local.h"
#include "pipeline/report.h"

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
    static const char *const files[] = {
        "syntax.cl",  "names.cl", "integers.cl",  "math.cl",         "memory.cl",
        "choices.cl", "half.cl",  "half_math.cl", "half_storage.cl", "longs.cl"};
    for (size_t i = 0; i < COUNT(files); i++) {
        const clkiln_report *report =
            build(CLKILN_REQUEST(.file = files[i], .root = SHIM_TESTS "/kernels"));
        assert_clean(report);
        assert_int_equal(report->kernel_count, 1);
        assert_string_equal(report->kernels[0].symbol, "check");
    }
    const clkiln_report *pieces =
        build(CLKILN_REQUEST(.file = "declarations.cl", .root = SHIM_TESTS "/kernels"));
    assert_clean(pieces);
    assert_int_equal(pieces->kernel_count, 2);
    assert_clean(build(CLKILN_REQUEST(.file = "fast.cl", .root = SHIM_TESTS "/kernels",
                                      .math = CLKILN_MATH_FAST)));
}

/* NVRTC itself works these out, so they hold for it and not only for the host's compiler. */
static void folds_constants_as_opencl_does(void **state)
{
    (void)state;
    need_nvrtc();
    assert_clean(
        build_text("typedef int4 quad;\n"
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
                   "static_assert(INFINITY > FLT_MAX && HUGE_VAL > DBL_MAX && NAN != NAN);\n"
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
    assert_clean(build_text("static_assert(2049.0000000000001h == 2050.0f && 2049.h == 2048.0f);"));
    assert_clean(build(CLKILN_REQUEST(.file = "a.cl", .source = "T x;", .options = "-DT=half2")));
    assert_clean(build(CLKILN_REQUEST(.file = "a.cl", .precision = CLKILN_PRECISION_HALF,
                                      .source = "#include <clkiln/prelude.h>\n"
                                                "static_assert(sizeof(real) == 2);\n")));
    assert_clean(build_text("#define LEAST(a, b) ((a) < (b) ? (a) : (b))\n#if LEAST(1, 2) != 1\n"
                            "#error\n#endif\nfloat f(half h) { return LEAST(h, 1.0f); }\n"));
    assert_clean(build_text("#if !__KILN_WITHOUT_HALF || !cl_khr_fp16\n#error\n#endif\n"
                            "float f(float half_width) { return half_sqrt(half_width); }\n"));
}

static const char *ptx_of(const char *text)
{
    clkiln *kiln = clkiln_open(NULL, NULL);
    const clkiln_target target = clkiln_cuda_arch_target("compute_80");
    kiln_job *job = kiln_job_plan(kiln, &target, CLKILN_REQUEST(.file = "a.cl", .source = text),
                                  KILN_JOB_IN_BATCH, NULL);
    kiln_job_read_files(job);
    kiln_job_advance(job, &(kiln_worker){0}, false);
    const char *ptx = format("%.*s", (int)job->artifact.binary.size, job->artifact.binary.data);
    kiln_job_finish(job);
    assert_clean(&job->report);
    kiln_job_free(job);
    clkiln_close(kiln);
    return ptx;
}

/* Each has a kernel of its own. */
static const struct {
    const char *statement;
    bool loads, stores;
} packed_uses[] = {{"*out = p->h", true, false},
                   {"p->h *= *out", true, true},
                   {"p->h++", true, true},
                   {"--p->hh.y", true, true},
                   {"p->v += *out", true, true},
                   {"*out = p->w.hi", true, false},
                   {"p->v.xz = *out", false, true},
                   {"p->v.hi *= *out", true, true},
                   {"p->w.lo = *out", false, true},
                   {"p->v.lo.hi = *out", false, true},
                   {"p->n <<= *out", true, true},
                   {"p->lo += *out", true, true},
                   {"*out = p->hi[1]", true, false},
                   {"p->xy.odd = *out", false, true},
                   {"*out = p->v[*out]", true, false},
                   {"p->v[*out] = 1", false, true},
                   {"(p->w)[1] <<= *out", true, true},
                   {"p->hh[*out]++", true, true},
                   {"p->v.hi.x = 1", false, true},
                   {"p->v.odd.s1 -= *out", true, true}};

static void assert_uses_bytes(const char *packing, const char *qualifier)
{
    const char *text =
        format("%s { char c; half h; half2 hh; float4 v; int2 w; int n, lo, hi[2]; float2 xy; };\n",
               packing);
    for (size_t i = 0; i < COUNT(packed_uses); i++)
        text = format("%skernel void k%zu(%s global struct tight *p, global int *out) { %s; }\n",
                      text, i, qualifier, packed_uses[i].statement);
    const char *ptx = ptx_of(text);
    for (size_t i = 0; i < COUNT(packed_uses); i++) {
        const char *start = strstr(ptx, format(".entry k%zu(", i));
        const char *code = format("%.*s", (int)(strstr(start, "\n}") - start), start);
        if (kiln_matches_pattern("*ld?(.volatile).global.[ubs]8*", code) != packed_uses[i].loads ||
            kiln_matches_pattern("*st?(.volatile).global.[ubs]8*", code) != packed_uses[i].stores)
            fail_msg("%s:\n%s", packed_uses[i].statement, code);
    }
}

/* At an odd address, any wider access would stop the kernel. */
static void can_reach_packed_members_byte_by_byte(void **state)
{
    (void)state;
    need_nvrtc();
    assert_uses_bytes("struct __attribute__((packed)) tight", "");
    assert_uses_bytes("#pragma pack(1)\nstruct tight", "volatile");
}

/* NVRTC stops at 100 errors, and each vector ?: is found by one. */
static void finds_many_vector_choices_in_one_try(void **state)
{
    (void)state;
    need_nvrtc();
    const char *choices = "", *mistakes = "";
    for (int i = 0; i < 120; i++) {
        choices = format("%sint2 f%d(int2 c) { return c ? c : 1; }\n", choices, i);
        mistakes = format("%sconstant int a%d = unknown%d;\n", mistakes, i, i);
    }
    assert_clean(build_text(choices));
    assert_contains(build_text(format("%s%s", choices, mistakes))->log, "unknown119");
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

static void leaves_a_branch_for_cuda_its_keywords(void **state)
{
    (void)state;
    need_nvrtc();
    assert_clean(
        build_text("#ifdef CLKILN_OPENCL_AS_CUDA\n"
                   "template <class T> T *none(T *) { return static_cast<T *>(nullptr); }\n"
                   "#endif\n"));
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

typedef struct refusal {
    const char *text;
    const char *words; /* of an error in its last line */
} refusal;

/* Each is valid OpenCL C 1.2. */
static const refusal not_covered[] = {
    {"#define MAKE (float4)\n" IN_KERNEL("*v = MAKE(v->x, 2, 3, 4);"), "cast to a vector"},
    {"#define CAST(T) (T)\n" IN_KERNEL("*v = CAST(float4)(v->x, 2, 3, 4);"), "cast to a vector"},
    {IN_KERNEL("bool b = *i; *v = (float4)(b);"), "a vector of one bool"},
    {IN_KERNEL("bool b = *i; *v = select(*v, b, *v < 1);"), "a bool or a comparison"},
    {IN_KERNEL("bool b = *i; *v = fma(*v, *v, b);"), "a bool or a comparison"},
    {IN_KERNEL("*i = sizeof((float4)(*v).x);"), "cast to a vector"},
    {IN_KERNEL("int a[7]; *i = sizeof(*i ? a : a);"), "sizeof of"},
    {IN_KERNEL("int a[7]; *i = sizeof(*i = 1, a);"), "sizeof of"},
    {"#define SET(a) a = 1\n" IN_KERNEL("SET(v->xy);"), "assigning to a swizzle"},
    {IN_KERNEL("*i = sizeof(*i < 1);"), "sizeof of"},
    {"#define PICK(a, b) (*i ? a : b)\n" IN_KERNEL("char c = 1; *i = sizeof(PICK(c, c));"),
     "sizeof of"},
    {"#define ANY(c, a) ((c) ? a : a)\n" IN_KERNEL(
         "char c = 1; *v = ANY(*v < 0, *v); *i = sizeof(ANY(*i, c));"),
     "sizeof of"},
    {"#define BARE(a) a < 0 ? a : 1\n" IN_KERNEL("*v = BARE(*v); *i = BARE(*i);"),
     "both vectors and scalars"},
    {"#define IF(c) (c ? 1 : 2)\n" IN_KERNEL("int4 w = IF(*v < 0); *i = IF(*i = 0);"),
     "condition of this ?:"},
    {IN_KERNEL("uchar c = 1; *i = clz(*i ? c : c);"), "scalar char or short"},
    {IN_KERNEL("local int *p, x; p = &x; *i = *p;"), "local in this place"},
    {"#define POINTER int *\n" IN_KERNEL("local POINTER p; local int x; p = &x; *i = *p;"),
     "local pointer"},
    {"typedef local int *one, *two;", "local in this typedef"},
    {"typedef local int *shared;\n#define MAKE_KERNEL(T) kernel void NAME(T p) "
     "{}\nMAKE_KERNEL(shared)",
     "typedef that holds local"},
    {"#define ARGUMENTS local int *p\nkernel void NAME(ARGUMENTS) {}", "local in this place"},
    {"#if 1\n#define HEAD kernel\n#else\n#define HEAD\n#endif\nHEAD void NAME(local int *p) {}",
     "local argument"},
    {"#define SIZE __attribute__((reqd_work_group_size(8, 1, 1)))\nkernel SIZE void NAME(void) {}",
     "reqd_work_group_size apart"},
    {"typedef float own_vector __attribute__((ext_vector_type(4)));",
     "attribute \"ext_vector_type\""},
    {"__attribute__((overloadable)) float NAME(int x) { return x; }", "attribute \"overloadable\""},
    {"_Pragma(\"OPENCL FP_CONTRACT OFF\")", "this pragma"},
    {IN_KERNEL("v->x = convert_float_rtz(*i);"), "rounding of a conversion"},
    {IN_KERNEL("*i = ilogb(v->x);"), "built-in function"},
    {IN_KERNEL("v->x = remquo(v->x, v->y, i);"), "built-in function"},
    {"struct outer { struct inner { int n; } a; struct inner b; };\n" IN_KERNEL(
         "struct inner c = {1};"),
     "outside the struct"},
    {"struct lamp { enum state { OFF, ON } a; };\n" IN_KERNEL("enum state s = *i;"),
     "outside the struct"},
    {IN_KERNEL("*i = get_work_dim();"), "built-in function"},
    {IN_KERNEL("*i = sizeof(\"?\?/n\");"), "a trigraph"},
    {IN_KERNEL("printf(\"%v4hlf\", *v);"), "printf of a vector"},
    {IN_KERNEL("int a[2] = {[1] = 1};"), "designated initializer"},
    {IN_KERNEL("global void *p = i; i = p;"), "void * without a cast"},
    {"kernel void NAME(read_only image2d_t image) {}", "an image"},
    {"kernel void NAME(sampler_t sampler) {}", "a sampler"},
};

/* No OpenCL driver is asked of these: some are not OpenCL C 1.2, and some fail in an earlier line.
 */
static const refusal others[] = {
    /* Intel's GPU compiler aborts on these two. */
    {IN_KERNEL("bool b = *i; b++; *i = b;"), "++ or -- on a bool"},
    {IN_KERNEL("bool b = *i; *i = --b;"), "++ or -- on a bool"},
    {IN_KERNEL("*i = sub_group_reduce_add(*i);"), "a sub-group function"},
    {IN_KERNEL("*i = work_group_reduce_add(*i);"), "OpenCL C 2.0"},
    {"kernel void k(global atomic_int *count) {}", "OpenCL C 2.0"},
    {IN_KERNEL("int (^one)(void) = ^{ return 1; };"), "OpenCL C 2.0"},
    {"#if 1\nkernel\n#endif\nvoid k(local int *p) { *p = 1; }", NULL},
    {"__attribute__((reqd_work_group_size(8, 1, 1)))\n"
     "#if 0\nkernel void other(void) {}\n#else\nkernel void k(void) {}\n#endif",
     NULL},
    {"kernel void k(\n#if 0\nlocal int *p\n#else\nlocal float *p\n#endif\n) {}", NULL},
    {"#define PASTE(a, b) a##b\n#define JOIN(a, b) PASTE(a, b)\n#define HAS_class 1\n"
     "#define KIND class\n#if JOIN(HAS_, KIND)\n#endif\nkernel void k(global int *class) {}",
     NULL},
    {"typedef local int *shared;\nkernel void k(void) { local shared p; }", "local pointer"},
};

static void assert_refused(const refusal *wanted)
{
    const clkiln_report *report = build_text(wanted->text);
    if (report->error.status != CLKILN_ERROR_COMPILE)
        fail_msg("not refused: %s", wanted->text);
    const clkiln_diagnostic *first = report->diagnostics;
    while (first->severity != CLKILN_SEVERITY_ERROR)
        first++;
    const size_t last_line = count_occurrences(wanted->text, "\n") + 1;
    if (strcmp(first->file, "a.cl") != 0 ||
        (wanted->words &&
         ((size_t)first->line != last_line || !strstr(first->message, wanted->words))))
        fail_msg("%s\ngave:\n%s", wanted->text, report->log);
}

/* Only the quoted line shows what it is, and NVRTC 12.0 quotes none. */
static void refuses_a_prefix_on_a_subscript_beside_packed_structs(void **state)
{
    (void)state;
    need_nvrtc();
    const bool quotes_lines = strstr(build_text("int i = absent;")->log, "int i = absent;");
    assert_refused(
        &(refusal){"struct __attribute__((packed)) tight { int n; };\n" IN_KERNEL("++(*v)[*i];"),
                   quotes_lines ? "a vector's subscript" : "modifiable lvalue"});
}

static void names_what_it_does_not_cover(void **state)
{
    (void)state;
    need_nvrtc();
    assert_clean(build_text(IN_KERNEL("*i = v->x; /* so?\?! */") " // really?\?!"));
    for (size_t i = 0; i < COUNT(not_covered); i++)
        assert_refused(&not_covered[i]);
    for (size_t i = 0; i < COUNT(others); i++)
        assert_refused(&others[i]);
}

static void tells_of_an_image_and_not_of_what_follows(void **state)
{
    (void)state;
    need_nvrtc();
    const clkiln_report *report =
        build_text("kernel void k(read_only image2d_t image, sampler_t s, global float4 *out)\n"
                   "{ *out = read_imagef(image, s, (int2)(0)); }\n");
    assert_int_equal(report->diagnostic_count, 2);
    for (size_t i = 0; i < report->diagnostic_count; i++)
        assert_contains(report->diagnostics[i].message, "an image is not covered");
}

static bool has_kernel(const clkiln_report *report, const char *name)
{
    for (size_t i = 0; i < report->kernel_count; i++)
        if (strcmp(report->kernels[i].name, name) == 0)
            return true;
    return false;
}

static void reports_kernels_with_reserved_names(void **state)
{
    (void)state;
    need_nvrtc();
    static const char *const names[] = {
        "and", "new",  "this", "template", "norm",    "y0",      "threadIdx",
        "min", "main", "free", "memcpy",   "vprintf", "WARP_SZ", "cudaStreamDefault"};
    const char *text = "#define ATOMIC(name) kernel void name##_all(global int *p) "
                       "{ atomic_##name(p, as_int(1.0f)); printf(\"!\"); }\n"
                       "ATOMIC(xor) ATOMIC(and)\n";
    for (size_t i = 0; i < COUNT(names); i++)
        text = format("%skernel void %s(local int *p) { *p = 1; }\n", text, names[i]);
    const clkiln_report *report = build_text(text);
    assert_clean(report);
    for (size_t i = 0; i < COUNT(names); i++)
        assert_true(has_kernel(report, names[i]));
    assert_true(has_kernel(report, "xor_all") && has_kernel(report, "and_all"));
    assert_contains(build_text("int f(int new);\nint g(void) { return new; }")->log,
                    "\"new\" is undefined");
}

static const clkiln_report *build_with(const char *options, const char *text)
{
    return build(CLKILN_REQUEST(.file = "a.cl", .source = text, .options = options));
}

static void takes_the_options_for_warnings(void **state)
{
    (void)state;
    need_nvrtc();
    const char *doubtful = "#define N 1\n#define N 2\n";
    const clkiln_report *report = build_text(doubtful);
    assert_true(report->error.status == CLKILN_OK && report->diagnostic_count > 0);
    report = build_with("-Werror", doubtful);
    assert_int_equal(report->error.status, CLKILN_ERROR_COMPILE);
    assert_int_equal(report->diagnostics[0].severity, CLKILN_SEVERITY_ERROR);
    assert_int_equal(report->diagnostics[0].line, 2);
    assert_clean(build_with("-Werror", IN_KERNEL("*v = *v < 0 ? NAN : INFINITY;")));
    assert_clean(build_with("-w -Werror", doubtful));
    assert_contains(build_with("-w", "constant int a[] = {[1] = 1};")->log,
                    "designated initializer");
}

static void the_refused_texts_are_valid_opencl(void **state)
{
    (void)state;
    const char *text = "";
    for (size_t i = 0; i < COUNT(not_covered); i++)
        text = format("%s#undef NAME\n#define NAME case_%zu\n%s\n", text, i, not_covered[i].text);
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
        TEST(can_reach_packed_members_byte_by_byte),
        TEST(finds_many_vector_choices_in_one_try),
        TEST(hides_that_it_is_cuda),
        TEST(leaves_a_branch_for_cuda_its_keywords),
        TEST(takes_specifiers_in_any_order),
        TEST(takes_contraction_off_only_with_strict_math),
        TEST(names_what_it_does_not_cover),
        TEST(refuses_a_prefix_on_a_subscript_beside_packed_structs),
        TEST(tells_of_an_image_and_not_of_what_follows),
        TEST(reports_kernels_with_reserved_names),
        TEST(takes_the_options_for_warnings),
        TEST(reports_the_users_line),
    };
    use_real_driver();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    build(NULL);
    return failures;
}
