/* Options, help, exit statuses, `info` and `cache`. */
#include "harness.h"

static void shows_the_version_and_the_commands(void **state)
{
    (void)state;
    assert_string_equal(expect(0, CLKILN("--version")).out, "clkiln " PROJECT_VERSION "\n");
    assert_contains(expect(0, CLKILN("--help")).out, "  embed  Write kernels");
    assert_contains(expect(2, RUN(CLKILN_EXECUTABLE)).err, "clkiln --help");
}

static void help_lists_a_commands_own_options(void **state)
{
    (void)state;
    const char *help = expect(0, CLKILN("embed", "--help")).out;
    assert_contains(help, "--depfile OUT.d");
    assert_lacks(help, "--jobs");
    assert_string_equal(expect(0, CLKILN("help", "embed")).out, help);
}

static const char *with_plain_hyphens(char *roff)
{
    for (char *at = roff; (at = strstr(at, "\\-"));)
        memmove(at, at + 1, strlen(at));
    return roff;
}

static void the_manual_and_the_man_page_have_every_option(void **state)
{
    (void)state;
    const char *manual = read_file(SOURCE_DIRECTORY "/docs/command-line.md", NULL);
    const char *man_page = with_plain_hyphens(read_file(MAN_PAGE, NULL));
    const char *help = format("%s%s%s", CLKILN("build", "-h").out, CLKILN("embed", "-h").out,
                              CLKILN("run", "-h").out);
    size_t count = 0;
    for (const char *option = help; (option = strstr(option + 1, " --")); count++) {
        const char *name = format("%.*s", (int)strcspn(option + 1, " \n"), option + 1);
        assert_contains(manual, name);
        assert_contains(man_page, name);
    }
    assert_true(count > 30);
}

static void bad_usage_names_its_cause(void **state)
{
    (void)state;
    assert_refused("\"biuld\" is unknown; use info, build, warm, run, cache or embed", "biuld");
    assert_refused("option --frobnicate", "build", "--frobnicate", "a.cl");
    assert_refused("option -Z", "build", "-Z", "a.cl");
    assert_refused("--werror takes no value", "build", "--werror=1", "a.cl");
    assert_refused("no kernel file", "build");
    assert_refused("write --manifest k.json", "build", "k.json");
    assert_refused("--math: \"quick\" is unknown; use strict", "build", "--math=quick", "a.cl");
    assert_refused("--jobs: \"2x\"", "build", "-j2x", "a.cl");
    assert_refused("--jobs: \"-1\"", "build", "--jobs=-1", "a.cl");
    assert_refused("--timeout: \"1,5\"", "build", "--timeout", "1,5", "a.cl");
    assert_refused("--timeout: \"nan\"", "build", "--timeout", "nan", "a.cl");
    assert_refused("--root needs a DIR", "build", "--root", "", "a.cl");
    assert_refused("empty name", "build", "--as", "amd-gpu,", "a.cl");
    assert_refused("does not take --no-cache", "warm", "--no-cache", "a.cl");
    assert_refused("--arch is for", "build", "--backend=opencl", "--arch=sm_90", "a.cl");
    assert_refused("give one of them", "build", "--format=junit", "a.cl");
    assert_refused("use list, stats, verify, trim or clear", "cache", "purge");
    assert_refused("--device", "info", "gpu");
    assert_contains(expect(2, CLKILN("build", "a.cl", "-D")).err, "-D needs a value");
}

static void a_bare_compiler_option_points_to_options(void **state)
{
    (void)state;
    const char *const bare[] = {"-cl-std=CL1.2",   "-Werror", "-cl-fast-relaxed-math", "-w", "-O3",
                                "--use_fast_math", "-help"};
    for (size_t i = 0; i < COUNT(bare); i++)
        assert_refused(format("write --options=%s;", bare[i]), "build", bare[i], "a.cl");
    assert_lacks(expect(2, CLKILN("cache", "stats", "-Werror")).err, "--options");
}

static void options_are_written_in_the_usual_ways(void **state)
{
    (void)state;
    write_file("-a.cl", KERNEL("a"));
    json_t *run = json_output(expect(0, CLKILN("--js", "-DA=1", "build", "-D", "B", "--def=C=x=y",
                                               "--define", "D", "--options", "", "--", "-a.cl")));
    assert_at(run, "programs/0/name", "-a.cl");
    const char *const wanted[][2] = {{"A", "1"}, {"B", "1"}, {"C", "x=y"}, {"D", "1"}};
    for (size_t i = 0; i < COUNT(wanted); i++)
        assert_at(run, format("programs/0/defines/%s", wanted[i][0]), wanted[i][1]);
    assert_refused("ambiguous option --ma", "build", "--ma=fast", "a.cl");
    assert_refused("option --=", "build", "--=", "a.cl");
}

