/* Real NVRTC and nvJitLink, with no GPU. */
#include "cuda/cuda_support.h"
#include "support/resources.h"

#include "compiler/nvrtc/jitlink.h"

#include <unistd.h>

#define CALLER "float helper(float);\n__global__ void k(float *p) { *p = helper(*p); }\n"
#define HELPER "float helper(float x) { return x * 3; }\n"
#define LAUNCHER "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\n"
#define SIZED "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void sized()"
#define LINKED(...) CLKILN_REQUEST(.file = "a.cu", .link = other_part, .link_count = 1, __VA_ARGS__)

static const char *const other_part[] = {"b é.cu"};

/* Relocatable cubins, link-time optimization, and PTX. */
static const struct {
    const char *arch;
    const char *options;
} ways[] = {{"sm_90", ""}, {"sm_90", "-dlto"}, {"compute_90", ""}};

static void write_parts(const char *first, const char *second)
{
    write_file("a.cu", first);
    write_file(other_part[0], second);
}

static const clkiln_report *link_in_way(size_t way)
{
    return warm_for(ways[way].arch, LINKED(.options = ways[way].options));
}

static const char *names_text(const clkiln_kernel *names, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = format("%s%s=%s ", text, names[i].name, names[i].symbol);
    return text;
}

static void assert_refused(const clkiln_report *report, const char *message)
{
    assert_contains(report->error.message, message);
    assert_int_equal(report->error.status, CLKILN_ERROR_COMPILE);
}

CASE(only_an_edited_part_is_compiled_again)
{
    write_parts(CALLER, "#include \"b.h\"\n" HELPER "__global__ void other() {}\n");
    for (size_t way = 0; way < COUNT(ways); way++) {
        write_file("b.h", "\n");
        assert_string_equal(succeeded(link_in_way(way))->log, "");
        const clkiln_report *hit = succeeded(link_in_way(way));
        assert_int_equal(hit->origin, CLKILN_ORIGIN_CACHE);
        assert_string_equal(names_text(hit->kernels, hit->kernel_count),
                            "k=_Z1kPf other=_Z5otherv ");
        write_file("b.h", "__global__ void added() {}\n");
        const clkiln_report *edited = succeeded(link_in_way(way));
        assert_string_equal(edited->reason, "b.h changed (1 of 2 parts)");
        assert_int_equal(edited->kernel_count, 3);
    }
    assert_no_temporary_files();
}

CASE(faulty_symbols_are_named_as_the_source_spells_them)
{
    for (size_t way = 0; way < COUNT(ways); way++) {
        write_parts(CALLER, "float helper(double x) { return x; }\n");
        assert_refused(link_in_way(way), "undefined symbol helper(float), used in ");
        write_parts("namespace n { extern __device__ int v; }\n"
                    "__global__ void k(int *p) { *p = n::v; }\n",
                    "\n");
        assert_refused(link_in_way(way), "undefined symbol n::v, used in ");
        const char *member = "struct S { int f() const; };\nint S::f() const { return 1; }\n";
        write_parts(member, member);
        const clkiln_report *twice = link_in_way(way);
        assert_refused(twice, "symbol S::f() const is defined in both ");
        assert_contains(twice->error.message, " and b é.cu");
    }
}

