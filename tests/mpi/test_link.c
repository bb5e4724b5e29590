/* Programs of several parts, on four ranks and the fake driver. */
#include "mpi/ranks.h"

#define PROGRAM(...) CLKILN_REQUEST(.file = "main.cl", LINK("a.cl", "b.cl"), __VA_ARGS__)

static void write_parts(void)
{
    write_source("main.cl", "int in_main;\n");
    write_source("a.cl", "int in_a = CLKILN_WARP_SIZE;\n#pragma fake warning mind a\n");
    write_source("b.cl", "#include \"b.h\"\n");
    write_source("b.h", "int in_b;\n");
}

static const clkiln_report *check_gets(built result, const char *of_b)
{
    const char *text = compiled_text(has_program(result).program);
    assert_contains(text, "int in_main;");
    assert_contains(text, "int in_a");
    assert_contains(text, of_b);
    return result.report;
}

static void each_part_compiles_once_for_all_ranks(void **state)
{
    (void)state;
    write_parts();
    for (int run = 0; run < 2; run++) {
        const clkiln_report *report = check_gets(build("amd", PROGRAM()), "in_b");
        assert_int_equal(report->origin, run ? CLKILN_ORIGIN_CACHE : CLKILN_ORIGIN_COMPILED);
        assert_contains(report->log, "a.cl:2");
        assert_int_equal(report->file_count, 4);
        assert_int_equal(report->warp_size, 32);
    }
    write_source("b.h", "int in_edited;\n");
    assert_string_equal(check_gets(build("amd", PROGRAM()), "in_edited")->reason,
                        "b.h changed (1 of 3 parts)");
    assert_int_equal(total("compile", "int in_"), 4);
    assert_int_equal(total("link", ""), 2);
}

static void different_programs_share_their_parts(void **state)
{
    (void)state;
    write_parts();
    const char *source = format("int in_main; int of_%d;\n", rank % 2);
    const built result = build("amd", PROGRAM(.source = source, .name = format("%d", rank)));
    check_gets(result, source);
    assert_int_equal(total("compile", "int in_"), 4);
    assert_int_equal(total("link", ""), 2);
}

static void every_rank_gets_the_errors_of_all_parts(void **state)
{
    (void)state;
    write_parts();
    write_source("a.cl", "#pragma fake error bad a\n");
    write_source("b.h", "\n#pragma fake error bad b\n");
    const char *log = lacks_program(build("amd", PROGRAM()), CLKILN_ERROR_COMPILE).report->log;
    assert_contains(log, "a.cl:1");
    assert_contains(log, "b.h:2");
    write_parts();
    write_source("b.h", "int " FAKE_UNDEFINED "(void);\n");
    assert_contains(lacks_program(build("amd", PROGRAM()), CLKILN_ERROR_COMPILE).report->log,
                    FAKE_UNDEFINED);
}

static void debug_info_is_linked_on_each_rank(void **state)
{
    (void)state;
    write_parts();
    check_gets(build("amd", PROGRAM(.options = "-g")), "in_b");
    assert_int_equal(journal_count("link", ""), 1);
    assert_int_equal(total("load", ""), 0);
}

/* Rank 1 has all the files, rank 2 only those of a later part, and rank 3 all but those. */
static void a_rank_gets_its_own_parts_or_an_error(void **state)
{
    (void)state;
    write_parts();
    if (rank == 1 || rank == 3) {
        write_file("main.cl", "int in_main;\n");
        write_file("a.cl", "int in_a;\n");
    }
    if (rank == 1 || rank == 2) {
        write_file("b.cl", "#include \"b.h\"\n");
        write_file("b.h", "int in_own;\n");
    }
    const built result = build("amd", PROGRAM());
    if (rank < 2)
        check_gets(result, rank ? "in_own" : "in_b");
    else
        assert_contains(lacks_program(result, CLKILN_ERROR_NOT_FOUND).report->error.message,
                        rank == 2 ? "main.cl" : "b.cl");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RANK_TEST(each_part_compiles_once_for_all_ranks),
        RANK_TEST(different_programs_share_their_parts),
        RANK_TEST(every_rank_gets_the_errors_of_all_parts),
        RANK_TEST(debug_info_is_linked_on_each_rank),
        RANK_TEST(a_rank_gets_its_own_parts_or_an_error),
    };
    use_fake_driver();
    start_ranks(4);
    return finish_ranks(cmocka_run_group_tests(tests, NULL, NULL));
}
