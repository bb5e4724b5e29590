/* `clkiln run --report` and what --warm says afterwards. */
#include "harness.h"

#define STEP(...) "run", __VA_ARGS__, ";"
#define PLAY(...) STEP(APPLICATION, __VA_ARGS__)
#define REPORT(...)                                                                                \
    (expect(0, CLKILN("run", "--report=r.json", "--", __VA_ARGS__)), json_file("r.json"))
#define WARM(status, ...) expect((status), CLKILN("run", "--warm", "--", __VA_ARGS__)).err

static void a_report_is_written_even_with_no_programs(void **state)
{
    (void)state;
    expect(7, CLKILN("run", "--report=r.json", "--", SCRIPT, "exit", "7"));
    json_t *report = json_file("r.json");
    assert_at(report, "ok", "true");
    assert_at(report, "programs", "[]");
    assert_true(json_real_value(at(report, "ms")) > 0);
    assert_string_equal(list_tree("."), "./r.json\n");
    assert_no_temporary_files();
}

static void a_report_has_the_members_of_a_build(void **state)
{
    (void)state;
    write_file("a.cl", "#pragma fake warning careful\n" KERNEL("a"));
    const test_process run = expect(0, CLKILN("run", "--report=r.json", "--", CLKILN_EXECUTABLE,
                                              "build", "--json", "--as=arm-gpu", "-DN=2", "a.cl"));
    const char *built = text_at(json_output(run), "programs/0");
    json_t *program = at(json_file("r.json"), "programs/0");
    const char *device = text_at(program, "device");
    json_object_del(program, "device");
    assert_string_equal(keep(json_dumps(program, JSON_COMPACT)), built);
    assert_contains(built, "\"message\":\"careful\"");
    assert_at(CLKILN_JSON(0, "info", "--device=gpu"), "devices/0/name", device);
}

static void a_report_has_every_process_in_order(void **state)
{
    (void)state;
    json_t *report = REPORT(SCRIPT, PLAY("plain", "inspect"), PLAY("broken"), PLAY("plain"));
    assert_string_equal(of_each_program(report, "name"), "plain | probe | plain");
    assert_string_equal(of_each_program(report, "origin"), "compiled | compiled | cache");
    assert_string_equal(of_each_program(report, "ok"), "true | false | true");
    assert_at(report, "programs/1/status", "CLKILN_ERROR_COMPILE");
    assert_at(report, "ok", "false");
}

static void an_outer_run_has_the_builds_of_an_inner_one(void **state)
{
    (void)state;
    expect(0, CLKILN("run", "--report=r.json", "--record=rec", "--", SCRIPT,
                     STEP(CLKILN_EXECUTABLE, "run", "--", APPLICATION, "plain"),
                     STEP(CLKILN_EXECUTABLE, "run", "--report=inner.json", "--", APPLICATION,
                          "dated")));
    assert_string_equal(of_each_program(json_file("inner.json"), "name"), "dated");
    assert_string_equal(of_each_program(json_file("r.json"), "name"), "plain | dated");
    assert_string_equal(of_each_program(json_file("rec/kernels.json"), "name"), "plain | dated");
    assert_contains(WARM(0, CLKILN_EXECUTABLE, "run", "--", APPLICATION, "dated"),
                    "dated: it uses");
    assert_no_temporary_files();
}

static void a_failed_command_that_built_nothing_keeps_the_recording(void **state)
{
    (void)state;
    expect(0, CLKILN("run", "--record=rec", "--", APPLICATION, "plain"));
    const char *said = expect(1, CLKILN("run", "--record=rec", "--", SCRIPT, "exit", "1")).err;
    assert_string_equal(of_each_program(json_file("rec/kernels.json"), "name"), "plain");
    assert_contains(said, "so rec is left as it was");
    expect(0, CLKILN("run", "--record=rec", "--", SCRIPT));
    assert_at(json_file("rec/kernels.json"), "programs", "[]");
}

static void threads_and_forks_lose_nothing(void **state)
{
    (void)state;
    expect(0, CLKILN("run", "--report=r.json", "--record=rec", "--", APPLICATION, "crowd"));
    assert_int_equal(json_array_size(at(json_file("r.json"), "programs")), 160);
    assert_int_equal(json_array_size(at(json_file("rec/kernels.json"), "programs")), 10);
}

static void a_killed_process_keeps_what_it_finished(void **state)
{
    (void)state;
    expect(KILN_STATUS_KILLED,
           CLKILN("run", "--report=r.json", "--", APPLICATION, "plain", "killed"));
    assert_string_equal(of_each_program(json_file("r.json"), "name"), "plain | last");
    assert_no_temporary_files();
}

static void only_a_damaged_event_is_worth_a_warning(void **state)
{
    (void)state;
    test_process run = CLKILN("run", "--report=r.json", "--", SCRIPT, PLAY("plain"), "write",
                              "@/events/partial-1");
    assert_string_equal(expect(0, run).err, "");
    run = CLKILN("run", "--report=r.json", "--", SCRIPT, PLAY("plain"), "write", "@/events/1");
    assert_contains(expect(0, run).err, "some builds are not accounted for");
    assert_string_equal(of_each_program(json_file("r.json"), "name"), "plain");
}

