/* Keys hold the CPU's features, whether glibc tells them or clkiln asks the CPU. */
#include "os/x86/cpuid.h"
#include "support/support.h"

#include <gnu/libc-version.h>
#include <sys/platform/x86.h>

static kiln_cpuid active_in_glibc(void)
{
    static const unsigned indices[] = {CPUID_INDEX_1, CPUID_INDEX_7, CPUID_INDEX_80000001,
                                       CPUID_INDEX_7_ECX_1};
    kiln_cpuid active;
    for (size_t i = 0; i < KILN_CPUID_LEAVES; i++)
        memcpy(active.leaves[i], __x86_get_cpuid_feature_leaf(indices[i])->active_array,
               sizeof active.leaves[i]);
    return active;
}

static void the_text_is_that_of_the_first_release(void **state)
{
    (void)state;
    const kiln_cpuid active = active_in_glibc();
    const char *text = "";
    for (size_t i = 0; i < KILN_CPUID_LEAVES; i++)
        for (size_t j = 0; j < KILN_CPUID_REGISTERS; j++)
            text = format("%s%x ", text, active.leaves[i][j]);
    const kiln_cpu_text features = kiln_cpu_features();
    assert_string_equal(features.text, text);
}

/* Each version of glibc knows a few more features. */
static void the_cpu_answers_as_glibc_2_36_does(void **state)
{
    (void)state;
    if (strcmp(gnu_get_libc_version(), "2.36") != 0)
        skip();
    const kiln_cpu_text asked = kiln_cpuid_text(kiln_ask_cpuid());
    const kiln_cpu_text told = kiln_cpuid_text(active_in_glibc());
    assert_string_equal(asked.text, told.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_text_is_that_of_the_first_release),
                                       cmocka_unit_test(the_cpu_answers_as_glibc_2_36_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
