/* Finding the kernel root. */
#include "opencl/fixture.h"

#include "os/library.h"
#include "os/testing_rights.h"
#include "os/vendor_files.h"

static void write_kernel(const char *directory, const char *expression)
{
    write_file(format("%s/k.cl", directory), format(KERNEL("%s"), expression));
}

static const char *directory_of(const char *path)
{
    return format("%.*s", (int)(kiln_path_base(path) - path) - 1, path);
}

/* Empty if no such library is loaded. */
static const char *folder_with(const char *library)
{
    char *path = kiln_library_path(library);
    return path ? directory_of(keep(path)) : "";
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
    options.build_tree = directory_of(own_executable());
    assert_means(BUILD(open_kiln(&options), .file = "k.cl"), "tree");
    options.root = "handle";
    outcome built = BUILD(open_kiln(&options), .file = "k.cl");
    assert_means(built, "handle");
    assert_string_equal(built.report->root, scratch_path("handle"));
    assert_means(BUILD(open_kiln(&options), .file = "k.cl", .root = "request"), "request");
    set_variable("CLKILN_FILE_PATH", "variable");
    assert_means(BUILD(open_kiln(&options), .file = "k.cl", .root = "request"), "variable");
}

CASE(a_root_does_not_move_with_the_working_directory)
{
    write_kernel("kernels", "right");
    write_kernel("elsewhere/kernels", "wrong");
    clkiln *kiln = OPEN(.root = "kernels");
    enter_directory("elsewhere");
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
    copy_file(own_executable(), "prefix/bin/heat.exe");
    assert_true(kiln_make_executable("prefix/bin/heat.exe"));
    write_kernel("prefix/share/heat/opencl", "1");
    rename_file("prefix", "new place");
    if (has_links())
        make_link("link.exe", "new place/bin/heat.exe");
    /* Its run path is relative to where it was. */
    if (kiln_library_path_variable)
        set_variable(kiln_library_path_variable,
                     format("%s:%s", folder_with("libclkiln"), folder_with("libcmocka")));
    test_process child = RUN(has_links() ? "./link.exe" : "new place/bin/heat.exe", "find");
    assert_string_equal(child.out, scratch_path("new place/share/heat/opencl"));
    assert_int_equal(child.status, CLKILN_OK);
}

CASE(a_named_librarys_prefix_is_searched)
{
    static const char *const places[] = {"lib", "lib64", "lib/x86_64-linux-gnu"};
    for (size_t i = 0; i < COUNT(places); i++) {
        const char *path = scratch_path(format("prefix%zu/%s/libheat%zu.so.1", i, places[i], i));
        copy_fake_driver(path);
        write_kernel(format("prefix%zu/share/heat/opencl", i), places[i]);
        assert_null(kiln_load_symbols(path, NULL, 0, NULL));
        clkiln *kiln = OPEN(.app = "heat", .library = format("libheat%zu", i));
        assert_means(BUILD(kiln, .file = "k.cl"), places[i]);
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
