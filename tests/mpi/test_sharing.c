/* Who reads, who compiles and who stores, on 16 ranks and the fake driver. */
#include "mpi/ranks.h"

#include <sys/inotify.h>
#include <unistd.h>

static const clkiln_request heat = {.size = sizeof heat, .file = "heat.cl"};

static void write_heat(void)
{
    write_source("heat.cl", "#include \"common/step.h\"\nkernel void heat(global int *out) {}\n");
    write_source("common/step.h", "int the_step;\n#pragma fake warning mind the step\n");
}

static void sixteen_ranks_make_one_compile(void **state)
{
    (void)state;
    write_heat();
    const built result = has_program(build("pocl", &heat));
    assert_contains(compiled_text(result.program), "int the_step;");
    assert_int_equal(total("compile", ""), 1);
    assert_int_equal(total("load", ""), 15);
    assert_int_equal(result.report->origin, CLKILN_ORIGIN_COMPILED);
    assert_string_equal(result.report->reason, "first build");
    assert_int_equal(*list_tree(getenv("XDG_CACHE_HOME")) != '\0', rank == 0);
    assert_string_equal(said.text, "");
}

static const char *describe(const clkiln_report *report)
{
    const char *text = format("%s|%s|%s|%s|%d|%s|%s", report->name, report->key, report->log,
                              report->options, report->warp_size, report->root, report->source);
    for (size_t i = 0; i < report->diagnostic_count; i++) {
        const clkiln_diagnostic *item = &report->diagnostics[i];
        text = format("%s|%s:%d:%d:%d:%s:%s", text, item->file, item->line, item->column,
                      item->severity, item->message, item->source_line);
    }
    for (size_t i = 0; i < report->file_count; i++) {
        const clkiln_source_file *item = &report->files[i];
        text = format("%s|%s:%s:%zu:%s:%s", text, item->file.name, item->path, item->file.length,
                      item->file.text ? item->file.text : "-",
                      item->file.same_as ? item->file.same_as : "-");
    }
    for (size_t i = 0; i < report->define_count; i++)
        text = format("%s|%s=%s", text, report->defines[i].name, report->defines[i].value);
    for (size_t i = 0; i < report->kernel_count; i++)
        text = format("%s|%s", text, report->kernels[i].name);
    for (size_t i = 0; i < report->note_count; i++)
        text = format("%s|%s", text, report->notes[i]);
    return text;
}

static void each_report_is_that_of_an_ordinary_build(void **state)
{
    (void)state;
    write_heat();
    write_source("forced.h", "int forced = CLKILN_WARP_SIZE;\n");
    const clkiln_file of_handle[] = {{.name = "a/table.h", .text = "int table;\n"},
                                     {.name = "b/link.h", .same_as = "a/table.h"},
                                     {.name = "c/link.h", .text = "", .same_as = "a/table.h"}};
    const clkiln_file of_request = {.name = "own.h", .text = "#include \"c/link.h\"\n"};
    const clkiln_define defines[] = {clkiln_define_raw("TWICE(x)", "2 * x"),
                                     clkiln_define_remove("EARLY")};
    const clkiln_request *request =
        CLKILN_REQUEST(.file = "heat.cl", .defines = defines, .define_count = 2,
                       .files = &of_request, .file_count = 1,
                       .options = "-I b -include forced.h -cl-mad-enable",
                       .preamble = "#include <link.h>\n#include \"own.h\"\n",
                       .as_device = "arm-gpu", .flags = CLKILN_SHOW_SOURCE);
    clkiln *kiln =
        open_handle(CLKILN_OPTIONS(.files = of_handle, .file_count = 3, .options = "-DEARLY"));
    const test_device device = fake_device("amd");
    const clkiln_report *ours = has_program(build_on(MPI_COMM_WORLD, kiln, device, request)).report;
    assert_int_equal(ours->diagnostic_count, 1);
    assert_int_equal(ours->kernel_count, 1);
    assert_same_everywhere(describe(ours));
    if (rank != 0)
        return;
    clkiln_report *ordinary = NULL;
    clReleaseProgram(clkiln_build(kiln, device.context, device.id, request, &ordinary));
    assert_int_equal(ordinary->origin, CLKILN_ORIGIN_CACHE);
    assert_string_equal(describe(ordinary), describe(ours));
    clkiln_report_free(ordinary);
}