/* nvJitLink would print these and report success, merge two kernels, or end the process. */
CASE(parts_that_disagree_never_reach_the_linker)
{
    const char *reader = "extern __device__ int v[2];\n__global__ void k(int *p) { *p = v[1]; }\n";
    const char *const cases[][3] = {
        {CALLER, "double helper(float x) { return x; }", "helper(float) has different types in"},
        {reader, "__device__ int v[3];", "v has different types in b é.cu and a.cu"},
        {reader, "__constant__ int v[2];", "v has different types"},
        {reader, "extern \"C\" int v() { return 1; }", "v has different types"},
        {"static __global__ void s() {}", "static __global__ void s() {}", "even a static kernel"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        write_parts(cases[i][0], cases[i][1]);
        assert_refused(link_in_way(0), cases[i][2]);
    }
}

CASE(what_cpp_lets_parts_share_links)
{
    write_file("both.h", "template <class T> __global__ void fill(T *p) { *p = 1; }\n"
                         "template __global__ void fill(int *);\n"
                         "inline __noinline__ int twice(int x) { return 2 * x; }\n"
                         "static __device__ int own;\nextern __device__ int open[];\n");
    write_parts("#include \"both.h\"\nint lost();\nint dead() { return lost(); }\n"
                "__global__ void a() { printf(\"%d\", twice(own++) + open[1]); }\n",
                "#include \"both.h\"\n__device__ int open[4];\n"
                "__global__ void b() { assert(twice(own++)); free(malloc(own)); }\n");
    for (size_t way = 0; way < COUNT(ways); way++)
        assert_int_equal(succeeded(link_in_way(way))->kernel_count, 3);
    const char *const instances[] = {"&own"};
    for (size_t way = 0; way < 2; way++)
        assert_contains(warm_for("sm_90", LINKED(.options = ways[way].options,
                                                 .instances = instances, .instance_count = 1))
                            ->error.message,
                        "\"&own\" cannot be told from a static one");
}

CASE(relocatable_code_is_linked_or_fails)
{
    const char *const spellings[] = {"-rdc=true",
                                     "-rdc true",
                                     "--relocatable-device-code=true",
                                     "-dc",
                                     "--device-c",
                                     "-ewp",
                                     "--extensible-whole-program",
                                     "-dlto",
                                     "--dlink-time-opt",
                                     "-Xptxas -c",
                                     "--ptxas-options=--compile-only",
                                     "-Xptxas=-ewp",
                                     "-arch=compute_90 -dc",
                                     "-arch=compute_90",
                                     "-rdc=true -rdc=false"};
    for (size_t i = 0; i < COUNT(spellings); i++) {
        assert_refused(warm_for("sm_90", CLKILN_REQUEST(.source = CALLER, .options = spellings[i])),
                       "helper");
        const clkiln_request *whole =
            CLKILN_REQUEST(.source = CALLER HELPER, .options = spellings[i],
                           .flags = CLKILN_RESOURCES);
        const int64_t registers =
            figures_of(succeeded(warm_for("sm_90", whole)), "k")[CLKILN_REGISTERS];
        assert_int_equal(registers > 0, !strstr(spellings[i], "compute_"));
    }
}

CASE(a_kernel_may_launch_a_kernel)
{
    for (size_t way = 0; way < 2; way++) {
        const clkiln_report *report = succeeded(warm_for(
            "sm_90", CLKILN_REQUEST(.source = LAUNCHER, .options = way ? "-dlto" : "-rdc=true")));
        assert_string_equal(names_text(report->kernels, report->kernel_count),
                            "child=_Z5childv parent=_Z6parentv ");
    }
    const clkiln_report *ptx =
        warm_for("compute_90", CLKILN_REQUEST(.source = LAUNCHER, .options = "-dc"));
    assert_int_equal(ptx->error.status, CLKILN_ERROR_UNSUPPORTED);
    assert_contains(ptx->error.message, "device runtime");
}

CASE(a_kernels_figures_count_what_it_calls_in_other_parts)
{
    write_parts(CALLER "int fib(int);\n__global__ void deep(int *p) { *p = fib(*p); }\n"
                       "__global__ void __launch_bounds__(96) alone() {}\n",
                "int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
                "float helper(float x) { __shared__ float s[50]; volatile float a[100];\n"
                "  a[threadIdx.x] = s[threadIdx.y] = x; return a[blockIdx.x] + s[blockIdx.y]; }\n");
    const char *const archs[] = {"sm_80", "sm_90", "sm_90 -dlto"};
    for (size_t i = 0; i < COUNT(archs); i++) {
        const char *options = format("-arch=%s", archs[i]);
        const clkiln_report *report =
            succeeded(warm_for("sm_90", LINKED(.options = options, .flags = CLKILN_RESOURCES)));
        assert_int_equal(figures_of(report, "k")[CLKILN_LOCAL_BYTES], 200);
        assert_in_range(figures_of(report, "k")[CLKILN_PRIVATE_BYTES], 400, 500);
        assert_int_equal(figures_of(report, "deep")[CLKILN_PRIVATE_BYTES], CLKILN_NOT_TOLD);
        assert_contains(figures_text(figures_of(report, "alone")),
                        "spill_bytes=0 private_bytes=0 local_bytes=0 subgroup_size=32 "
                        "max_group_size=96");
        assert_lacks(report->log, "registers");
    }
    const clkiln_limit limit = {CLKILN_LOCAL_BYTES, 199};
    assert_int_equal(warm_for("sm_90", LINKED(.limits = &limit, .limit_count = 1))->error.status,
                     CLKILN_ERROR_RESOURCES);
}

CASE(variables_are_instances_but_not_kernels)
{
    const char *const instances[] = {"&n::table", "fill<int>", "&zero<float>", "&elsewhere"};
    write_parts("namespace n { __constant__ int table[4]; }\nextern __device__ int elsewhere;\n"
                "template <class T> __device__ T zero;\n"
                "template <class T> __global__ void fill(T *p) { *p = elsewhere; }\n",
                "__device__ int elsewhere;\n");
    const clkiln_request *requests[] = {
        LINKED(.instances = instances, .instance_count = 4),
        LINKED(.instances = instances, .instance_count = 4, .options = "-dlto"),
        CLKILN_REQUEST(.file = "a.cu", .instances = instances, .instance_count = 4,
                       .flags = CLKILN_ISOLATE)};
    for (size_t i = 0; i < 2 * COUNT(requests); i++) {
        const clkiln_report *report = succeeded(warm_for("sm_90", requests[i / 2]));
        assert_int_equal(report->origin, i % 2 ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        assert_string_equal(names_text(report->kernels, report->kernel_count),
                            "fill<int>=_Z4fillIiEvPT_ ");
        assert_string_equal(names_text(report->variables, report->variable_count),
                            "&n::table=_ZN1n5tableE &zero<float>=_Z4zeroIfE &elsewhere=elsewhere ");
    }
}

CASE(opencl_parts_link_in_workers)
{
    const char *const parts[] = {"b.cl"};
    const clkiln_request *request =
        CLKILN_REQUEST(.file = "a.cl", .link = parts, .link_count = 1, .flags = CLKILN_ISOLATE);
    write_file("a.cl", "float4 scale(global float4 *);\n" SIZED
                       ";\nkernel void k(global float4 *p) { *p = scale(p); }\n");
    write_file("b.cl", "\n");
    assert_refused(warm_for("sm_90", request), "undefined symbol scale, used in a.cl");
    write_file("b.cl", "float4 scale(global float4 *p) { return sin(p[get_global_id(0)]); }\n" SIZED
                       " {}\n");
    assert_string_equal(succeeded(warm_for("sm_90", request))->kernels[0].symbol, "k");
}

/* The PTX that a request links to. */
static const char *dump_ptx(const clkiln_request *request)
{
    remove_tree("dump");
    make_directory("dump");
    setenv("CLKILN_DUMP_INTERM_FILES", "1", 1);
    setenv("CLKILN_DUMP_DIR", scratch_path("dump"), 1);
    succeeded(warm_for("compute_90", request));
    return RUN("sh", "-c", "cat dump/*.ptx").out;
}

CASE(link_time_optimization_keeps_the_math_mode)
{
    write_parts("#include <clkiln/prelude.h>\nfloat helper(float);\n"
                "__global__ void k(float *p) { *p = helper(*p) + p[1]; }\n",
                "#include <clkiln/prelude.h>\nfloat helper(float x) { return 1 / x * x; }\n");
    assert_lacks(dump_ptx(LINKED(.math = CLKILN_MATH_STRICT)), "fma.");
    assert_contains(dump_ptx(LINKED(.math = CLKILN_MATH_DEFAULT)), "fma.rn.f32");
    assert_contains(dump_ptx(LINKED(.math = CLKILN_MATH_FAST)), ".approx.ftz.f32");
    assert_contains(dump_ptx(LINKED(.options = "-cl-denorms-are-zero")), "fma.rn.ftz.f32");
    assert_contains(dump_ptx(LINKED(.options = "--prec-div=false")), "rcp.approx.f32");
}

CASE(each_opencl_part_calls_its_own_inline_function)
{
    const char *const parts[] = {"b.cl"};
    write_file("a.cl", "inline int own(void) { return 1234; }\nint other(void);\n"
                       "kernel void k(global int *p) { p[0] = own(); p[9] = other(); }\n");
    write_file("b.cl",
               "inline int own(void) { return 5678; }\nint other(void) { return own(); }\n");
    const char *ptx = dump_ptx(CLKILN_REQUEST(.file = "a.cl", .link = parts, .link_count = 1));
    assert_contains(ptx, " 1234;");
    assert_contains(ptx, " 5678;");
}

/* Makes `home` a toolkit with nothing but NVRTC, and sets CUDA_HOME to it. Returns what it lacks.
 */
static kiln_linker_files copy_nvrtc_alone(const char *home, kiln_arena *arena)
{
    kiln_toolkit toolkit = {0};
    const char *library = kiln_nvrtc_find(arena, getenv("CUDA_HOME"), NULL);
    assert_true(library && kiln_toolkit_describe(&toolkit, arena, library, NULL));
    const kiln_linker_files files = kiln_linker_find(&toolkit, arena);
    const char *folder = format("%s/lib", home);
    make_directory(folder);
    /* NVRTC is known by its real path, so a link to it would not do. */
    assert_int_equal(RUN("cp", library, format("%s/libnvrtc.so.%d", folder, files.release)).status,
                     0);
    for (size_t i = 0; i < toolkit.builtins.count; i++) {
        const char *builtins = toolkit.builtins.items[i];
        assert_int_equal(symlink(builtins, format("%s%s", folder, strrchr(builtins, '/'))), 0);
    }
    setenv("CUDA_HOME", scratch_path(home), 1);
    return files;
}

CASE(a_missing_library_is_named_and_a_new_one_is_seen)
{
    kiln_arena arena = {0};
    const kiln_linker_files files = copy_nvrtc_alone("wheel", &arena);
    write_parts(CALLER, HELPER);
    assert_contains(link_in_way(0)->error.message, "the wheel nvidia-nvjitlink");

    assert_int_equal(symlink(files.library, format("wheel/lib/libnvJitLink.so.%d", files.release)),
                     0);
    const char *key = succeeded(link_in_way(0))->key;
    const clkiln_request *launcher = CLKILN_REQUEST(.source = LAUNCHER, .options = "-dc");
    assert_contains(warm_for("sm_90", launcher)->error.message, "libcudadevrt.a is not beside");
    assert_int_equal(symlink(files.device_runtime, "wheel/lib/libcudadevrt.a"), 0);
    succeeded(warm_for("sm_90", launcher));
    assert_string_not_equal(succeeded(link_in_way(0))->key, key);
    kiln_arena_free(&arena);
}

static void a_reason_does_not_blame_the_language(void **state)
{
    (void)state;
    const char *part = "b.cu";
    write_file("a.cu", "__global__ void k() {}\n");
    write_file(part, "");
    succeeded(warm_for("sm_80", CLKILN_REQUEST(.file = "a.cu", .options = "-dc")));
    const clkiln_request *linked = CLKILN_REQUEST(.file = "a.cu", .link = &part, .link_count = 1);
    const char *reason = succeeded(warm_for("sm_80", linked))->reason;
    assert_contains(reason, "the link with other parts is new");
    assert_null(strstr(reason, "language"));
    succeeded(warm_for("sm_80", CLKILN_REQUEST(.file = "a.cu")));
    reason = succeeded(warm_for("compute_80", CLKILN_REQUEST(.file = "a.cu")))->reason;
    assert_contains(reason, "the GPU architecture changed");
    assert_null(strstr(reason, "language"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CUDA_TEST(a_reason_does_not_blame_the_language),
        CUDA_TEST(only_an_edited_part_is_compiled_again),
        CUDA_TEST(faulty_symbols_are_named_as_the_source_spells_them),
        CUDA_TEST(parts_that_disagree_never_reach_the_linker),
        CUDA_TEST(what_cpp_lets_parts_share_links),
        CUDA_TEST(relocatable_code_is_linked_or_fails),
        CUDA_TEST(a_kernel_may_launch_a_kernel),
        CUDA_TEST(a_kernels_figures_count_what_it_calls_in_other_parts),
        CUDA_TEST(variables_are_instances_but_not_kernels),
        CUDA_TEST(opencl_parts_link_in_workers),
        CUDA_TEST(link_time_optimization_keeps_the_math_mode),
        CUDA_TEST(each_opencl_part_calls_its_own_inline_function),
        CUDA_TEST(a_missing_library_is_named_and_a_new_one_is_seen),
    };
    return has_nvrtc() ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
