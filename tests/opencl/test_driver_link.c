/* Programs of several parts on a real driver. */
#include "opencl/fixture.h"
#include "support/resources.h"

#define PARTS .file = "main.cl", LINK("lib/twice.cl", "table.cl")

enum { ITEMS = 8 };

static void write_parts(void)
{
    write_file("shared.h",
               "#pragma once\n#include <clkiln/prelude.h>\n"
               "#if __has_include(\"absent.h\")\n#error found\n#endif\n"
               "int entry(int);\nint twice(int);\nfloat curve(float);\n"
               "CLKILN_INLINE int next(int x) { return x + 1 + clkiln_group_id(0); }\n");
    write_file("main.cl",
               "#include \"shared.h\"\n"
               "kernel void k(global int *out) { *out = twice(next(entry(*out + 2))); }\n"
               "kernel void reals(global float *out)\n"
               "{ for (int i = 0; i < 8; i++) out[i] = curve(out[i] + i); }\n");
    write_file("lib/factor.h", "#define FACTOR 2\n");
    write_file("lib/twice.cl",
               "#include \"../shared.h\"\n#include \"factor.h\"\n"
               "int twice(int x) { return FACTOR * next(x) + get_global_id(0); }\n");
    write_file("table.cl", "#include \"shared.h\"\nconstant int table[4] = {1, 2, 19, 4};\n"
                           "int entry(int i) { return table[i]; }\n"
                           "float curve(float x) { return sin(x) * x + sqrt(x); }\n"
                           "kernel void other(global int *out) { *out = CLKILN_WARP_SIZE; }\n");
}

static void check_alike(outcome linked, outcome whole)
{
    float values[2][ITEMS];
    run_kernel_into(current_device(), linked.program, "reals", values[0], sizeof values[0]);
    run_kernel_into(current_device(), whole.program, "reals", values[1], sizeof values[1]);
    assert_memory_equal(values[0], values[1], sizeof values[0]);
    assert_true(values[0][1] > 1);
    assert_int_equal(value_of(linked), 42);
    assert_int_equal(value_of(whole), 42);
    assert_int_equal(run_kernel(current_device(), linked.program, "other"),
                     whole.report->warp_size);
}

/* A driver that computes nothing still builds, so these cases go on without the value. */
static void check_value(outcome built, int expected)
{
    if (!get_variable("CLKILN_TEST_NO_RESULTS"))
        assert_int_equal(value_of(built), expected);
}

CASE(a_linked_program_computes_what_one_file_does)
{
    write_parts();
    const outcome cold = BUILD(PLAIN, PARTS, .math = CLKILN_MATH_STRICT);
    const outcome hit = BUILD(PLAIN, PARTS, .math = CLKILN_MATH_STRICT);
    assert_origin(hit, CLKILN_ORIGIN_CACHE);
    assert_int_equal(cold.report->kernel_count, 3);
    assert_int_equal(hit.report->kernel_count, 3);
    /* What clkiln adds to each part draws no warning. */
    for (size_t i = 0; i < cold.report->diagnostic_count; i++)
        assert_int_equal(cold.report->diagnostics[i].line, 0);
    const outcome whole =
        BUILD(PLAIN, .math = CLKILN_MATH_STRICT,
              .source = "#include \"main.cl\"\n#include \"lib/twice.cl\"\n#include \"table.cl\"\n");
    if (get_variable("CLKILN_TEST_NO_RESULTS"))
        return;
    check_alike(cold, whole);
    check_alike(hit, whole);
}

CASE(an_edit_to_a_part_or_its_header_compiles_that_part)
{
    write_parts();
    clkiln *kiln = OPEN(.jobs = CLKILN_NO_WORKERS);
    check_value(BUILD(kiln, PARTS), 42);
    write_file("lib/factor.h", "#define FACTOR 3\n");
    outcome built = BUILD(kiln, PARTS);
    assert_string_equal(built.report->reason, "lib/factor.h changed (1 of 3 parts)");
    check_value(built, 63);
    write_file("lib/twice.cl", "int twice(int x) { return -x; }\n");
    built = BUILD(kiln, PARTS);
    assert_contains(built.report->reason, "(1 of 3 parts)");
    check_value(built, -20);
}

CASE(each_parts_errors_are_at_its_own_file_and_line)
{
    write_file("a.cl", "\nint a(void) { return nothing; }\n");
    write_file("b.cl", "#include \"b.h\"\n");
    write_file("b.h", "\n\nint b(void) { return nowhere; }\n");
    const outcome built = TRY(PLAIN, .source = ANY_KERNEL, LINK("a.cl", "b.cl"));
    assert_refused(built, CLKILN_ERROR_COMPILE, format("first at %s:2", scratch_path("a.cl")));
    assert_contains(places_of(built), "a.cl:2: error\n");
    assert_contains(places_of(built), "b.h:3: error\n");
}