/* Opens that follow each other are reported as one unless the closes are watched too. */
static int count_opens(int watcher)
{
    int count = 0;
    struct inotify_event event;
    while (read(watcher, &event, sizeof event) == sizeof event)
        count += (event.mask & IN_OPEN) != 0;
    close(watcher);
    return count;
}

/* nekRS#330: even where every rank could read the files, one does. */
static void a_shared_source_is_opened_once(void **state)
{
    (void)state;
    write_heat();
    const int watcher = rank == 0 ? inotify_init1(IN_NONBLOCK) : -1;
    if (rank == 0)
        assert_true(inotify_add_watch(watcher, "common/step.h", IN_OPEN | IN_CLOSE) >= 0);
    clkiln *kiln = open_handle(CLKILN_OPTIONS(.root = from_reader(scratch_path(""))));
    has_program(build_on(MPI_COMM_WORLD, kiln, fake_device("nvidia"), &heat));
    assert_int_equal(total("compile", ""), 1);
    if (rank == 0)
        assert_int_equal(count_opens(watcher), 1);
}

/* occa#199: together or each by itself, ranks load a warm entry without making a lock. */
static void a_warm_entry_needs_no_lock(void **state)
{
    (void)state;
    write_heat();
    const char *cache = from_reader(scratch_path("cache"));
    clkiln *kiln =
        open_handle(CLKILN_OPTIONS(.root = from_reader(scratch_path("")), .cache_dir = cache));
    const test_device device = fake_device("pocl");
    const clkiln_target target = clkiln_opencl_target(device.context, device.id);
    if (rank == 0) {
        assert_int_equal(clkiln_warm(kiln, target, &heat, NULL), CLKILN_OK);
        remove_tree("cache/clkiln-work");
    }
    const built together = has_program(build_on(MPI_COMM_WORLD, kiln, device, &heat));
    assert_int_equal(together.report->origin, CLKILN_ORIGIN_CACHE);
    assert_contains(together.report->log, "mind the step");
    assert_int_equal(clReleaseProgram(clkiln_build(kiln, device.context, device.id, &heat, NULL)),
                     0);
    assert_int_equal(total("compile", ""), 1);
    assert_false(file_exists(format("%s/clkiln-work", cache)));
    assert_string_equal(said.text, "");
}

/* The second time, each compile waits until the other has begun. */
static void two_kinds_of_device_compile_in_parallel(void **state)
{
    (void)state;
    write_source("heat.cl", "int lanes = CLKILN_WARP_SIZE;\n");
    const char *folder = from_reader(scratch_path(""));
    setenv("FAKE_ICD_CPP", "1", 1);
    const char *model = rank % 2 ? "amd-cdna" : "nvidia";
    const built first =
        has_program(build(model, CLKILN_REQUEST(.file = "heat.cl", .options = "-DFIRST")));
    assert_contains(compiled_text(first.program), rank % 2 ? "lanes = 64" : "lanes = 32");
    assert_int_equal(total("compile", "lanes"), 2);
    setenv("FAKE_ICD_ON_COMPILE",
           format("touch %s/%d;wait %s/%d", folder, rank % 2, folder, 1 - rank % 2), 1);
    has_program(build(model, &heat));
    assert_int_equal(total("compile", "lanes"), 4);
}

