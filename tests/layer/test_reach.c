/* How programs are reached, under the loader that this test gets: with layers or without. The fake
 * driver's journal tells a program that was compiled from one that came from the cache. */
#include "cli/harness.h"

#include <dlfcn.h>
#include <link.h>

#define LOAD "load", loader
#define BARE(...) expect(0, RUN(CLIENT, LOAD, __VA_ARGS__))
#define SERVED(...) expect(0, CLKILN("run", "--", CLIENT, LOAD, __VA_ARGS__))
#define POCL_LIBRARY "libpocl.so.2"

static const char *loader;

static bool mentions(const char *library, const char *text)
{
    return RUN("grep", "-q", text, library).status == 0;
}

static const char *copy_of(const char *file, const char *path)
{
    write_file(path, "");
    expect(0, RUN("cp", file, path));
    return scratch_path(path);
}

static int setup(void **state)
{
    const int failure = scratch_setup(state);
    setenv("FAKE_ICD_DEVICES", "amd", 1);
    start_journal();
    return failure;
}
#define REACH_TEST(function) cmocka_unit_test_setup_teardown(function, setup, scratch_teardown)

/* The command builds that many programs. They are compiled on its first run only. */
#define assert_cached(programs, ...)                                                               \
    for (size_t round = 0; round < 2; round++) {                                                   \
        start_journal();                                                                           \
        const test_process ran = __VA_ARGS__;                                                      \
        assert_string_equal(ran.err, "");                                                          \
        assert_int_equal(count_occurrences(ran.out, " built\n"), (programs));                      \
        assert_int_equal(journal_count("compile", ""), round == 0 ? (programs) : 0);               \
        assert_int_equal(journal_count("load", ""), round == 0 ? 0 : (programs));                  \
    }

/* A registry of its own, with a copy of the fake driver for each name. */
static const char *register_fakes(const char *names)
{
    for (const char *name = names; *name; name++)
        write_file(format("vendors/%c.icd", *name),
                   format("%s\n", copy_of(FAKE_ICD_LIBRARY, format("drivers/%c.so", *name))));
    return scratch_path("vendors/");
}

static void a_program_that_loads_the_loader_is_reached(void **state)
{
    (void)state;
    assert_cached(1, SERVED("build", "k"));
    assert_no_temporary_files();
}

static void a_program_with_its_own_loader_is_reached(void **state)
{
    (void)state;
    const char *own = copy_of(loader, "wheel/libOpenCL-1234.so");
    assert_cached(1, expect(0, CLKILN("run", CLIENT, "load", own, "build", "k")));
}

static void a_loader_may_be_unloaded_and_another_used(void **state)
{
    (void)state;
    /* A loader does not free its list of drivers when it is unloaded. */
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    const char *own = copy_of(loader, "libOpenCL-1234.so");
    assert_cached(
        3, SERVED("build", "a", "unload", "load", own, "build", "b", "unload", LOAD, "build", "c"));
}

static void every_driver_is_served(void **state)
{
    (void)state;
    setenv("OCL_ICD_VENDORS", register_fakes("abc"), 1);
    assert_cached(3, SERVED("build", "k"));
}

static void a_real_driver_is_served(void **state)
{
    (void)state;
    write_file("vendors/pocl.icd", POCL_LIBRARY "\n");
    setenv("OCL_ICD_VENDORS", scratch_path("vendors/"), 1);
    expect(0, CLKILN("run", "--warm", CLIENT, LOAD, "build", "k"));
    setenv("POCL_CACHE_DIR", scratch_path("another-node"), 1);
    setenv("CLKILN_VERBOSE", "1", 1);
    assert_contains(SERVED("build", "k").err, "from the cache");
}

/* The client, its child and its grandchild each list their platforms, and where their code is. */
static void assert_same_platforms(void)
{
#define FAMILY "list", "exec", CLIENT, LOAD, "list", "exec", CLIENT, LOAD, "list"
    assert_string_equal(SERVED(FAMILY).out, BARE(FAMILY).out);
}

