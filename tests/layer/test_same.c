/* A program cannot tell that the layer is there: in each scene it prints the same transcript alone,
 * on a miss and on a hit. An argument is a pattern for the cases to run. */
#include "layer/served.h"

static void check_pass(const char *title, const char *option, const char *scene, const char *alone)
{
    const test_process served = run_served(option, WORDS(scene));
    assert_same_transcript(title, alone, served.out);
    if (!option)
        assert_lacks(served.err, "clkiln:");
}

/* Returns the transcript. */
static const char *check_scene(const char *scene)
{
    const char *alone = run_alone(WORDS(scene)).out;
    check_pass("the first run", NULL, scene, alone);
    assert_true(count_origins("compiled") > 0);
    /* This hits where a binary costs nothing. On NVIDIA it loads PTX, and the last run a cubin. */
    check_pass("the second run", NULL, scene, alone);
    assert_true(is_on_pocl() || count_origins("cache") > 0);
    check_pass("warming", "--warm", scene, alone);
    setenv("POCL_CACHE_DIR", scratch_path("new-node"), 1);
    check_pass("the warm run", NULL, scene, alone);
    assert_true(count_origins("cache") > 0);
    assert_int_equal(count_origins("compiled"), 0);
    return alone;
}

static void is_the_same(void **scene)
{
    check_scene(*scene);
}

static void check_on_devices(const char *scene, const char *pocl_devices)
{
    if (is_on_pocl())
        setenv("POCL_DEVICES", pocl_devices, 1);
    const char *alone = check_scene(scene);
    if (is_on_pocl())
        assert_contains(alone, "the context has 2 devices");
}

static void is_the_same_on_twins(void **scene)
{
    check_on_devices(*scene, "pthread pthread");
}

static void is_the_same_on_unlike_devices(void **scene)
{
    check_on_devices(*scene, "pthread basic");
}

#define CASE(name, check, scene)                                                                   \
    {                                                                                              \
        name, check, scratch_setup, scratch_teardown, (char[])                                     \
        {                                                                                          \
            scene                                                                                  \
        }                                                                                          \
    }
#define SCENE(name) CASE(#name, is_the_same, #name)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        SCENE(queries),
        SCENE(argument_info),
        SCENE(failures),
        SCENE(bad_calls),
        SCENE(callbacks),
        SCENE(strings),
        SCENE(no_kernels),
        SCENE(rebuilds),
        SCENE(rebuilds_with_kernels),
        SCENE(builds_in_callbacks),
        SCENE(linking),
        SCENE(binaries),
        CASE("twin_devices", is_the_same_on_twins, "several_devices"),
        CASE("unlike_devices", is_the_same_on_unlike_devices, "several_devices"),
        CASE("some_devices", is_the_same_on_twins, "some_devices"),
        SCENE(sub_devices),
        SCENE(references),
        SCENE(outliving),
        SCENE(clones),
        SCENE(variables),
        SCENE(threads),
    };
    use_real_driver();
    choose_real_device();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
