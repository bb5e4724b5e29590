/* Resources in entries, and limits on them. The figures are planted, so that no compiler decides
 * them; tests/vendors and tests/cuda have real ones. */
#include "cache/fixture.h"

#include "pipeline/handle.h"
#include "task/artifact.h"

static const char unmeasured[] = "its entry did not have the kernels' resources";
static const char source[] = "#include \"heavy.h\"\n"
                             "kernel void light(global int *out) { *out = 1; }\n";

static void write_sources(void)
{
    write_file("main.cl", source);
    write_file("heavy.h", "// Not a declaration: heavy(out);\n"
                          "kernel void\n"
                          "    heavy (global int *out) { *out = 2; }\n");
}

static clkiln_report *warm(const clkiln_request *request)
{
    clkiln *kiln = open_kiln(NULL);
    clkiln_report *report = NULL;
    clkiln_warm(kiln, target_of(gpu), request, &report);
    clkiln_close(kiln);
    return report;
}

static kiln_artifact read_entry(const char *key, kiln_arena *arena)
{
    enum { HEADER_SIZE = 24 };
    size_t size = 0;
    const char *bytes = read_file(entry_path(key), &size);
    kiln_reader in = {.rest = {bytes + HEADER_SIZE, size - HEADER_SIZE}};
    const kiln_artifact artifact = kiln_get_stored_artifact(&in, KILN_ARTIFACT_PROGRAM, arena);
    assert_false(in.failed);
    return artifact;
}

static void write_entry(const char *key, const kiln_artifact *artifact, kiln_arena *arena)
{
    kiln_record_id id = {.kind = KILN_RECORD_PROGRAM};
    assert_true(kiln_hash_parse(key, &id.key));
    kiln_text payload = {.arena = arena};
    kiln_put_stored_artifact(&payload, artifact);
    clkiln *kiln = open_kiln(NULL);
    assert_true(kiln_cache_store(&kiln->cache, id, kiln_text_bytes(&payload), NULL));
    clkiln_close(kiln);
}

/* "heavy" gets 200 registers and spills 16 bytes, and any other kernel 20 and none. */
static void plant_figures(const clkiln_request *request)
{
    kiln_arena arena = {0};
    const char *key = assert_compiled(run(request), "first build").key;
    kiln_artifact artifact = read_entry(key, &arena);
    clkiln_resources *rows = kiln_artifact_start_resources(&artifact, &arena);
    for (size_t i = 0; i < artifact.kernels.count / 2; i++) {
        const bool is_heavy = strcmp(artifact.kernels.items[2 * i], "heavy") == 0;
        rows[i].figures[CLKILN_REGISTERS] = is_heavy ? 200 : 20;
        rows[i].figures[CLKILN_SPILL_BYTES] = is_heavy ? 16 : 0;
    }
    write_entry(key, &artifact, &arena);
    kiln_arena_free(&arena);
}

#define LIMITED(...)                                                                               \
    CLKILN_REQUEST(.file = "main.cl", .limits = (const clkiln_limit[]){__VA_ARGS__},               \
                   .limit_count = COUNT(((const clkiln_limit[]){__VA_ARGS__})))

static void a_hit_has_the_figures_of_each_kernel(void **state)
{
    (void)state;
    write_sources();
    plant_figures(CLKILN_REQUEST(.file = "main.cl"));
    clkiln_report *report = warm(CLKILN_REQUEST(.file = "main.cl", .flags = CLKILN_RESOURCES));
    assert_int_equal(report->origin, CLKILN_ORIGIN_CACHE);
    assert_int_equal(report->kernel_count, 2);
    assert_string_equal(report->arch, "");
    for (size_t i = 0; i < report->kernel_count; i++) {
        const clkiln_resources *row = &report->resources[i];
        assert_string_equal(row->kernel, report->kernels[i].name);
        assert_int_equal(row->figures[CLKILN_REGISTERS], strcmp(row->kernel, "heavy") ? 20 : 200);
        assert_int_equal(row->figures[CLKILN_LOCAL_BYTES], CLKILN_NOT_TOLD);
    }
    clkiln_report_free(report);
}

static void a_kernel_above_a_limit_fails_at_its_line(void **state)
{
    (void)state;
    write_sources();
    plant_figures(CLKILN_REQUEST(.file = "main.cl"));
    clkiln_report *report = warm(LIMITED({CLKILN_SPILL_BYTES, 0}, {CLKILN_REGISTERS, 199}));
    assert_int_equal(report->error.status, CLKILN_ERROR_RESOURCES);
    assert_contains(report->error.message, "kernel heavy has registers 200 on gfx");
    assert_contains(report->error.message, "; the limit is 199 (and 1 more)");
    assert_int_equal(report->diagnostic_count, 2);
    const clkiln_diagnostic *spill = &report->diagnostics[1];
    assert_contains(spill->message, "spill_bytes 16");
    assert_string_equal(spill->file, scratch_path("heavy.h"));
    assert_int_equal(spill->line, 3);
    assert_int_equal(spill->column, 5);
    clkiln_report_free(report);

    const outcome built = run(LIMITED({CLKILN_SPILL_BYTES, 15}));
    assert_int_equal(built.error.status, CLKILN_ERROR_RESOURCES);
    assert_string_equal(built.text, "");
    assert_int_equal(compiles_of("light"), 1);
}