static void the_choice_and_order_of_drivers_stay(void **state)
{
    (void)state;
    const char *vendors = register_fakes("ab");
    write_file("vendors/pocl.icd", POCL_LIBRARY "\n");
    write_file("none/README", "");
    const char *const registries[] = {vendors,    scratch_path("vendors"), scratch_path("none/"),
                                      "pocl.icd", FAKE_ICD_LIBRARY,        ""};
    const char *const lists[] = {"", POCL_LIBRARY, POCL_LIBRARY ":" FAKE_ICD_LIBRARY,
                                 "missing.so:" FAKE_ICD_LIBRARY ":" POCL_LIBRARY,
                                 ":" FAKE_ICD_LIBRARY ":"};
    setenv("OPENCL_VENDOR_PATH", vendors, 1);
    for (size_t i = 0; i < COUNT(registries); i++) {
        setenv("OCL_ICD_VENDORS", registries[i], 1);
        assert_same_platforms();
    }
    setenv("OCL_ICD_VENDORS", scratch_path("none/"), 1);
    for (size_t i = 0; i < COUNT(lists); i++) {
        setenv("OCL_ICD_FILENAMES", lists[i], 1);
        assert_same_platforms();
    }
}

/* The second file's path is shorter than the name that it holds. */
static void one_chosen_driver_stays(void **state)
{
    (void)state;
    const char *const choices[] = {format("%sa.icd", register_fakes("ab")),
                                   "./././././vendors/b.icd"};
    for (size_t i = 0; i < COUNT(choices); i++) {
        setenv("OCL_ICD_VENDORS", choices[i], 1);
        assert_string_equal(SERVED("list").out, BARE("list").out);
        assert_contains(SERVED("list", "exec", "/usr/bin/env").out, choices[i]);
    }
}

static void warming_is_finished_for_a_process_that_skips_exit(void **state)
{
    (void)state;
    setenv("FAKE_ICD_DEVICES", "pocl", 1);
    const test_process ran =
        expect(0, CLKILN("run", "--warm", "env", "FAKE_ICD_VERSION=7", "CLKILN_CACHE_DIR=own",
                         CLIENT, LOAD, "build", "k", "exec", "true"));
    assert_string_equal(ran.err, "");
    assert_int_equal(journal_count("compile", ""), 3);
    assert_int_equal(journal_count("binary", ""), 2);
    setenv("FAKE_ICD_VERSION", "7", 1);
    setenv("CLKILN_CACHE_DIR", "own", 1);
    SERVED("build", "k");
    assert_int_equal(journal_count("compile", ""), 3);
    assert_no_temporary_files();
}

static void children_are_reached(void **state)
{
    (void)state;
    setenv("OPENCL_LAYERS", FIRST_LAYER, 1);
    assert_cached(3, SERVED("build", "a", "exec", CLIENT, LOAD, "build", "b", "exec", CLIENT, LOAD,
                            "build", "c"));
}

static void a_nested_run_serves_once(void **state)
{
    (void)state;
    assert_cached(2, expect(0, CLKILN("run", CLIENT, LOAD, "build", "a", "exec", CLKILN_EXECUTABLE,
                                      "run", CLIENT, LOAD, "build", "b")));
}

static void paths_hold_after_a_change_of_directory(void **state)
{
    (void)state;
    make_directory("elsewhere");
    expect(0, CLKILN("run", "--cache-dir=kept", CLIENT, "cd", "elsewhere", LOAD, "build", "k"));
    assert_string_equal(list_tree("elsewhere"), "");
    assert_at(CLKILN_JSON(0, "cache", "stats", "--cache-dir=kept"), "programs", "1");
}

/* The host holds the lock on the key while its worker compiles. */
static void a_worker_is_left_alone(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    expect(0, CLKILN("run", CLKILN_EXECUTABLE, "warm", "--timeout=60", "a.cl"));
    assert_int_equal(journal_count("compile", "void a("), 1);
    assert_at(CLKILN_JSON(0, "cache", "stats"), "programs", "1");
}

static void works_alone_and_changes_no_drivers_table(void **state)
{
    (void)state;
    assert_lacks(SERVED("owners").out, "libclkiln");
    setenv("OPENCL_LAYERS", LAYER_LIBRARY, 1);
    assert_cached(1, BARE("build", "k"));
}

