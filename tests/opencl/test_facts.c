/* Vendor, implementation and type are three separate facts. */
#include "opencl/fixture.h"

#define IS(vendor, implementation, type)                                                           \
    CLKILN_VENDOR_##vendor, CLKILN_IMPLEMENTATION_##implementation, CLKILN_DEVICE_##type

static const clkiln_facts *facts_of(clkiln *kiln, const char *model)
{
    clkiln_target target = clkiln_opencl_target(NULL, find_fake_device(model, 0));
    const clkiln_facts *facts = clkiln_device_facts(kiln, target, NULL);
    assert_non_null(facts);
    return facts;
}

static const char *identity(const char *model, clkiln_vendor vendor,
                            clkiln_implementation implementation, clkiln_device_type type)
{
    return format("%s: %s %s %s", model, clkiln_vendor_name(vendor),
                  clkiln_implementation_name(implementation), clkiln_device_type_name(type));
}

CASE(tells_every_model_apart)
{
    static const struct {
        const char *model;
        clkiln_vendor vendor;
        clkiln_implementation implementation;
        clkiln_device_type type;
        int c_version;
    } rows[] = {
        {"amd", IS(AMD, AMD, GPU), 200},
        {"nvidia", IS(NVIDIA, NVIDIA, GPU), 300},
        {"intel-gpu", IS(INTEL, INTEL, GPU), 300},
        {"intel-cpu", IS(AMD, INTEL, CPU), 300},
        {"arm", IS(ARM, ARM, GPU), 300},
        {"qualcomm", IS(QUALCOMM, QUALCOMM, GPU), 300},
        {"apple", IS(APPLE, APPLE, GPU), 120},
        {"apple-nvidia", IS(NVIDIA, APPLE, GPU), 120},
        {"pocl", IS(AMD, POCL, CPU), 300},
        {"oclgrind", IS(UNKNOWN, OCLGRIND, OTHER), 120},
        {"rusticl", IS(UNKNOWN, RUSTICL, CPU), 300},
        {"clover", IS(UNKNOWN, CLOVER, CPU), 110},
        {"unknown", IS(UNKNOWN, UNKNOWN, ACCELERATOR), 120},
    };
    clkiln *kiln = PLAIN;
    for (size_t i = 0; i < COUNT(rows); i++) {
        const char *model = rows[i].model;
        const clkiln_facts *facts = facts_of(kiln, model);
        assert_string_equal(identity(model, facts->vendor, facts->implementation, facts->type),
                            identity(model, rows[i].vendor, rows[i].implementation, rows[i].type));
        assert_int_equal(facts->c_version, rows[i].c_version);
    }
}

CASE(reads_names_and_vendor_queries)
{
    clkiln *kiln = PLAIN;
    const clkiln_facts *facts = facts_of(kiln, "nvidia");
    assert_string_equal(facts->name, "NVIDIA H100 80GB HBM3");
    assert_string_equal(facts->platform, "NVIDIA CUDA");
    assert_string_equal(facts->driver_version, "580.82.07");
    assert_int_equal(facts->compute_capability, 90);
    assert_int_equal(facts->warp_size, 32);
    assert_int_equal(facts_of(kiln, "nvidia-pascal")->compute_capability, 61);
    assert_int_equal(facts_of(kiln, "apple-nvidia")->compute_capability, 0);
    assert_int_equal(facts_of(kiln, "pocl")->warp_size, 0);
    assert_int_equal(journal_count("compile", ""), 0);
}

CASE(matches_whole_extension_names)
{
    clkiln *kiln = PLAIN;
    const clkiln_facts *intel = facts_of(kiln, "intel-gpu");
    assert_true(intel->has_half && intel->has_intel_subgroups && !intel->has_double);
    const clkiln_facts *nvidia = facts_of(kiln, "nvidia");
    assert_true(nvidia->has_double && !nvidia->has_half);
    const clkiln_facts *unknown = facts_of(kiln, "unknown");
    assert_false(unknown->has_double || unknown->has_intel_subgroups);
}

CASE(every_model_builds_and_names_its_kernels)
{
    clkiln *kiln = PLAIN;
    for (cl_device_id *id = all_devices(); *id; id++) {
        use_device(open_device(*id));
        outcome built = BUILD(kiln, .source = ANY_KERNEL "kernel void other(void) {}\n");
        assert_int_equal(built.report->kernel_count, 2);
        assert_origin(built, CLKILN_ORIGIN_COMPILED);
    }
}

CASE(the_caller_can_override_facts_and_choices)
{
    use_model("unknown");
    outcome built =
        BUILD(PLAIN, .source = KERNEL("CLKILN_WARP_SIZE"), .precision = CLKILN_PRECISION_DOUBLE,
              .overrides = CLKILN_OVERRIDES(.vendor = CLKILN_VENDOR_AMD, .type = CLKILN_DEVICE_GPU,
                                            .warp_size = 24, .has_double = CLKILN_ON,
                                            .use_mad = CLKILN_OFF, .use_global_fence = CLKILN_ON));
    assert_means(built, "24");
    assert_string_equal(define_of(built, "CLKILN_VENDOR_AMD"), "1");
    assert_string_equal(define_of(built, "CLKILN_USE_STAGGERED_INDICES"), "1");
    assert_string_equal(define_of(built, "CLKILN_USE_MAD"), "0");
    assert_string_equal(define_of(built, "CLKILN_USE_GLOBAL_FENCE"), "1");
    assert_int_equal(journal_count("probe", ""), 0);
}

CASE(a_known_device_can_be_made_generic)
{
    outcome built =
        BUILD(PLAIN, .source = ANY_KERNEL, .overrides = CLKILN_OVERRIDES(.vendor = CLKILN_GENERIC));
    assert_string_equal(define_of(built, "CLKILN_VENDOR_AMD"), "undefined");
    assert_string_equal(define_of(built, "CLKILN_USE_MAD"), "0");
}

CASE(a_missing_precision_is_refused_before_compiling)
{
    clkiln *kiln = PLAIN;
    use_model("apple");
    assert_refused(TRY(kiln, .source = ANY_KERNEL, .precision = CLKILN_PRECISION_DOUBLE),
                   CLKILN_ERROR_UNSUPPORTED, "double");
    assert_refused(TRY(kiln, .source = ANY_KERNEL, .precision = CLKILN_PRECISION_COMPLEX_DOUBLE),
                   CLKILN_ERROR_UNSUPPORTED, "Apple M1");
    assert_refused(TRY(kiln, .source = ANY_KERNEL, .precision = CLKILN_PRECISION_HALF),
                   CLKILN_ERROR_UNSUPPORTED, "half");
    assert_int_equal(journal_count("compile", ""), 0);
    assert_means(BUILD(kiln, .source = KERNEL("CLKILN_PRECISION"),
                       .precision = CLKILN_PRECISION_COMPLEX_SINGLE),
                 "3232");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(tells_every_model_apart),
        FAKE_TEST(reads_names_and_vendor_queries),
        FAKE_TEST(matches_whole_extension_names),
        FAKE_TEST(every_model_builds_and_names_its_kernels),
        FAKE_TEST(the_caller_can_override_facts_and_choices),
        FAKE_TEST(a_known_device_can_be_made_generic),
        FAKE_TEST(a_missing_precision_is_refused_before_compiling),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