static void ranks_get_their_own_defines_and_programs(void **state)
{
    (void)state;
    write_source("0.cl", "int first;\n");
    write_source("1.cl", "int second;\n");
    const clkiln_define part = clkiln_define_integer("PART", rank % 3);
    const built result =
        has_program(build("amd", CLKILN_REQUEST(.file = format("%d.cl", rank % 2), .defines = &part,
                                                .define_count = 1)));
    assert_contains(compiled_text(result.program), format("#define PART %d\n", rank % 3));
    assert_contains(compiled_text(result.program), rank % 2 ? "int second;" : "int first;");
    assert_int_equal(total("compile", ""), 6);
}

static void different_requests_with_one_key_share_a_compile(void **state)
{
    (void)state;
    write_heat();
    const char *name = format("heat of %d", rank);
    const built result = has_program(
        build("amd", CLKILN_REQUEST(.file = "heat.cl", .name = name, .flags = CLKILN_NO_CACHE)));
    assert_string_equal(result.report->name, name);
    assert_int_equal(result.report->origin, CLKILN_ORIGIN_COMPILED);
    assert_int_equal(total("compile", ""), 1);
}

static void each_kind_of_device_is_probed_once(void **state)
{
    (void)state;
    write_source("heat.cl", "int lanes = CLKILN_WARP_SIZE;\n");
    for (int run = 0; run < 2; run++) {
        const char *options = format("-DPART=%d -DRUN=%d", rank % 4, run);
        const built result = has_program(build(
            rank % 2 ? "amd-cdna" : "amd", CLKILN_REQUEST(.file = "heat.cl", .options = options)));
        assert_int_equal(result.report->warp_size, rank % 2 ? 64 : 32);
        assert_int_equal(total("probe", ""), 2);
    }
}

static void ranks_may_have_no_device_or_no_request(void **state)
{
    (void)state;
    write_heat();
    const built result = build(rank % 4 == 0 ? NULL : "amd", rank % 4 == 1 ? NULL : &heat);
    if (rank % 4 < 2)
        lacks_program(result, rank % 4 == 0 ? CLKILN_ERROR_NO_DEVICE : CLKILN_OK);
    else
        assert_contains(compiled_text(has_program(result).program), "int the_step;");
    assert_int_equal(journal_count("compile", ""), rank == 2);
    assert_int_equal(*list_tree(getenv("XDG_CACHE_HOME")) != '\0', rank == 0);
    lacks_program(build(NULL, NULL), CLKILN_OK);
    assert_string_equal(said.text, "");
}

static void a_root_counts_if_the_reader_sees_it(void **state)
{
    (void)state;
    write_source("readers/heat.cl", "int readers;\n");
    write_source("other/heat.cl", "int other;\n");
    const char *other = from_reader(scratch_path("other"));
    const char *roots[] = {"readers", other, "unseen", NULL};
    clkiln *kiln = open_handle(CLKILN_OPTIONS(.root = roots[rank % 4]));
    const test_device device = fake_device("amd");
    assert_contains(
        compiled_text(has_program(build_on(MPI_COMM_WORLD, kiln, device, &heat)).program),
        rank % 4 == 1 ? "int other;" : "int readers;");
    const clkiln_request *named = CLKILN_REQUEST(.file = "heat.cl", .root = "other");
    assert_contains(
        compiled_text(has_program(build_on(MPI_COMM_WORLD, kiln, device, named)).program),
        "int other;");
    if (rank == 0)
        setenv("CLKILN_FILE_PATH", "readers", 1);
    kiln = open_handle(CLKILN_OPTIONS(.root = other));
    assert_contains(
        compiled_text(has_program(build_on(MPI_COMM_WORLD, kiln, device, named)).program),
        "int readers;");
    assert_int_equal(total("compile", ""), 2);
}

static void a_long_source_arrives_whole(void **state)
{
    (void)state;
    const char *source = format("int first;%*sint last;\n", 300 * 1000, "");
    const built result =
        has_program(build(rank % 2 ? "amd" : "nvidia", CLKILN_REQUEST(.source = source)));
    assert_contains(compiled_text(result.program), source);
}

