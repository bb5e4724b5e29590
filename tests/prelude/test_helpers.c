/* test-prelude opencl|cuda: every helper against plain C, with each vendor's choices. */
#include "run/fixture.h"

#include <complex.h>
#include <float.h>
#include <math.h>

enum { ITEMS = 16, RESULTS = 11 };
enum { INLINES = 1, USES_MAD = 2, GLOBAL_BARRIER = 4, GLOBAL_FENCE = 8, STAGGERS = 16 };
enum { FENCES = GLOBAL_BARRIER | GLOBAL_FENCE };

typedef struct variant {
    const char *name;
    const char *device;
    int choices;
    clkiln_precision precision;
    int c_version;
    const char *options;
} variant;

/* One compile each, so the vendors share out the precisions, versions and optimisation. */
static const variant variants[] = {
    {"amd_complex_single", "amd-gpu", USES_MAD | STAGGERS, 3232, 0, ""},
    {"nvidia_double_c11", "nvidia-gpu", INLINES, 64, 110, ""},
    {"intel_single_c11_unoptimised", "intel-gpu", 0, 32, 110, "-cl-opt-disable"},
    {"arm_complex_double", "arm-gpu", INLINES | FENCES, 6464, 0, ""},
    {"qualcomm_single", "qualcomm-gpu", INLINES | USES_MAD | FENCES, 32, CLKILN_C_HIGHEST, ""},
    {"apple_complex_single_unoptimised", "apple-gpu", 0, 3232, 0, "-cl-opt-disable"},
    {"qualcomm_half", "qualcomm-gpu", INLINES | USES_MAD | FENCES, 16, 0, ""},
};

static int bits_of(const variant *variant)
{
    return (int)variant->precision % 100;
}

static bool is_complex(const variant *variant)
{
    return variant->precision > 100;
}

static clkiln_program *build_variant(const variant *variant)
{
    const clkiln_define defines[] = {
        clkiln_define_raw("NUMBER", bits_of(variant) == 64 ? "double" : "float"),
        clkiln_define_integer("RESULTS", RESULTS),
        clkiln_define_integer("INLINES", INLINES),
        clkiln_define_integer("USES_MAD", USES_MAD),
        clkiln_define_integer("GLOBAL_BARRIER", GLOBAL_BARRIER),
        clkiln_define_integer("GLOBAL_FENCE", GLOBAL_FENCE)};
    const bool is_opencl = run.backend == CLKILN_BACKEND_OPENCL;
    return build(CLKILN_REQUEST(.file = "helpers.cl", .defines = defines,
                                .define_count = COUNT(defines), .as_device = variant->device,
                                .math = CLKILN_MATH_DEFAULT, .precision = variant->precision,
                                .c_version = is_opencl ? variant->c_version : 0,
                                .options = is_opencl ? variant->options : NULL));
}

/* Numbers travel as doubles for double precision, and otherwise as floats. */
static void compute(clkiln_program *program, bool is_double, const double complex *in,
                    double complex *out)
{
    float complex narrow[ITEMS * 3];
    for (size_t i = 0; !is_double && i < COUNT(narrow); i++)
        narrow[i] = (float complex)in[i];
    const size_t size = is_double ? sizeof *in : sizeof *narrow;
    clkiln_buffer *input = buffer_of(is_double ? (const void *)in : narrow, ITEMS * 3 * size);
    clkiln_buffer *output = buffer_of(NULL, ITEMS * RESULTS * size);
    const clkiln_grid grid = {.groups = {ITEMS}, .group_size = {1}};
    assert_done(clkiln_launch(function_of(program, "arithmetic"), &grid,
                              CLKILN_ARGS(clkiln_arg_buffer(input), clkiln_arg_buffer(output)),
                              &run.error));
    const void *results = contents_of(output);
    for (size_t i = 0; i < ITEMS * RESULTS; i++)
        out[i] =
            is_double ? ((const double complex *)results)[i] : ((const float complex *)results)[i];
}

