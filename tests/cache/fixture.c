#include "cache/fixture.h"

#include "cache/faults.h"

test_device gpu;
test_log heard;
static size_t objects_before;

int fake_setup(void **state)
{
    const int status = scratch_setup(state);
    reset_faults();
    heard = (test_log){0};
    start_journal();
    objects_before = live_fake_objects();
    gpu = open_fake_device("amd");
    return status;
}

int fake_teardown(void **state)
{
    reset_faults();
    close_device(gpu);
    const size_t objects = live_fake_objects();
    const int status = scratch_teardown(state);
    assert_int_equal(objects, objects_before);
    assert_false(has_children());
    return status;
}

clkiln *open_kiln(const clkiln_options *options)
{
    clkiln_options ours = options ? *options : (clkiln_options){.size = sizeof ours};
    ours.log = collect_log;
    ours.log_user = &heard;
    ours.worker = ours.worker ? ours.worker : WORKER_EXECUTABLE;
    clkiln *kiln = clkiln_open(&ours, NULL);
    assert_non_null(kiln);
    return kiln;
}

const clkiln_request *with_flags(const clkiln_request *request, unsigned flags)
{
    clkiln_request *copy = keep(malloc(sizeof *copy));
    *copy = *request;
    copy->flags = flags;
    return copy;
}

const clkiln_request *marked(const char *mark, const char *action)
{
    const char *source = format("%s%s\nkernel void %s(global int *out) { *out = 7; }\n",
                                action ? "#pragma fake " : "", action ? action : "", mark);
    return with_flags(CLKILN_REQUEST(.name = format("%s", mark), .source = source), 0);
}

const clkiln_request *numbered(size_t number)
{
    return marked(format("p%03zu", number), NULL);
}

bool is_made_from(cl_program program, const clkiln_request *request)
{
    char text[4096] = "";
    return program &&
           clGetProgramInfo(program, FAKE_PROGRAM_TEXT, sizeof text, text, NULL) == CL_SUCCESS &&
           strstr(text, request->source);
}

outcome build_on(clkiln *kiln, test_device device, const clkiln_request *request)
{
    clkiln_report *report = NULL;
    cl_program program = clkiln_build(kiln, device.context, device.id, request, &report);
    const outcome built = {.error = report->error,
                           .is_hit = report->origin == CLKILN_ORIGIN_CACHE,
                           .reason = format("%s", report->reason),
                           .key = format("%s", report->key),
                           .log = format("%s", report->log),
                           .text = program ? compiled_text(program) : ""};
    clkiln_report_free(report);
    assert_int_equal(program != NULL, built.error.status == CLKILN_OK);
    if (program)
        clReleaseProgram(program);
    return built;
}

outcome run_on(test_device device, const clkiln_request *request)
{
    clkiln *kiln = open_kiln(NULL);
    const outcome built = build_on(kiln, device, request);
    clkiln_close(kiln);
    return built;
}

outcome run(const clkiln_request *request)
{
    return run_on(gpu, request);
}

outcome check_outcome(outcome built, const char *reason, const char *file, int line)
{
    if (built.error.status != CLKILN_OK || built.is_hit != !*reason ||
        strcmp(built.reason, reason) != 0) {
        fprintf(stderr, "Expected \"%s\", but %s: \"%s\" %s\n", *reason ? reason : "a hit",
                built.is_hit ? "it hit" : "it missed", built.reason, built.error.message);
        _fail(file, line);
    }
    return built;
}

clkiln_target target_of(test_device device)
{
    return clkiln_opencl_target(device.context, device.id);
}

size_t compiles_of(const char *part)
{
    return journal_count("compile", part);
}

clkiln_batch *submit(clkiln *kiln, test_device device, const clkiln_request *const *requests)
{
    clkiln_batch *batch = clkiln_batch_open(kiln, NULL, NULL, NULL);
    for (size_t i = 0; requests[i]; i++)
        assert_int_equal(clkiln_batch_add(batch, target_of(device), requests[i]), i);
    return batch;
}

clkiln_status status_at(clkiln_batch *batch, size_t index)
{
    return clkiln_batch_wait(batch, index)->error.status;
}

void close_all(clkiln_batch *batch, clkiln *kiln)
{
    clkiln_batch_close(batch);
    clkiln_close(kiln);
}