static void debug_info_is_compiled_on_each_rank(void **state)
{
    (void)state;
    write_heat();
    const built result =
        has_program(build("amd", CLKILN_REQUEST(.file = "heat.cl", .options = "-g")));
    assert_contains(compiled_text(result.program), "int the_step;");
    assert_int_equal(journal_count("compile", ""), 1);
    assert_int_equal(total("load", ""), 0);
}

static void warming_improves_an_entry_once(void **state)
{
    (void)state;
    write_heat();
    clkiln *kiln = open_handle(CLKILN_OPTIONS(.jobs = 1));
    const test_device device = fake_device("nvidia");
    const clkiln_request *warm = CLKILN_REQUEST(.file = "heat.cl", .flags = CLKILN_WARM);
    has_program(build_on(MPI_COMM_WORLD, kiln, device, &heat));
    assert_string_equal(has_program(build_on(MPI_COMM_WORLD, kiln, device, warm)).report->reason,
                        "its entry was not warmed yet");
    assert_int_equal(has_program(build_on(MPI_COMM_WORLD, kiln, device, warm)).report->origin,
                     CLKILN_ORIGIN_CACHE);
    assert_int_equal(total("compile", ""), 2);
}

static void one_of_like_ranks_dumps(void **state)
{
    (void)state;
    write_heat();
    setenv("CLKILN_DUMP_INTERM_FILES", "1", 1);
    setenv("CLKILN_DUMP_DIR", "dumps", 1);
    has_program(build(rank % 2 ? "arm" : "nvidia", &heat));
    assert_int_equal(count_occurrences(list_tree("dumps"), ".cl\n"), rank < 2);
}

static void the_callers_messages_are_left_alone(void **state)
{
    (void)state;
    write_heat();
    int received = -1;
    int is_done = 0;
    MPI_Request pending;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &pending);
    has_program(build(rank % 2 ? "amd" : "nvidia", &heat));
    MPI_Test(&pending, &is_done, MPI_STATUS_IGNORE);
    assert_int_equal(sum(is_done), 0);
    MPI_Send(&rank, 1, MPI_INT, rank ^ 1, 0, MPI_COMM_WORLD);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
    assert_int_equal(received, rank ^ 1);
}

/* Their readers want the same two keys in opposite order. */
static void two_communicators_share_a_cache(void **state)
{
    (void)state;
    write_heat();
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, rank / 8, rank, &half);
    clkiln *kiln = open_handle(CLKILN_OPTIONS(.root = from_reader(scratch_path("")),
                                              .cache_dir = from_reader(scratch_path("cache"))));
    setenv("FAKE_ICD_ON_COMPILE", "sleep 100", 1);
    has_program(build_on(half, kiln, fake_device((rank + rank / 8) % 2 ? "amd" : "nvidia"), &heat));
    assert_int_equal(total("compile", ""), 2);
    MPI_Comm_free(&half);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        RANK_TEST(sixteen_ranks_make_one_compile),
        RANK_TEST(each_report_is_that_of_an_ordinary_build),
        RANK_TEST(a_shared_source_is_opened_once),
        RANK_TEST(a_warm_entry_needs_no_lock),
        RANK_TEST(two_kinds_of_device_compile_in_parallel),
        RANK_TEST(ranks_get_their_own_defines_and_programs),
        RANK_TEST(different_requests_with_one_key_share_a_compile),
        RANK_TEST(each_kind_of_device_is_probed_once),
        RANK_TEST(ranks_may_have_no_device_or_no_request),
        RANK_TEST(a_root_counts_if_the_reader_sees_it),
        RANK_TEST(a_long_source_arrives_whole),
        RANK_TEST(debug_info_is_compiled_on_each_rank),
        RANK_TEST(warming_improves_an_entry_once),
        RANK_TEST(one_of_like_ranks_dumps),
        RANK_TEST(the_callers_messages_are_left_alone),
        RANK_TEST(two_communicators_share_a_cache),
    };
    use_fake_driver();
    start_ranks(16);
    return finish_ranks(cmocka_run_group_tests(tests, NULL, NULL));
}