static void check_item(const variant *variant, const double complex *in, const double complex *out,
                       size_t result_count)
{
    const double complex a = in[0], b = in[1], c = in[2];
    const int bits = bits_of(variant), size = bits / 8;
    const double complex expected[RESULTS] = {a / b,
                                              cabs(a),
                                              a + b,
                                              a - b,
                                              a * b,
                                              a * b + c,
                                              a * creal(b),
                                              -a,
                                              conj(a),
                                              (creal(a) + 1) * (creal(b) + 1) + creal(c),
                                              is_complex(variant) ? 2 * size + I : size};
    const double epsilon = bits == 16 ? 0x1p-10 : bits == 32 ? FLT_EPSILON : DBL_EPSILON;
    for (size_t i = 0; i < result_count; i++)
        if (!(cabs(out[i] - expected[i]) <= 8 * epsilon * cabs(expected[i])))
            fail_msg("result %zu is %.17g%+.17gi, not %.17g%+.17gi", i, creal(out[i]),
                     cimag(out[i]), creal(expected[i]), cimag(expected[i]));
}

/* Odd quarters: never 0, and their sums and products are exact even in half precision. */
static double random_number(test_random *random)
{
    return ((double)random_below(random, 16) - 7.5) / 2;
}

static void check_arithmetic(const variant *variant, clkiln_program *program)
{
    /* Item 0 is so large that its squares overflow, which division and abs must survive. */
    const int bits = bits_of(variant);
    const double large = bits == 16 ? 0x1p10 : bits == 32 ? 0x1p100 : 0x1p900;
    test_random random = {4};
    double complex in[ITEMS * 3], out[ITEMS * RESULTS];
    for (size_t i = 0; i < COUNT(in); i++) {
        const double re = random_number(&random), im = random_number(&random);
        in[i] = (is_complex(variant) ? re + im * I : re) * (i < 3 ? large : 1);
    }
    compute(program, bits == 64, in, out);
    for (size_t item = 0; item < ITEMS; item++)
        check_item(variant, &in[3 * item], &out[RESULTS * item], item == 0 ? 2 : RESULTS);
}

/* Checks that every id occurs once, and returns the choices that the kernel showed. */
static int check_group_ids(clkiln_program *program, size_t nx, size_t ny, size_t nz)
{
    const size_t count = nx * ny * nz;
    clkiln_buffer *ids = buffer_of(NULL, 3 * count * sizeof(int));
    clkiln_buffer *shown = buffer_of(NULL, sizeof(int));
    const clkiln_grid grid = {.groups = {nx, ny, nz}, .group_size = {3, 1, 1}};
    assert_done(clkiln_launch(function_of(program, "group_ids"), &grid,
                              CLKILN_ARGS(clkiln_arg_buffer(ids), clkiln_arg_buffer(shown)),
                              &run.error));
    int choices = *(const int *)contents_of(shown);
    bool *seen = keep(calloc(count, sizeof *seen));
    const unsigned *id = contents_of(ids);
    for (size_t group = 0; group < count; group++, id += 3) {
        assert_true(id[0] < nx && id[1] < ny && id[2] < nz);
        const size_t place = (id[2] * ny + id[1]) * nx + id[0];
        assert_false(seen[place]);
        seen[place] = true;
        choices |= place != group ? STAGGERS : 0;
    }
    return choices;
}

static const variant *current;

static void helpers_match_plain_c(void **state)
{
    (void)state;
    const variant *variant = current++;
    const clkiln_facts *facts = clkiln_device_facts(run.kiln, clkiln_queue_target(run.queue), NULL);
    if ((bits_of(variant) == 16 && !facts->has_half) ||
        (bits_of(variant) == 64 && !facts->has_double))
        skip();
    clkiln_program *program = build_variant(variant);
    check_arithmetic(variant, program);
    assert_int_equal(check_group_ids(program, 6, 4, 2), variant->choices);
    for (size_t nx = 1; nx <= 5; nx++)
        for (size_t ny = 1; ny <= 5; ny++)
            check_group_ids(program, nx, ny, 1);
}

static int test_variants(void)
{
    struct CMUnitTest tests[COUNT(variants)];
    for (size_t i = 0; i < COUNT(variants); i++) {
        tests[i] = (struct CMUnitTest)TEST(helpers_match_plain_c);
        tests[i].name = variants[i].name;
    }
    current = variants;
    return cmocka_run_group_tests(tests, NULL, NULL);
}

int main(int argc, char **argv)
{
    need_results();
    use_real_driver();
    return run_suite(argv[argc - 1], KERNEL_DIR, test_variants);
}