static void serves_once_however_often_it_is_named(void **state)
{
    (void)state;
    const char *copy = copy_of(LAYER_LIBRARY, "prefix/libclkiln-layer.so");
    const char *const lists[] = {LAYER_LIBRARY ":" LAYER_LIBRARY,
                                 format("%s:%s", LAYER_LIBRARY, copy),
                                 format("%s:%s:%s", LAYER_LIBRARY, FIRST_LAYER, copy)};
    for (size_t i = 0; i < COUNT(lists); i++) {
        setenv("OPENCL_LAYERS", lists[i], 1);
        assert_cached(1, BARE("build", format("k%zu", i)));
        assert_at(CLKILN_JSON(0, "cache", "stats"), "programs", format("%zu", i + 1));
    }
}

static void the_users_layers_apply_once_and_are_in_the_key(void **state)
{
    (void)state;
    assert_cached(1, SERVED("build", "k"));
    setenv("OPENCL_LAYERS", FIRST_LAYER ":" SECOND_LAYER, 1);
#define WITH_CHILD "build", "k", "exec", CLIENT, LOAD, "build", "child"
    BARE(WITH_CHILD);
    const char *own = journal_last("compile", "void k(").options;
    const char *childs = journal_last("compile", "void child(").options;
    assert_string_equal(own, "-DOWN -DSECOND -DFIRST");
    start_journal();
    SERVED(WITH_CHILD);
    assert_string_equal(journal_last("compile", "void k(").options, own);
    assert_string_equal(journal_last("compile", "void child(").options, childs);
}

static void lower_layers_are_in_the_key(void **state)
{
    (void)state;
    const char *const lists[] = {LAYER_LIBRARY, FIRST_LAYER ":" LAYER_LIBRARY,
                                 SECOND_LAYER ":" LAYER_LIBRARY};
    for (size_t i = 0; i < COUNT(lists); i++) {
        setenv("OPENCL_LAYERS", lists[i], 1);
        assert_cached(2, BARE("build", "a", "exec", CLIENT, LOAD, "build", "b"));
    }
}

/* On NVIDIA, warming compiles each program again in a worker. */
static void a_worker_has_only_the_lower_layers(void **state)
{
    (void)state;
    setenv("FAKE_ICD_DEVICES", "nvidia", 1);
    setenv("CLKILN_WARM", "1", 1);
    setenv("OPENCL_LAYERS", FIRST_LAYER ":" LAYER_LIBRARY ":" SECOND_LAYER, 1);
    const pid_t host = BARE("build", "k").pid;
    const journal_entry compile = journal_last("compile", "void k(");
    assert_int_not_equal(compile.pid, host);
    assert_string_equal(compile.options, "-DOWN -DSECOND -DFIRST");
}

/* Only later loaders read such a registry. */
static void a_registered_layer_applies_once(void **state)
{
    (void)state;
    setenv("FAKE_ICD_DEVICES", "nvidia", 1);
    setenv("CLKILN_WARM", "1", 1);
    SERVED("build", "k");
    write_file("layers/first.lay", FIRST_LAYER "\n");
    setenv("OPENCL_LAYER_PATH", scratch_path("layers"), 1);
    SERVED("build", "k");
    const char *served = journal_last("compile", "void k(").options;
    BARE("build", "k");
    assert_string_equal(served, journal_last("compile", "void k(").options);
}

static void the_librarys_worker_has_all_of_the_users_layers(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    setenv("OPENCL_LAYERS", FIRST_LAYER ":" SECOND_LAYER, 1);
    const pid_t host = expect(0, CLKILN("build", "--timeout=60", "a.cl")).pid;
    const journal_entry compile = journal_last("compile", "void a(");
    assert_int_not_equal(compile.pid, host);
    assert_int_equal(count_occurrences(compile.options, "-DFIRST"), 1);
    assert_int_equal(count_occurrences(compile.options, "-DSECOND"), 1);
}

static void hooks_are_in_the_table_but_not_on_the_launch_path(void **state)
{
    (void)state;
    const char *owners = SERVED("owners").out;
    assert_contains(owners, "build: libclkiln-layer.so\nlaunch: libfake-icd.so\n");
    assert_lacks(owners, "build: libfake-icd.so");
    assert_lacks(owners, "launch: libclkiln-layer.so");
}