const char *cache_directory(void)
{
    const char *named = get_variable("CLKILN_CACHE_DIR");
    return named ? named : format("%s/clkiln", cache_home());
}

const char *entry_path(const char *key)
{
    return format("%s/%s.clkiln", cache_directory(), key);
}

const char *leftovers(void)
{
    const char *work = format("%s/clkiln-work", cache_directory());
    const char *ledger = format("%s/ledger\n", work);
    const char *all = list_tree(work);
    const char *at = strstr(all, ledger);
    return at ? format("%.*s%s", (int)(at - all), all, at + strlen(ledger)) : all;
}

clkiln_cache_stats maintain(clkiln_cache_action action)
{
    clkiln *kiln = open_kiln(NULL);
    clkiln_cache_stats stats = {.size = sizeof stats};
    assert_int_equal(clkiln_cache_maintain(kiln, action, &stats, NULL), CLKILN_OK);
    stats.directory = format("%s", stats.directory);
    clkiln_close(kiln);
    return stats;
}

void check_builds_despite(const char *trouble)
{
    heard = (test_log){0};
    clkiln *kiln = open_kiln(NULL);
    assert_contains(build_on(kiln, gpu, numbered(1)).text, "p001");
    assert_contains(build_on(kiln, gpu, numbered(2)).text, "p002");
    assert_contains(assert_hit(build_on(kiln, gpu, numbered(1))).text, "p001");
    assert_warnings(1);
    assert_contains(heard.text, trouble);
    const outcome warmed = build_on(kiln, gpu, with_flags(numbered(1), CLKILN_WARM));
    assert_int_equal(warmed.error.status, CLKILN_ERROR_CACHE);
    assert_contains(warmed.error.message, trouble);
    clkiln_close(kiln);
}

void check_place(const clkiln_options *options, const char *directory)
{
    clkiln *kiln = open_kiln(options);
    const outcome built = assert_compiled(build_on(kiln, gpu, numbered(1)), "first build");
    clkiln_close(kiln);
    assert_true(file_exists(format("%s/%s.clkiln", directory, built.key)));
    assert_true(kiln_is_private(directory));
}

static const char behind_wine[] = "CLKILN_TEST_WINE_POCL_CACHE";

const char *pocl_cache(void)
{
    return get_variable(get_variable(behind_wine) ? behind_wine : "POCL_CACHE_DIR");
}

void need_native_driver(void)
{
    if (get_variable(behind_wine))
        skip();
}

void pause_or_give_up(int waited, const char *condition)
{
    enum { MOST_STEPS = 9000 };
    const double step = 0.01;
    if (waited > MOST_STEPS)
        fail_msg("this never came true: %s", condition);
    kiln_sleep(step);
}

const char *order_for(const clkiln_request *request)
{
    return format("%s\n%s\n%s", model_of(gpu.id), request->name ? request->name : "",
                  request->source);
}

const clkiln_request *take_order(const char *order)
{
    char *rest = copy_text(order);
    gpu = open_fake_device(cut_at(&rest, '\n'));
    const char *name = cut_at(&rest, '\n');
    return with_flags(CLKILN_REQUEST(.name = *name ? name : NULL, .source = rest), 0);
}

int build_and_tell(const clkiln_request *request)
{
    clkiln *kiln = open_kiln(NULL);
    clkiln_report *report = NULL;
    cl_program program = clkiln_build(kiln, gpu.context, gpu.id, request, &report);
    /* A crowd may take so long to start that the first ones say what they wait for. */
    const size_t waits = count_occurrences(heard.text, "waiting for another process");
    if (!is_made_from(program, request) || heard.counts[CLKILN_LOG_WARNING] > waits) {
        fprintf(stderr, "%s%s\n", heard.text, report->error.message);
        return CHILD_FAILED;
    }
    return report->origin == CLKILN_ORIGIN_CACHE ? CHILD_HIT : CHILD_COMPILED;
}

int build_in_child(const char *order)
{
    return build_and_tell(take_order(order));
}

test_process start_build(const clkiln_request *request)
{
    return start_role(build_in_child, order_for(request));
}

int finish_child(test_process child)
{
    const test_process ended = finish_program(child);
    fputs(ended.err, stderr);
    return ended.status;
}
