/* Only the variables of the driver in use count as a change. */
#include "support/support.h"

#include "device/variables.h"

static const clkiln_facts pocl = {.implementation = CLKILN_IMPLEMENTATION_POCL,
                                  .type = CLKILN_DEVICE_CPU};
static const clkiln_facts intel_cpu = {.implementation = CLKILN_IMPLEMENTATION_INTEL,
                                       .type = CLKILN_DEVICE_CPU};
static const clkiln_facts intel_gpu = {.implementation = CLKILN_IMPLEMENTATION_INTEL,
                                       .type = CLKILN_DEVICE_GPU};

/* Gives the variable another value, or with NULL removes it, after the environment was read. */
static const char *change_seen_by(const clkiln_facts *facts, const char *name, const char *value)
{
    kiln_arena arena = {0};
    kiln_environment environment;
    assert_true(kiln_environment_read(&environment, &arena, NULL, 0, NULL));
    if (value)
        set_variable(name, value);
    else
        unset_variable(name);
    const char *changed = kiln_changed_variable(facts, &environment, &arena);
    changed = format("%s", changed ? changed : "none");
    kiln_arena_free(&arena);
    return changed;
}

static void a_change_is_named_for_the_driver_that_reads_it(void **state)
{
    (void)state;
    const clkiln_facts *const drivers[] = {&pocl, &intel_cpu, &intel_gpu};
    static const char *const names[] = {
        "POCL_EXTRA_BUILD_FLAGS", "CL_CONFIG_CPU_FORCE_MAX_MEM_ALLOC_SIZE", "NEO_FP64_EMULATION"};
    static const char *const values[] = {"1", "2", NULL};
    for (size_t driver = 0; driver < COUNT(drivers); driver++)
        for (size_t name = 0; name < COUNT(names); name++)
            for (size_t value = 0; value < COUNT(values); value++)
                assert_string_equal(change_seen_by(drivers[driver], names[name], values[value]),
                                    name == driver ? names[name] : "none");
}

static void a_compilers_identity_lacks_other_drivers_variables(void **state)
{
    (void)state;
    const char *pairs[] = {"the device",    "cpu",         "CL_CONFIG_X",
                           "CL_CONFIG_X=1", "POCL_LLVM_X", "POCL_LLVM_X=1"};
    kiln_arena arena = {0};
    const kiln_strings kept =
        kiln_compiler_identity(&pocl, &(kiln_strings){pairs, COUNT(pairs), COUNT(pairs)}, &arena);
    assert_string_equal(kiln_strings_join(&arena, &kept, ","),
                        "the device,cpu,POCL_LLVM_X,POCL_LLVM_X=1");
    kiln_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_change_is_named_for_the_driver_that_reads_it),
        TEST(a_compilers_identity_lacks_other_drivers_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