static void a_kernel_with_no_single_place_fails_in_the_main_file(void **state)
{
    (void)state;
    write_sources();
    write_file("main.cl", format("#if 0\nvoid heavy(void);\n#endif\n%s", source));
    plant_figures(CLKILN_REQUEST(.file = "main.cl"));
    clkiln_report *report = warm(LIMITED({CLKILN_SPILL_BYTES, 0}));
    assert_string_equal(report->diagnostics[0].file, scratch_path("main.cl"));
    assert_int_equal(report->diagnostics[0].line, 0);
    clkiln_report_free(report);
}

static void the_last_limit_counts_and_its_own_figure_passes(void **state)
{
    (void)state;
    write_sources();
    plant_figures(CLKILN_REQUEST(.file = "main.cl"));
    assert_hit(run(LIMITED({CLKILN_SPILL_BYTES, 0}, {CLKILN_SPILL_BYTES, 16})));
    assert_hit(run(LIMITED({CLKILN_SPILL_BYTES, 0}, {CLKILN_SPILL_BYTES, CLKILN_NO_LIMIT})));
    assert_int_equal(run(LIMITED({CLKILN_SPILL_BYTES, 16}, {CLKILN_SPILL_BYTES, 0})).error.status,
                     CLKILN_ERROR_RESOURCES);
}

static void a_limit_on_a_figure_that_is_not_told_is_a_note(void **state)
{
    (void)state;
    write_sources();
    plant_figures(CLKILN_REQUEST(.file = "main.cl"));
    clkiln_report *report = warm(LIMITED({CLKILN_LOCAL_BYTES, 0}, {CLKILN_REGISTERS, 200}));
    assert_int_equal(report->error.status, CLKILN_OK);
    assert_int_equal(report->note_count, 1);
    assert_contains(report->notes[0], "the limit on local_bytes is not checked");
    clkiln_report_free(report);
}

static void a_bad_limit_is_refused(void **state)
{
    (void)state;
    write_sources();
    const clkiln_request *const requests[] = {
        LIMITED({CLKILN_RESOURCE_COUNT, 1}), LIMITED({(clkiln_resource)-1, 1}),
        LIMITED({CLKILN_REGISTERS, -1}), CLKILN_REQUEST(.file = "main.cl", .limit_count = 1)};
    for (size_t i = 0; i < COUNT(requests); i++) {
        const clkiln_error error = run(requests[i]).error;
        assert_int_equal(error.status, CLKILN_ERROR_INPUT);
        assert_contains(error.message, "limits[0]");
    }
}

static void a_released_entry_hits_until_resources_are_asked_for(void **state)
{
    (void)state;
    write_sources();
    const clkiln_request *plain = CLKILN_REQUEST(.file = "main.cl");
    const char *key = run(plain).key;
    kiln_arena arena = {0};
    const kiln_artifact whole = read_entry(key, &arena);
    write_entry(
        key, &(kiln_artifact){.kernels = whole.kernels, .binary = whole.binary, .is_final = true},
        &arena);
    kiln_arena_free(&arena);
    assert_hit(run(plain));
    assert_compiled(run(with_flags(plain, CLKILN_RESOURCES)), unmeasured);
    assert_hit(run(with_flags(plain, CLKILN_RESOURCES)));
    assert_hit(run(plain));
}

/* A plain build on PoCL makes no binary, so it would leave nothing to store the figures with. */
static void measuring_keeps_what_warming_stored(void **state)
{
    (void)state;
    write_sources();
    const test_device pocl = open_fake_device("pocl");
    const clkiln_request *plain = CLKILN_REQUEST(.file = "main.cl");
    const char *key = run_on(pocl, with_flags(plain, CLKILN_WARM)).key;
    kiln_arena arena = {0};
    kiln_artifact before = read_entry(key, &arena);
    before.resources = NULL;
    write_entry(key, &before, &arena);
    assert_compiled(run_on(pocl, with_flags(plain, CLKILN_RESOURCES)), unmeasured);
    const kiln_artifact after = read_entry(key, &arena);
    assert_true(after.is_measured && after.is_final);
    assert_int_equal(after.binary.size, before.binary.size);
    assert_memory_equal(after.binary.data, before.binary.data, before.binary.size);
    assert_hit(run_on(pocl, with_flags(plain, CLKILN_RESOURCES)));
    kiln_arena_free(&arena);
    close_device(pocl);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FAKE_TEST(a_hit_has_the_figures_of_each_kernel),
        FAKE_TEST(a_kernel_above_a_limit_fails_at_its_line),
        FAKE_TEST(a_kernel_with_no_single_place_fails_in_the_main_file),
        FAKE_TEST(the_last_limit_counts_and_its_own_figure_passes),
        FAKE_TEST(a_limit_on_a_figure_that_is_not_told_is_a_note),
        FAKE_TEST(a_bad_limit_is_refused),
        FAKE_TEST(a_released_entry_hits_until_resources_are_asked_for),
        FAKE_TEST(measuring_keeps_what_warming_stored),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