static void a_lost_journal_fails_no_build(void **state)
{
    (void)state;
    const test_process run =
        CLKILN("run", "--report=r.json", "--", SCRIPT, "remove", "@", PLAY("plain"));
    assert_string_equal(expect(0, run).out, "compiled ");
    assert_contains(run.err, "some builds are not accounted for");
    assert_no_temporary_files();
}

static void only_what_is_asked_for_is_written(void **state)
{
    (void)state;
    assert_string_equal(CLKILN("run", "--", SCRIPT, PLAY("plain"), "survey", "@").out,
                        "compiled seen\n");
    assert_string_equal(CLKILN("run", "--report=r", "--", SCRIPT, PLAY("plain"), "survey", "@").out,
                        "cache events/\nseen\n");
    assert_contains(CLKILN("run", "--record=d", "--", SCRIPT, PLAY("plain"), "survey", "@").out,
                    "a source in programs/");
}

static void an_output_that_cannot_be_written_stops_the_run_early(void **state)
{
    (void)state;
    write_file("file", "");
    const char *const options[] = {"--report=missing/r.json", "--report=.", "--record=file/rec"};
    for (size_t i = 0; i < COUNT(options); i++)
        assert_contains(expect(125, CLKILN("run", options[i], "--", SCRIPT, "write", "ran")).err,
                        "cannot write");
    assert_string_equal(list_tree("."), "./file\n");
}

static void warming_is_silent_when_all_is_stored(void **state)
{
    (void)state;
    const char *const models[] = {"pocl", "nvidia", "amd"};
    for (size_t i = 0; i < COUNT(models); i++) {
        set_variable("FAKE_ICD_DEVICES", models[i]);
        assert_string_equal(WARM(0, APPLICATION, "plain", "batch"), "");
        assert_string_equal(WARM(0, APPLICATION, "plain", "batch"), "");
    }
}

static void warming_names_what_it_could_not_store(void **state)
{
    (void)state;
    const char *said = WARM(0, APPLICATION, "dated", "plain", "dated", "broken", "unpinned");
    assert_contains(said, "these programs are not stored in their fastest form:\n"
                          "  dated: it uses __DATE__, __TIME__ or __TIMESTAMP__\n"
                          "  probe: it does not compile\n"
                          "  loose: unpinned: ");
    assert_lacks(said, "plain");
}

static void warming_reports_trouble_with_the_cache(void **state)
{
    (void)state;
    assert_contains(WARM(0, SCRIPT, "set", "CLKILN_NO_CACHE", "1", PLAY("plain")),
                    "plain: the cache is off");
    assert_contains(WARM(0, SCRIPT, PLAY("plain"), STEP(CLKILN_EXECUTABLE, "cache", "clear")),
                    "plain: its entry was removed during the run");
    make_directory("open");
    set_access("open", KILN_ACCESS_OTHERS_WRITE);
    assert_contains(WARM(0, SCRIPT, "set", "CLKILN_CACHE_DIR", "open", PLAY("plain")),
                    "plain: other users can write to the cache");
}

static void warming_notices_a_missing_last_step(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "nvidia");
    assert_contains(WARM(0, SCRIPT, "set", "CLKILN_JOBS", "0", PLAY("plain")),
                    "plain: only a worker process can make its fastest form");
}

static void warming_names_a_header_that_the_application_removed(void **state)
{
    (void)state;
    set_variable("FAKE_ICD_DEVICES", "pocl");
    write_file("a.cl", "#include <v.h>\n" KERNEL("a"));
    write_file("inc/v.h", "#define V 1\n");
    assert_contains(WARM(0, APPLICATION, "bare", "a.cl", "-Iinc", "remove", "inc/v.h"),
                    "inc/v.h has changed or gone since the application built it");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_report_is_written_even_with_no_programs),
        TEST(a_report_has_the_members_of_a_build),
        TEST(a_report_has_every_process_in_order),
        TEST(an_outer_run_has_the_builds_of_an_inner_one),
        TEST(a_failed_command_that_built_nothing_keeps_the_recording),
        TEST(threads_and_forks_lose_nothing),
        TEST(a_killed_process_keeps_what_it_finished),
        TEST(only_a_damaged_event_is_worth_a_warning),
        TEST(a_lost_journal_fails_no_build),
        TEST(only_what_is_asked_for_is_written),
        TEST(an_output_that_cannot_be_written_stops_the_run_early),
        TEST(warming_is_silent_when_all_is_stored),
        TEST(warming_names_what_it_could_not_store),
        TEST(warming_reports_trouble_with_the_cache),
        TEST(warming_notices_a_missing_last_step),
        TEST(warming_names_a_header_that_the_application_removed),
    };
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
