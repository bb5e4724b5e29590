/* The compiler's own macros and header, held against the bare driver. */
#include "opencl/fixture.h"
#include "source/bare.h"

#include "os/clock.h"

static bool is_pocl(void)
{
    return platform_is(current_device(), "Portable Computing Language");
}

static void assert_as_on_driver(const char *source, const char *options, int value)
{
    assert_int_equal(value_of(BUILD(PLAIN, .source = source, .options = options)), value);
    if (driver_finds_our_files() || !strstr(options, "-I"))
        assert_int_equal(value_to_driver(current_device(), source, options), value);
}

CASE(a_define_switches_the_drivers_header)
{
    if (!is_pocl())
        skip();
    const char *source = KERNEL("sizeof amd_bfm(1U, 1U)");
    assert_int_equal(value_to_driver(current_device(), source, ""), DOES_NOT_BUILD);
    assert_as_on_driver(source, "-Dcl_amd_media_ops2", 4);
    assert_refused(TRY(OPEN(.options = "-Dcl_amd_media_ops2"), .source = source,
                       .options = "-Ucl_amd_media_ops2"),
                   CLKILN_ERROR_COMPILE, "amd_bfm");
    BUILD(PLAIN, .source = source, DEFINES(clkiln_define_raw("cl_amd_media_ops2", "\"a b\"")),
          .preamble = "#ifdef cl_amd_media_ops2\n#error too early\n#endif\n");
}

CASE(the_header_keeps_its_constants)
{
    const char *source = KERNEL("FLT_DIG * 1000 + (int)(M_PI_F * 100)");
    /* On these two, a -D replaces what the header defines. */
    const bool defines_win =
        platform_is(current_device(), "Oclgrind") || platform_is(current_device(), "NVIDIA");
    assert_as_on_driver(source, "-DFLT_DIG=2 -DM_PI_F=3", defines_win ? 2300 : 6314);
    if (defines_win)
        return;
    outcome built = BUILD(PLAIN, .source = source, .options = "-DFLT_DIG='1 + 1' -Werror");
    assert_int_equal(value_of(built), 6314);
    assert_contains(notes_of(built), "FLT_DIG");
}

CASE(other_names_stay_the_programs)
{
    outcome built = BUILD(PLAIN, .source = KERNEL("x + N + step + cl_khr_fp16"),
                          .options = "-Dx=1000 -DN=200 -Dstep=30 -Dcl_khr_fp16 -DNDEBUG");
    assert_int_equal(value_of(built), 1231);
    assert_lacks(built.report->options, "-D");
}

#define SECONDS(text)                                                                              \
    "constant char t[] = " text ";\n"                                                              \
    "#define AT(i) (t[i] * 10 + t[i + 1] - 11 * '0')\n" KERNEL("AT(3) * 60 + AT(6)")

CASE(the_time_is_that_of_the_build)
{
    write_file("clock.h", SECONDS("__TIME__"));
    const clkiln_request *requests[] = {
        CLKILN_REQUEST(.source = "#include \"clock.h\"\n"),
        CLKILN_REQUEST(.source = SECONDS("NOW"), .options = "-DNOW=__TIME__")};
    unset_variable("SOURCE_DATE_EPOCH");
    clkiln *kiln = PLAIN;
    for (size_t i = 0; i < COUNT(requests); i++) {
        clkiln_warm(kiln, current_target(), requests[i], NULL);
        const int before = value_of(try_build(kiln, requests[i]));
        kiln_sleep(1);
        outcome again = try_build(kiln, requests[i]);
        assert_origin(again, CLKILN_ORIGIN_COMPILED);
        assert_contains(again.report->reason, "__TIME__");
        assert_lacks(list_tree(cache_home()), ".clkiln-");
        assert_int_not_equal(value_of(again), before);
    }
}

CASE(only_a_use_of_the_clock_costs_the_entry)
{
    static const struct {
        const char *source;
        bool uses_clock;
    } rows[] = {{"__DATE__", true},
                {"#define STAMP __TIMESTAMP__\n", true},
                {"_\\\n_TI\\\nME__", true},
                {"CAT(__TI, ME__)", true},
                {"#define F(x) __##x##__\nF(DATE)", true},
                {"/* __TIME__ */ // __DATE__\n\"__TIMESTAMP__\"", false},
                {"my__TIME__ __TIME__2 __TIMER__ TIME DATE a##_##b", false}};
    for (size_t i = 0; i < COUNT(rows); i++) {
        const clkiln_request *request = CLKILN_REQUEST(.source = rows[i].source);
        const char *first = key_of(request);
        assert_int_equal(strcmp(first, key_of(request)) != 0, rows[i].uses_clock);
    }
}

CASE(a_timestamp_is_that_of_its_file)
{
    enum { MID_2001 = 993988800 };
    write_file("stamp.h", "constant char t[] = __TIMESTAMP__;\n");
    set_modified("stamp.h", (struct timespec){.tv_sec = MID_2001});
    assert_as_on_driver("#include \"stamp.h\"\n" KERNEL("t[22] * 10 + t[23] - 11 * '0'"), "-I.", 1);
}

#define LEVELS KERNEL("(__INCLUDE_LEVEL__ + 1) * 100 + outer * 10 + inner")

