/* Plays each scene again and again, with a later allocation or driver call failing each time. An
 * error or the right result must come back, and nothing wrong may stay behind. */
#include "faults/allocator.h"
#include "faults/scenes.h"

#include <dirent.h>

typedef enum fault_kind { ONE_ALLOCATION, ALL_LATER_ALLOCATIONS, DRIVER_CALL } fault_kind;

enum { MOST_CALLS_OF_A_WORKER = 60 };

static const char *const fault_names[] = {"allocation", "every allocation from", "driver call"};
static fault_kind kind;
static size_t nth; /* 0: no fault */
static const scene *playing;
static performance now;

static void start_faults(void)
{
    char call[32];
    snprintf(call, sizeof call, "any:%zu", nth);
    if (kind != DRIVER_CALL)
        fail_allocation(nth, kind == ALL_LATER_ALLOCATIONS);
    else if (nth)
        setenv("FAKE_ICD_FAIL", call, 1);
}

static void expect(bool holds, const char *promise)
{
    if (holds)
        return;
    fprintf(stderr, "first error: %s\nseen:\n%s", now.result.first_error, now.result.seen);
    fail_msg("%s, failing %s %zu: %s", playing->name, fault_names[kind], nth, promise);
}

static size_t open_descriptors(void)
{
    size_t count = 0;
    DIR *folder = opendir("/proc/self/fd");
    for (; folder && readdir(folder); count++)
        ;
    assert_true(folder && closedir(folder) == 0);
    return count;
}

/* Returns whether the fault struck. */
static bool play(void (*action)(performance *))
{
    const size_t descriptors = open_descriptors();
    const size_t objects = live_fake_objects();
    const size_t failures = failed_allocations() + failed_fake_calls();
    const long allocations = live_allocations();
    now.result = (outcome){0};
    action(&now);
    fail_allocation(0, false);
    unsetenv("FAKE_ICD_FAIL");
    expect(live_allocations() == allocations, "no memory leaks");
    expect(live_fake_objects() == objects, "no driver object leaks");
    expect(open_descriptors() == descriptors, "no descriptor leaks");
    expect(!now.result.has_vague_error, "an error says what happened");
    return failed_allocations() + failed_fake_calls() > failures;
}

static const char *seen_without_faults(void (*action)(performance *))
{
    play(action);
    expect(!now.result.errors, "all goes well without a fault");
    return format("%s", now.result.seen);
}

static void check_what_stays(const char *cache, const char *built)
{
    expect(!*list_tree(getenv("TMPDIR")), "no temporary file stays");
    const char *entries = list_tree(cache);
    expect(!strstr(entries, ".lock") && !strstr(entries, "partial"), entries);
    if (strstr(entries, ".clkiln") || playing->needs_filled_cache)
        expect(strcmp(seen_without_faults(build_everything), built) == 0, "the cache is right");
}

static void try_each_fault(void **state)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    setenv("FAKE_ICD_DEVICES", playing->model, 1);
    now = (performance){.device = open_fake_device(playing->model), .start_faults = start_faults};
    write_kernels();
    nth = 0;
    const char *built = seen_without_faults(build_everything);
    if (!playing->needs_filled_cache)
        remove_tree(cache);
    const char *right = seen_without_faults(playing->play);
    check_what_stays(cache, built);
    /* A worker counts its own calls, and what fails there cannot be seen from here. */
    const size_t least = kind == DRIVER_CALL && playing->uses_workers ? MOST_CALLS_OF_A_WORKER : 0;
    size_t errors = 0;
    for (bool has_struck = true; has_struck || nth < least;) {
        nth++;
        if (!playing->needs_filled_cache)
            remove_tree(cache);
        has_struck = play(playing->play);
        expect(now.result.errors || strcmp(now.result.seen, right) == 0, "the result is right");
        errors += now.result.errors > 0;
        check_what_stays(cache, built);
    }
    print_message("%zu faults, %zu of them errors\n", nth - 1, errors);
    assert_true(errors > 0 || kind == DRIVER_CALL);
    close_device(now.device);
    (void)state;
}

static int choose_scene(void **state)
{
    playing = *state;
    return scratch_setup(state);
}

int main(int argc, char **argv)
{
    struct CMUnitTest *tests = calloc(scene_count, sizeof *tests);
    kind = argc < 2 || strcmp(argv[1], "allocation") == 0 ? ONE_ALLOCATION
           : strcmp(argv[1], "exhaustion") == 0           ? ALL_LATER_ALLOCATIONS
                                                          : DRIVER_CALL;
    for (size_t i = 0; tests && i < scene_count; i++)
        tests[i] = (struct CMUnitTest){scenes[i].name, try_each_fault, choose_scene,
                                       scratch_teardown, (void *)&scenes[i]};
    use_fake_driver();
    const int failures =
        _cmocka_run_group_tests("faults", tests, tests ? scene_count : 0, NULL, NULL);
    free(tests);
    return failures;
}