/* A script may add drivers on either side of the layer. */
static void each_listed_driver_is_served(void **state)
{
    (void)state;
    setenv("OCL_ICD_FILENAMES", copy_of(FAKE_ICD_LIBRARY, "b.so"), 1);
    const char *script =
        format("OCL_ICD_FILENAMES=%s:$OCL_ICD_FILENAMES:%s exec \"$@\"",
               copy_of(FAKE_ICD_LIBRARY, "a.so"), copy_of(FAKE_ICD_LIBRARY, "c.so"));
    assert_cached(4,
                  expect(0, CLKILN("run", "sh", "-c", script, "sh", CLIENT, LOAD, "build", "k")));
}

static void works_alone_as_a_driver(void **state)
{
    (void)state;
    setenv("OCL_ICD_FILENAMES", LAYER_LIBRARY, 1);
    assert_cached(1, BARE("build", "k"));
}

static void both_routes_work_in_one_process(void **state)
{
    (void)state;
#define OTHER "load", SYSTEM_LOADER
    assert_cached(3, SERVED("build", "a", OTHER, "build", "b", LOAD, "build", "c"));
    assert_cached(3, expect(0, CLKILN("run", CLIENT, OTHER, "build", "d", LOAD, "build", "e", OTHER,
                                      "build", "f")));
    setenv("OPENCL_LAYERS", FIRST_LAYER ":" LAYER_LIBRARY, 1);
    setenv("OCL_ICD_FILENAMES", LAYER_LIBRARY, 1);
    assert_cached(2, BARE("build", "g", OTHER, "build", "h"));
    start_journal();
    expect(0, RUN(CLIENT, OTHER, "build", "i", LOAD, "build", "j", OTHER, "build", "k"));
    assert_string_equal(journal_last("compile", "void j(").options, "-DOWN");
    assert_string_equal(journal_last("compile", "void k(").options, "-DOWN -DFIRST");
}

int main(void)
{
    const struct CMUnitTest any_loader[] = {
        REACH_TEST(a_program_that_loads_the_loader_is_reached),
        REACH_TEST(a_program_with_its_own_loader_is_reached),
        REACH_TEST(a_loader_may_be_unloaded_and_another_used),
        REACH_TEST(every_driver_is_served),
        REACH_TEST(a_real_driver_is_served),
        REACH_TEST(the_choice_and_order_of_drivers_stay),
        REACH_TEST(one_chosen_driver_stays),
        REACH_TEST(warming_is_finished_for_a_process_that_skips_exit),
        REACH_TEST(children_are_reached),
        REACH_TEST(a_nested_run_serves_once),
        REACH_TEST(paths_hold_after_a_change_of_directory),
        REACH_TEST(a_worker_is_left_alone),
    };
    const struct CMUnitTest with_layers[] = {
        REACH_TEST(works_alone_and_changes_no_drivers_table),
        REACH_TEST(serves_once_however_often_it_is_named),
        REACH_TEST(the_users_layers_apply_once_and_are_in_the_key),
        REACH_TEST(lower_layers_are_in_the_key),
        REACH_TEST(a_worker_has_only_the_lower_layers),
        REACH_TEST(a_registered_layer_applies_once),
        REACH_TEST(the_librarys_worker_has_all_of_the_users_layers),
    };
    const struct CMUnitTest without_layers[] = {
        REACH_TEST(hooks_are_in_the_table_but_not_on_the_launch_path),
        REACH_TEST(each_listed_driver_is_served),
        REACH_TEST(works_alone_as_a_driver),
    };
    const struct CMUnitTest two_kinds[] = {REACH_TEST(both_routes_work_in_one_process)};
    struct link_map *loaded = NULL;
    dlinfo(dlopen("libOpenCL.so.1", RTLD_LAZY), RTLD_DI_LINKMAP, &loaded);
    loader = loaded->l_name;
    use_machine_drivers();
    use_fake_driver();
    const int failed = cmocka_run_group_tests(any_loader, NULL, NULL);
    if (mentions(loader, "OPENCL_LAYERS"))
        return failed + cmocka_run_group_tests(with_layers, NULL, NULL);
    return failed + cmocka_run_group_tests(without_layers, NULL, NULL) +
           (mentions(SYSTEM_LOADER, "OPENCL_LAYERS") ? cmocka_run_group_tests(two_kinds, NULL, NULL)
                                                     : 0);
}