CASE(a_parts_warning_outlasts_its_compile)
{
    write_file("a.cl", "\n#warning careful\nint a(void) { return 1; }\n");
    clkiln *kiln = OPEN(.jobs = CLKILN_NO_WORKERS);
    const char *const sources[] = {KERNEL("1"), KERNEL("1"), KERNEL("2")};
    for (size_t i = 0; i < COUNT(sources); i++) {
        const outcome built = BUILD(kiln, .source = sources[i], LINK("a.cl"));
        assert_origin(built, i == 1 ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        assert_string_equal(places_of(built), "a.cl:2: warning\n");
    }
}

static void check_fault(const char *main, const char *part, const char *message)
{
    write_file("main.cl", main);
    write_file("part.cl", part);
    const outcome built = TRY(OPEN(.jobs = CLKILN_NO_WORKERS), .file = "main.cl", LINK("part.cl"));
    assert_refused(built, CLKILN_ERROR_COMPILE, message);
    assert_contains(built.report->error.message, message);
}

CASE(an_undefined_symbol_is_named)
{
    check_fault(KERNEL("1"),
                "int absent(int);\nkernel void j(global int *x) { *x = absent(*x); }\n",
                "undefined symbol absent, used in part.cl");
    check_fault("int hidden(void);\n" KERNEL("hidden()"), "static int hidden(void) { return 1; }\n",
                "undefined symbol hidden, used in main.cl");
    /* Only the driver can tell this from a built-in function, and Oclgrind tells only stderr. */
    write_file("main.cl",
               "__attribute__((overloadable)) int mangled(int);\n" KERNEL("mangled(*out)"));
    assert_refused(TRY(OPEN(.jobs = CLKILN_NO_WORKERS), .file = "main.cl", LINK("part.cl")),
                   CLKILN_ERROR_COMPILE,
                   platform_is(current_device(), "Oclgrind") ? "undefined function" : "mangled");
}

CASE(a_variable_may_be_another_parts)
{
    static const char main[] = "extern constant int table[2];\n" KERNEL("table[*out + 1]");
    write_file("part.cl", "constant int table[2] = {3, 4};\n");
    const outcome built = TRY(PLAIN, .source = main, LINK("part.cl"));
    if (platform_is(current_device(), "Oclgrind")) {
        assert_refused(built, CLKILN_ERROR_CRASH, "initializer");
        return;
    }
    check_value(check_built(built, __FILE__, __LINE__), 4);
    check_fault(main, "\n", "undefined symbol table, used in main.cl");
}

CASE(a_symbol_with_two_definitions_is_named)
{
    static const char function[] = "int both(int x) { return x; }\n";
    static const char variable[] = "constant int both[2] = {1, 2};\n";
    static const char message[] = "symbol both is defined in both main.cl and part.cl";
    check_fault(format("%s%s", function, KERNEL("both(1)")), function, message);
    check_fault(format("%s%s", variable, KERNEL("both[*out]")), variable, message);
    check_fault(ANY_KERNEL, ANY_KERNEL, "k is defined in both main.cl and part.cl");
    /* This links from source. */
    set_variable("CLKILN_DEBUG", "1");
    check_fault(format("%s%s", function, KERNEL("both(1)")), function, message);
    discard_staged_files();
}

CASE(a_call_of_another_type_than_the_definition_is_refused)
{
    static const char main[] = "int f(int, float2);\n" KERNEL("f(*out, 1)");
    const char *const definitions[] = {"int f(int a)", "int f(float a, float2 b)",
                                       "long f(int a, float2 b)", "int f(int a, float4 b)"};
    const bool is_checked = !platform_is(current_device(), "NVIDIA");
    for (size_t i = 0; is_checked && i < COUNT(definitions); i++)
        check_fault(main, format("%s { return a; }\n", definitions[i]),
                    "function f has another type in main.cl than in part.cl");
    write_file("part.cl", "struct s { int a; };\nint f(global struct s *p) { return p->a + 7; }\n");
    check_value(BUILD(OPEN(.jobs = CLKILN_NO_WORKERS), LINK("part.cl"),
                      .source = "struct s;\nint f(global struct s *);\n" KERNEL(
                          "f((global struct s *)out)")),
                7);
}

CASE(a_name_may_be_private_to_each_part)
{
    write_file("inline.h", "static inline int same(int x) { return x; }\n");
    write_file("a.cl", "#include \"inline.h\"\n"
                       "static constant int own[] = {1, 2};\n"
                       "static __attribute__((noinline)) int pick(int i) { return own[i]; }\n"
                       "int a(int i) { return pick(same(i)); }\n");
    check_value(
        BUILD(OPEN(.jobs = CLKILN_NO_WORKERS), LINK("a.cl"),
              .source =
                  "#include \"inline.h\"\nint a(int);\n"
                  "static constant int own[] = {30, 40};\n"
                  "static __attribute__((noinline)) int pick(int i) { return own[i]; }\n" KERNEL(
                      "pick(same(*out)) + a(*out)")),
        31);
}

/* A driver prints to the standard output that its process started with. */
static int run_printing_parts(const char *flags)
{
    use_real_driver();
    use_device(open_real_device());
    clkiln *kiln = OPEN(.jobs = CLKILN_NO_WORKERS);
    check_value(BUILD(kiln, LINK("a.cl"), .flags = (unsigned)strtoul(flags, NULL, 10),
                      .source = "int a(int);\n" KERNEL("a(2); printf(\"k %d\\n\", *out)")),
                3);
    clFinish(current_device().queue);
    release_all();
    exit(EXIT_SUCCESS);
}

CASE(each_part_may_print)
{
    write_file("a.cl", "int a(int i) { printf(\"a %d\\n\", i); return i + 1; }\n");
    /* The second run hits, the third makes kernels to measure, and the last links from source. */
    const unsigned flags[] = {0, 0, CLKILN_NO_CACHE | CLKILN_RESOURCES, 0};
    for (size_t run = 0; run < COUNT(flags); run++) {
        if (run + 1 == COUNT(flags))
            set_variable("CLKILN_DEBUG", "1");
        const test_process child = RUN_ROLE(run_printing_parts, format("%u", flags[run]));
        assert_string_equal(child.out, get_variable("CLKILN_TEST_NO_RESULTS") ? "" : "a 2\nk 3\n");
        assert_int_equal(child.status, EXIT_SUCCESS);
    }
    discard_staged_files();
}

/* The option only allows it. PoCL does it on x86 alone, and names the CPU in its version. */
static bool is_known_to_flush_denormals(test_device device)
{
    char version[256] = "";
    clGetDeviceInfo(device.id, CL_DEVICE_VERSION, sizeof version, version, NULL);
    return platform_is(device, "NVIDIA") ||
           (platform_is(device, "Portable") && strstr(version, "x86_64"));
}

/* The operand comes from memory, so that the device does the arithmetic. */
CASE(math_options_keep_their_effect)
{
    static const char part[] = "int halve(int bits) { return as_int(as_float(bits) * 0.5f); }\n";
    static const char main[] = "int halve(int);\n" KERNEL("halve(*out + 0x00800000)");
    write_file("part.cl", part);
    clkiln *kiln = OPEN(.jobs = CLKILN_NO_WORKERS);
    const char *const options[] = {"", "-cl-denorms-are-zero"};
    for (size_t i = 0; i < COUNT(options); i++) {
        const outcome whole =
            BUILD(kiln, .source = format("%s%s", part, main), .options = options[i]);
        const int expected = get_variable("CLKILN_TEST_NO_RESULTS") ? 0 : value_of(whole);
        if (is_known_to_flush_denormals(current_device()))
            assert_int_equal(expected, i ? 0 : 0x00400000);
        for (int run = 0; run < 2; run++)
            check_value(BUILD(kiln, .source = main, LINK("part.cl"), .options = options[i]),
                        expected);
    }
}

CASE(a_warmed_program_has_its_figures_and_limits)
{
    write_parts();
    clkiln_report *report = NULL;
    clkiln_warm(PLAIN, current_target(), CLKILN_REQUEST(PARTS, .flags = CLKILN_RESOURCES), &report);
    assert_string_equal(keep_report(report)->error.message, "");
    const outcome hit = BUILD(PLAIN, PARTS, .flags = CLKILN_RESOURCES | CLKILN_WARM);
    assert_origin(hit, CLKILN_ORIGIN_CACHE);
    assert_true(figures_of(hit.report, "other")[CLKILN_MAX_GROUP_SIZE] > 0);
    if (platform_is(current_device(), "NVIDIA"))
        assert_true(figures_of(hit.report, "reals")[CLKILN_REGISTERS] > 0);
    check_value(hit, 42);
}

CASE(a_debug_build_links_from_source)
{
    write_parts();
    set_variable("CLKILN_DEBUG", "1");
    const outcome built = BUILD(OPEN(.jobs = CLKILN_NO_WORKERS), PARTS);
    assert_contains(built.report->reason, "debug info");
    check_value(built, 42);
    discard_staged_files();
}

int main(void)
{
    OFFER_ROLES(ROLE(run_printing_parts));
    const struct CMUnitTest tests[] = {
        REAL_TEST(a_linked_program_computes_what_one_file_does),
        REAL_TEST(an_edit_to_a_part_or_its_header_compiles_that_part),
        REAL_TEST(each_parts_errors_are_at_its_own_file_and_line),
        REAL_TEST(a_parts_warning_outlasts_its_compile),
        REAL_TEST(an_undefined_symbol_is_named),
        REAL_TEST(a_variable_may_be_another_parts),
        REAL_TEST(a_symbol_with_two_definitions_is_named),
        REAL_TEST(a_call_of_another_type_than_the_definition_is_refused),
        REAL_TEST(a_name_may_be_private_to_each_part),
        REAL_TEST(each_part_may_print),
        REAL_TEST(math_options_keep_their_effect),
        REAL_TEST(a_warmed_program_has_its_figures_and_limits),
        REAL_TEST(a_debug_build_links_from_source),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
