/* Whose files each rank gets. Every rank has a working directory of its own. */
#include "mpi/ranks.h"

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

static const char source[] = "#include \"params.h\"\n";

/* The last rank has no files, and the two before it have equal ones. */
static int write_own_files(const char *folder)
{
    const int own = rank < 2 ? rank : 2;
    if (rank == rank_count - 1)
        return 0;
    write_file(format("%s/sim.cl", folder), source);
    write_file(format("%s/params.h", folder), format("int of_%d;\n#pragma fake warning w\n", own));
    return own;
}

static void check_gets(built result, int owner)
{
    assert_contains(compiled_text(has_program(result).program), format("int of_%d;", owner));
}

static void a_rank_gets_what_its_working_directory_holds(void **state)
{
    (void)state;
    const int owner = write_own_files(".");
    const built result = build("amd", CLKILN_REQUEST(.file = "sim.cl"));
    check_gets(result, owner);
    const char *first = from_reader(scratch_path("params.h"));
    assert_string_equal(result.report->diagnostics[0].file,
                        owner ? scratch_path("params.h") : first);
    assert_int_equal(total("compile", ""), 3);
    check_gets(build("amd", CLKILN_REQUEST(.file = "sim.cl", .root = ".")), owner);
    check_gets(build("amd", CLKILN_REQUEST(.source = source)), owner);
}

static void a_rank_without_a_root_prefers_its_folder_to_the_root_of_rank_0(void **state)
{
    (void)state;
    const int owner = write_own_files(rank == 0 ? "kernels" : ".");
    clkiln *kiln = open_handle(CLKILN_OPTIONS(.root = rank == 0 ? "kernels" : NULL));
    check_gets(build_on(MPI_COMM_WORLD, kiln, fake_device("amd"), CLKILN_REQUEST(.file = "sim.cl")),
               owner);
}

static void each_rank_may_have_its_own_file_path(void **state)
{
    (void)state;
    const int owner = write_own_files("kernels");
    setenv("CLKILN_FILE_PATH", "kernels", 1);
    check_gets(build("amd", CLKILN_REQUEST(.file = "sim.cl")), owner);
}

static void a_missing_header_is_not_taken_from_rank_0(void **state)
{
    (void)state;
    setenv("FAKE_ICD_CPP", "1", 1);
    write_file("sim.cl", source);
    write_source("params.h", "int of_0;\n");
    const built result = build("amd", CLKILN_REQUEST(.file = "sim.cl"));
    if (rank == 0)
        check_gets(result, 0);
    else
        lacks_program(result, CLKILN_ERROR_COMPILE);
}

/* Rank 0 reads the files, and rank 1 compiles them in a directory that rank 0 knows nothing of. */
static void a_header_in_the_compiling_ranks_directory_is_not_taken(void **state)
{
    (void)state;
    setenv("FAKE_ICD_CPP", "1", 1);
    write_source("kernels/sim.cl", "#include <stray.h>\n");
    write_source("kernels/other.cl", "int other;\n");
    if (rank != 0)
        write_file("stray.h", "int stray;\n");
    clkiln *kiln = open_handle(CLKILN_OPTIONS(.root = from_reader(scratch_path("kernels"))));
    const built result = build_on(MPI_COMM_WORLD, kiln, fake_device("amd"),
                                  CLKILN_REQUEST(.file = rank == 0 ? "other.cl" : "sim.cl"));
    if (rank == 0)
        has_program(result);
    else
        assert_contains(lacks_program(result, CLKILN_ERROR_COMPILE).report->log,
                        "has <stray.h> in its working directory");
}

/* Only a rank's own disk shows that two include directories are one. That ends the search for what
 * macros include, so the files that the rank sends are not all. */
static void a_build_that_is_uncacheable_on_its_rank_stays_so(void **state)
{
    (void)state;
    setenv("FAKE_ICD_CPP", "1", 1);
    write_file("sim.cl", "#include <next.h>\n#define PARAMS \"params.h\"\n#include PARAMS\n");
    write_file("a/next.h", "#include_next <next.h>\n");
    write_file("b/next.h", "\n");
    write_file("params.h", format("int of_%d;\n", rank));
    assert_int_equal(symlink("b", "link"), 0);
    const built result =
        build("amd", CLKILN_REQUEST(.file = "sim.cl", .options = "-I a -I b -I link"));
    check_gets(result, rank);
    assert_contains(result.report->reason, "name it once");
}

/* As with scratch space on each node: one path, and other files behind it. */
static void one_path_may_be_another_folder_on_each_rank(void **state)
{
    (void)state;
    make_directory("local");
    const char *path = from_reader(scratch_path("local"));
    const bool has_own_disk = unshare(CLONE_NEWNS) == 0 &&
                              mount("none", "/", "none", MS_REC | MS_PRIVATE, NULL) == 0 &&
                              mount("none", path, "tmpfs", 0, NULL) == 0;
    if (sum(has_own_disk) != rank_count)
        skip(); /* only a privileged process may mount */
    const int owner = write_own_files(path);
    check_gets(build("amd", CLKILN_REQUEST(.file = "sim.cl", .root = path)), owner);
    assert_int_equal(umount(path), 0);
    sum(0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RANK_TEST(a_rank_gets_what_its_working_directory_holds),
        RANK_TEST(a_rank_without_a_root_prefers_its_folder_to_the_root_of_rank_0),
        RANK_TEST(each_rank_may_have_its_own_file_path),
        RANK_TEST(a_missing_header_is_not_taken_from_rank_0),
        RANK_TEST(a_header_in_the_compiling_ranks_directory_is_not_taken),
        RANK_TEST(a_build_that_is_uncacheable_on_its_rank_stays_so),
        RANK_TEST(one_path_may_be_another_folder_on_each_rank),
    };
    use_fake_driver();
    start_ranks(5);
    return finish_ranks(cmocka_run_group_tests(tests, NULL, NULL));
}