static void a_bad_variable_is_bad_input(void **state)
{
    (void)state;
    set_variable("CLKILN_JOBS", "many");
    assert_refused("CLKILN_JOBS", "build", "a.cl");
    assert_refused("CLKILN_JOBS", "info");
    assert_refused("CLKILN_JOBS", "cache", "stats");
}

static void no_device_is_status_three(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    assert_contains(text_at(CLKILN_JSON(3, "build", "--device=abacus", "a.cl"), "error"), "abacus");
    set_variable("FAKE_ICD_DEVICES", "no-platform");
    json_t *run = CLKILN_JSON(3, "build", "a.cl");
    assert_at(run, "status", "CLKILN_ERROR_NO_DEVICE");
    assert_at(run, "programs", "[]");
    assert_at(CLKILN_JSON(3, "info", "--backend=opencl"), "devices", "[]");
    expect(0, CLKILN("cache", "stats"));
}

static void info_lists_every_device_with_its_choices(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "amd-cdna,nvidia");
    set_variable("CLKILN_DEVICE", "1");
    set_variable("CLKILN_PLATFORM", "1");
    json_t *info = CLKILN_JSON(0, "info", "--backend=opencl", "--conventions=gromacs");
    assert_int_equal(json_array_size(at(info, "devices")), 2);
    assert_at(info, "devices/0/vendor", "AMD");
    assert_at(info, "devices/0/defines/WARP_SIZE_TEST", "64");
    assert_at(info, "devices/1/defines/_NVIDIA_SOURCE_", "1");
    assert_contains(text_at(info, "devices/1/options"), "-cl-fast-relaxed-math");

    unset_variable("CLKILN_PLATFORM");
    const char *text = expect(0, CLKILN("info", "--device=0", "--precision=double")).out;
    assert_contains(text, "  warp size           64\n");
    assert_contains(text, " CLKILN_PRECISION=64\n");
    assert_lacks(text, "NVIDIA");
}

static void info_shows_a_device_as_others(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "pocl");
    json_t *info = CLKILN_JSON(0, "info", "--device=cpu", "--as=arm-gpu,nvidia-gpu");
    assert_at(info, "devices/0/implementation", "PoCL");
    assert_at(info, "devices/0/defines/CLKILN_VENDOR_ARM", "1");
    assert_at(info, "devices/1/defines/CLKILN_WARP_SIZE", "32");
    assert_refused("toaster", "info", "--as=arm-gpu,toaster");
}

static void cache_counts_trims_and_clears(void **state)
{
    (void)state;
    assert_at(CLKILN_JSON(0, "cache", "stats"), "programs", "0");
    write_file("a.cl", KERNEL("a"));
    write_file("b.cl", KERNEL("b"));
    expect(0, CLKILN("warm", "a.cl", "b.cl"));
    assert_contains(expect(0, CLKILN("cache", "stats")).out, "programs   2\n");
    assert_at(CLKILN_JSON(0, "cache", "trim"), "removed_programs", "0");
    assert_contains(expect(0, CLKILN("cache", "clear")).out, "removed    2 programs");

    expect(0, CLKILN("warm", "a.cl"));
    set_variable("CLKILN_CACHE_SIZE", "1");
    assert_at(CLKILN_JSON(0, "cache", "trim"), "removed_programs", "1");
}

static void verify_fails_once_on_damage(void **state)
{
    (void)state;
    write_file("a.cl", KERNEL("a"));
    set_variable("CLKILN_CACHE_DIR", scratch_path("elsewhere"));
    const char *key = text_at(CLKILN_JSON(0, "warm", "--cache-dir=c", "a.cl"), "programs/0/key");
    expect(0, CLKILN("cache", "verify", "--cache-dir=c"));
    const char *entry = format("c/%s.clkiln", key);
    resize_file(entry, file_status(entry).size - 1);
    assert_at(CLKILN_JSON(1, "cache", "verify", "--cache-dir=c"), "damaged", "1");
    assert_contains(expect(0, CLKILN("cache", "verify", "--cache-dir=c")).out, "damaged    0\n");
    assert_false(file_exists("elsewhere"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(shows_the_version_and_the_commands),
        TEST(help_lists_a_commands_own_options),
        TEST(the_manual_and_the_man_page_have_every_option),
        TEST(bad_usage_names_its_cause),
        TEST(a_bare_compiler_option_points_to_options),
        TEST(options_are_written_in_the_usual_ways),
        TEST(a_bad_variable_is_bad_input),
        TEST(no_device_is_status_three),
        TEST(info_lists_every_device_with_its_choices),
        TEST(info_shows_a_device_as_others),
        TEST(cache_counts_trims_and_clears),
        TEST(verify_fails_once_on_damage),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
