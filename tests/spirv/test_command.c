/* The command line, on a driver that takes SPIR-V. The argument is the folder for packages. */
#include "cli/harness.h"
#include "spirv/modules.h"

#include <unistd.h>

static const char *packages_dir;

static const char *fetch(const char *name)
{
    const char *folder = expect(0, RUN(FETCH, name, packages_dir)).out;
    return format("%.*s", (int)strcspn(folder, "\n"), folder);
}

static void options_and_manifests_set_the_same_constants(void **state)
{
    (void)state;
    take_module("kernels");
    expect(0, CLKILN("warm", "kernels.spv", "--spec", "4=8, 1=false", "--spec", "6=0.1"));
    write_file("m.json",
               "{\"spec\": {\"1\": false, \"6\": 7}, \"programs\": [{\"file\": "
               "\"kernels.spv\", \"spec\": {\"6\": 0.1}, \"matrix\": {\"4\": [8.0, 9]}}]}");
    json_t *run = CLKILN_JSON(0, "build", "--manifest", "m.json");
    assert_string_equal(of_each_program(run, "name"), "kernels.spv[4=8] | kernels.spv[4=9]");
    assert_string_equal(of_each_program(run, "origin"), "cache | compiled");
    write_file("m.json", "{\"programs\": [{\"file\": \"kernels.spv\", \"matrix\": "
                         "{\"6\": [0.1], \"4\": [1e9]}}]}");
    assert_at(CLKILN_JSON(0, "build", "--manifest", "m.json"), "programs/0/name",
              "kernels.spv[6=0.1,4=1000000000]");
    assert_string_equal(
        expect(0, CLKILN("build", "kernels.spv", "--format", "compile-commands")).out, "[]\n");
}

static void a_bad_constant_is_refused(void **state)
{
    (void)state;
    assert_refused("\"N\" is not the id of a constant", "build", "a.spv", "--spec", "N=1");
    assert_refused("is not the id", "build", "a.spv", "--spec", "4294967296=1");
    assert_refused("constant 1 has no value", "build", "a.spv", "--spec", "1");
    write_file("m.json", "{\"programs\": [{\"file\": \"a.spv\", \"spec\": {\"1\": null}}]}");
    assert_refused("programs[0].spec.1", "build", "--manifest", "m.json");
}

static void an_embedded_module_is_built_recorded_and_replayed(void **state)
{
    (void)state;
    take_module("kernels");
    expect(0, CLKILN("embed", "kernels.spv", "-o", "table.c"));
    expect(0, RUN("cc", "-std=c11", "-I", SOURCE_DIRECTORY "/include", "table.c",
                  SOURCE_DIRECTORY "/tests/spirv/application.c", "-L", LIBRARY_DIRECTORY,
                  "-Wl,-rpath," LIBRARY_DIRECTORY, "-lclkiln", "-o", "application"));
    expect(0, CLKILN("warm", "kernels.spv", "--spec", "6=0.1"));
    assert_int_equal(unlink("kernels.spv"), 0);
    assert_string_equal(
        expect(0, CLKILN("run", "--record", "recording", "--", "./application")).out,
        "cached\ncompiled\n");
    assert_lacks(list_tree("recording"), ".cl\n");
    setenv("CLKILN_CACHE_DIR", scratch_path("new cache"), 1);
    expect(0, CLKILN("warm", "--manifest", "recording/kernels.json"));
    assert_string_equal(expect(0, RUN("./application")).out, "cached\ncached\n");
}

static void ocloc_compiles_it_with_its_constants(void **state)
{
    (void)state;
    take_module("sized");
    setenv("LD_LIBRARY_PATH", fetch("neo"), 1);
    for (int run = 0; run < 4; run++) {
        json_t *built = CLKILN_JSON(0, "build", "sized.spv", "--arch", "dg2", "--resources",
                                    "--spec", run % 2 ? "1=256" : "1=1024");
        assert_at(built, "programs/0/origin", run < 2 ? "compiled" : "cache");
        assert_at(built, "programs/0/resources/0/local_bytes", run % 2 ? "1024" : "4096");
    }
    take_module("kernels32");
    expect(0, CLKILN("build", "kernels32.spv", "--arch", "glk"));
    assert_contains(expect(2, CLKILN("build", "sized.spv", "--arch", "glk")).out,
                    "32-bit addresses");
}

static void what_takes_no_spirv_is_refused_by_name(void **state)
{
    (void)state;
    take_module("kernels");
    setenv("LD_LIBRARY_PATH", fetch("comgr"), 1);
    json_t *run = CLKILN_JSON(2, "build", "kernels.spv", "--arch", "gfx90a,sm_90");
    assert_contains(text_at(run, "programs/0/error"), "gfx90a (comgr ");
    assert_contains(text_at(run, "programs/0/error"), ") takes no SPIR-V");
    assert_contains(text_at(run, "programs/1/error"), "CUDA takes no SPIR-V");
    write_file("vendors/pocl.icd", read_file("/etc/OpenCL/vendors/pocl.icd", NULL));
    setenv("OCL_ICD_VENDORS", scratch_path("vendors/"), 1);
    assert_contains(text_at(CLKILN_JSON(2, "build", "kernels.spv"), "programs/0/error"),
                    "(Portable Computing Language 3.1");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        TEST(options_and_manifests_set_the_same_constants),
        TEST(a_bad_constant_is_refused),
        TEST(an_embedded_module_is_built_recorded_and_replayed),
        TEST(ocloc_compiles_it_with_its_constants),
        TEST(what_takes_no_spirv_is_refused_by_name),
    };
    packages_dir = argv[argc - 1];
    use_real_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
