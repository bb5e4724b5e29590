/* What clkiln takes for the dynamic linker's search path, with either C library. */
#include "os/library.h"
#include "os/loaded.h"
#include "support/support.h"

static void add_line(void *user, const char *directory)
{
    const char **lines = user;
    *lines = format("%s%s\n", *lines, directory);
}

static void it_has_the_variable_the_run_path_and_the_system(void **state)
{
    (void)state;
    const char *lines = "\n";
    assert_true(kiln_list_own_search_path(add_line, &lines));
    const char *own = keep(kiln_executable_path());
    assert_contains(lines, "\n/first variable\n/second\n");
    assert_contains(lines, format("\n%.*s../text\n", (int)(kiln_path_base(own) - own), own));
    assert_contains(lines, "\n/usr/lib");
    assert_null(strstr(lines, "\n\n"));
}

static void the_executable_is_no_library(void **state)
{
    (void)state;
    assert_null(kiln_loaded_name((kiln_function)add_line));
}

static void a_library_loaded_by_its_path_is_known_by_its_name(void **state)
{
    (void)state;
    const char *name = kiln_path_base(FAKE_ICD_LIBRARY);
    assert_null(kiln_loaded_function(name, "clGetExtensionFunctionAddress"));
    assert_null(kiln_load_symbols(FAKE_ICD_LIBRARY, NULL, 0, NULL));
    const kiln_function entry = kiln_loaded_function(name, "clGetExtensionFunctionAddress");
    assert_non_null(entry);
    assert_string_equal(kiln_loaded_name(entry), FAKE_ICD_LIBRARY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_the_variable_the_run_path_and_the_system),
        cmocka_unit_test(the_executable_is_no_library),
        cmocka_unit_test(a_library_loaded_by_its_path_is_known_by_its_name)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
