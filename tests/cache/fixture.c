#include "cache/fixture.h"

#include "cache/faults.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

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
    const char *named = getenv("CLKILN_CACHE_DIR");
    return named ? named : format("%s/clkiln", getenv("XDG_CACHE_HOME"));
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

void pause_or_give_up(int waited, const char *condition)
{
    enum { STEP_MICROSECONDS = 10000, MOST_STEPS = 9000 };
    if (waited > MOST_STEPS)
        fail_msg("this never came true: %s", condition);
    usleep(STEP_MICROSECONDS);
}

pid_t start_child(int (*work)(const void *argument), const void *argument)
{
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        _exit(work(argument));
    }
    return child;
}

int finish_child(pid_t child)
{
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int build_in_child(const void *request)
{
    clkiln *kiln = open_kiln(NULL);
    clkiln_report *report = NULL;
    cl_program program = clkiln_build(kiln, gpu.context, gpu.id, request, &report);
    if (!is_made_from(program, request) || heard.counts[CLKILN_LOG_WARNING])
        return CHILD_FAILED;
    return report->origin == CLKILN_ORIGIN_CACHE ? CHILD_HIT : CHILD_COMPILED;
}

/* "S 1234 ...": the state and the parent. "X 0" if there is no such process. */
static const char *status_of(pid_t process)
{
    char line[512] = "";
    const int file = open(format("/proc/%d/stat", process), O_RDONLY | O_CLOEXEC);
    const bool exists = file >= 0 && read(file, line, sizeof line - 1) > 0;
    if (file >= 0)
        close(file);
    return format("%s", exists ? strrchr(line, ')') + 2 : "X 0");
}

bool has_ended(pid_t process)
{
    return strchr("XZ", *status_of(process)) != NULL;
}

pid_t parent_of(pid_t process)
{
    return (pid_t)strtol(status_of(process) + 2, NULL, 10);
}