CASE(levels_are_those_of_the_users_files)
{
    write_file("outer.h", "enum { outer = __INCLUDE_LEVEL__ };\n"
                          "#define INNER \"inner.h\"\n#include INNER\n");
    write_file("inner.h", "enum { inner = __INCLUDE_LEVEL__ };\n");
    write_file("other.h", "#error\n");
    assert_as_on_driver("#include \"outer.h\"\n" LEVELS, "-I.", 112);
    assert_as_on_driver("#include H\n" LEVELS, "-I. -DH=<outer.h>", 112);
    const char *either =
        "#if 0\n#define H \"other.h\"\n#endif\n#define H \"outer.h\"\n#include H\n" LEVELS;
    assert_as_on_driver(either, "-I.", 112);
    write_file("k.cl", either);
    assert_int_equal(value_of(BUILD(PLAIN, .file = "k.cl")), 112);
    write_file("sub/self.cl", "#if __INCLUDE_LEVEL__ < 3\n#include __FILE__\n#else\n" KERNEL(
                                  "__INCLUDE_LEVEL__") "#endif\n");
    assert_int_equal(value_of(BUILD(PLAIN, .file = "sub/self.cl")), 3);
}

/* Without the refusal these would compute 1, where the include directory holds 2. */
CASE(an_uncacheable_build_never_takes_the_header_beside_the_main_file)
{
    const char *source = "#define HAS(name) __has_include(name)\n#include <v.h>\n" KERNEL("V");
    write_file("src/k.cl", source);
    write_file("src/v.h", "#define V 1\n");
    write_file("inc/v.h", "#define V 2\n");
    const clkiln_file other = {.name = "other.h", .text = "\n"};
    assert_refused(TRY(PLAIN, .file = "src/k.cl", .source = source, .options = "-Iinc"),
                   CLKILN_ERROR_COMPILE, "<v.h> in src/k.cl");
    assert_refused(
        TRY(PLAIN, .file = "src/k.cl", .options = "-Iinc", .files = &other, .file_count = 1),
        CLKILN_ERROR_COMPILE, "<v.h> in src/k.cl");
    /* Only the probed warp size gives this macro a second name. */
    const char *late =
        "#if 0\n#define CLKILN_WARP_SIZE 0\n#define H <CLKILN_WARP_SIZE>\n#include H\n"
        "#endif\n#include <v.h>\n" KERNEL("V");
    write_file("inc/0", "\n");
    assert_refused(TRY(PLAIN, .file = "src/k.cl", .source = late, .options = "-Iinc"),
                   CLKILN_ERROR_COMPILE, "<v.h> in src/k.cl");
    remove_file("src/v.h");
    BUILD(PLAIN, .file = "src/k.cl", .source = source, .options = "-Iinc");
}

CASE(levels_cost_neither_the_cache_nor_the_search_order)
{
    write_file("src/k.cl",
               "#if 0\n#define H \"absent.h\"\n#endif\n#define H \"o.h\"\n"
               "#include H\n#include \\\n H\n#include \"o.h\"\n#include <s.h>\n" LEVELS);
    write_file("src/o.h", "#pragma once\nenum { outer = __INCLUDE_LEVEL__ };\n");
    write_file("src/s.h", "#error\n");
    write_file("inc/s.h", "enum { inner = __INCLUDE_LEVEL__ + 1 };\n");
    assert_refused(TRY(PLAIN, .file = "src/k.cl", .options = "-Iinc -DHAS=__has_include"),
                   CLKILN_ERROR_COMPILE, "<s.h> in src/k.cl");
    if (ON_WINDOWS) { /* The copies would need quotes in their names. */
        assert_refused(TRY(PLAIN, .file = "src/k.cl", .options = "-Iinc"), CLKILN_ERROR_COMPILE,
                       "<s.h> in src/k.cl");
        return;
    }
    outcome built = BUILD(PLAIN, .file = "src/k.cl", .options = "-Iinc -Dtmp=1");
    assert_lacks(built.report->reason, "unpinned");
    assert_int_equal(value_of(built), 112);
}

CASE(the_base_file_and_the_counter_show_nothing_of_clkiln)
{
    write_file("base.h", "constant char base[] = __BASE_FILE__;\n");
    write_file("main.cl",
               "#include <clkiln/prelude.h>\n#include \"base.h\"\n"
               "kernel void k(global char *out) {\n"
               "    for (uint i = 0; i < sizeof base; i++) out[i] = base[i] + __COUNTER__;\n}\n");
    char name[64];
    run_kernel_into(current_device(), BUILD(PLAIN, .file = "main.cl").program, "k", name,
                    sizeof name);
    assert_string_equal(name, "main.cl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        REAL_TEST(a_define_switches_the_drivers_header),
        REAL_TEST(the_header_keeps_its_constants),
        REAL_TEST(other_names_stay_the_programs),
        REAL_TEST(the_time_is_that_of_the_build),
        REAL_TEST(only_a_use_of_the_clock_costs_the_entry),
        REAL_TEST(a_timestamp_is_that_of_its_file),
        REAL_TEST(levels_are_those_of_the_users_files),
        REAL_TEST(an_uncacheable_build_never_takes_the_header_beside_the_main_file),
        REAL_TEST(levels_cost_neither_the_cache_nor_the_search_order),
        REAL_TEST(the_base_file_and_the_counter_show_nothing_of_clkiln),
    };
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
