/* Finding the kernel root. */
#include "opencl/fixture.h"

#include <dlfcn.h>
#include <libgen.h>
#include <unistd.h>

static void write_kernel(const char *directory, const char *expression)
{
    write_file(format("%s/k.cl", directory), format(KERNEL("%s"), expression));
}

static const char *own_path(void)
{
    return keep(realpath("/proc/self/exe", NULL));
}

static const char *directory_of(const char *path)
{
    return dirname(keep(strdup(path)));
}

static const char *library_with(const char *symbol)
{
    Dl_info info;
    assert_true(dladdr(dlsym(RTLD_DEFAULT, symbol), &info));
    return info.dli_fname;
}

static void copy_file(const char *from, const char *to)
{
    make_directory(directory_of(to));
    assert_int_equal(RUN("cp", from, to).status, 0);
}

CASE(the_first_root_wins)
{
    write_kernel("variable", "variable");
    write_kernel("request", "request");
    write_kernel("handle", "handle");
    write_kernel("tree", "tree");
    write_kernel(".", "here");
    clkiln_options options = {.size = sizeof options, .source_tree = "tree", .build_tree = "tree"};
    assert_means(BUILD(open_kiln(&options), .file = "k.cl"), "here");
    options.build_tree = directory_of(own_path());
    assert_means(BUILD(open_kiln(&options), .file = "k.cl"), "tree");
    options.root = "handle";
    outcome built = BUILD(open_kiln(&options), .file = "k.cl");
    assert_means(built, "handle");
    assert_string_equal(built.report->root, scratch_path("handle"));
    assert_means(BUILD(open_kiln(&options), .file = "k.cl", .root = "request"), "request");
    setenv("CLKILN_FILE_PATH", "variable", 1);
    assert_means(BUILD(open_kiln(&options), .file = "k.cl", .root = "request"), "variable");
}

CASE(a_root_does_not_move_with_the_working_directory)
{
    write_kernel("kernels", "right");
    write_kernel("elsewhere/kernels", "wrong");
    clkiln *kiln = OPEN(.root = "kernels");
    assert_int_equal(chdir("elsewhere"), 0);
    assert_means(BUILD(kiln, .file = "k.cl"), "right");
}

CASE(an_absolute_file_ignores_the_root)
{
    write_kernel("kernels", "wrong");
    write_kernel("other", "right");
    assert_means(BUILD(OPEN(.root = "kernels"), .file = scratch_path("other/k.cl")), "right");
}

CASE(a_moved_installation_is_found_from_anywhere)
{
    copy_file(own_path(), "prefix/bin/heat");
    write_kernel("prefix/share/heat/opencl", "1");
    assert_int_equal(rename("prefix", "new place"), 0);
    assert_int_equal(symlink("new place/bin/heat", "link"), 0);
    setenv("LD_LIBRARY_PATH", directory_of(library_with("clkiln_open")), 1);
    test_process child = RUN("./link", "find");
    assert_string_equal(child.out, scratch_path("new place/share/heat/opencl"));
    assert_int_equal(child.status, CLKILN_OK);
}

CASE(a_named_librarys_prefix_is_searched)
{
    static const char *const places[] = {"lib", "lib64", "lib/x86_64-linux-gnu"};
    for (size_t i = 0; i < COUNT(places); i++) {
        const char *path = scratch_path(format("prefix%zu/%s/libheat%zu.so.1", i, places[i], i));
        copy_file(library_with("clGetPlatformIDs"), path);
        write_kernel(format("prefix%zu/share/heat/opencl", i), places[i]);
        void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
        assert_non_null(library);
        clkiln *kiln = OPEN(.app = "heat", .library = format("libheat%zu", i));
        assert_means(BUILD(kiln, .file = "k.cl"), places[i]);
        dlclose(library);
    }
}

CASE(not_found_lists_every_place_tried)
{
    outcome built = TRY(OPEN(.app = "heat"), .file = "k.cl");
    assert_refused(built, CLKILN_ERROR_NOT_FOUND, "k.cl");
    assert_contains(built.report->error.message, scratch_path(""));
    assert_contains(built.report->error.message, "share/heat/opencl");
    assert_contains(built.report->error.message, "FILE_PATH");
}

CASE(a_root_has_no_silent_fallback)
{
    write_kernel(".", "1");
    make_directory("empty");
    assert_refused(TRY(OPEN(.root = "empty"), .file = "k.cl"), CLKILN_ERROR_NOT_FOUND,
                   scratch_path("empty"));
    assert_refused(TRY(PLAIN, .file = "k.cl", .root = "missing"), CLKILN_ERROR_NOT_FOUND,
                   "missing");
    assert_contains(first_complaint(CLKILN_OPTIONS(.root = "missing")), "missing");
    assert_contains(first_complaint(CLKILN_OPTIONS(.root = "k.cl")), "k.cl");
}

static int print_root(void)
{
    clkiln *kiln = clkiln_open(CLKILN_OPTIONS(.app = "heat", .log_file = stderr), NULL);
    clkiln_report *report = NULL;
    clkiln_status status = clkiln_inspect(kiln, NULL, CLKILN_REQUEST(.file = "k.cl"), &report);
    fputs(report->root, stdout);
    clkiln_report_free(report);
    clkiln_close(kiln);
    return (int)status;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "find") == 0)
        return print_root();
    const struct CMUnitTest tests[] = {
        FAKE_TEST(the_first_root_wins),
        FAKE_TEST(a_root_does_not_move_with_the_working_directory),
        FAKE_TEST(an_absolute_file_ignores_the_root),
        FAKE_TEST(a_moved_installation_is_found_from_anywhere),
        FAKE_TEST(a_named_librarys_prefix_is_searched),
        FAKE_TEST(not_found_lists_every_place_tried),
        FAKE_TEST(a_root_has_no_silent_fallback),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
