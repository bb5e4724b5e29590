/* Never stale: whatever happens to a tree, clkiln's program means what `cpp` makes of the files.
 * CLKILN_TEST_TREES sets the number of trees, and CLKILN_TEST_SEED the first one. */
#include "source/meaning.h"
#include "source/tree.h"

enum { USUAL_TREES = ON_WINDOWS ? 10 : 40, STEPS = 8 };

static uint64_t seed;
static struct {
    size_t builds, programs, pinned, changed, without_table;
} tally;

static uint64_t number_from(const char *variable, uint64_t otherwise)
{
    const char *text = get_variable(variable);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

static void assert_means(const bench *on, const char *how, const char *got, const char *wanted)
{
    if (strcmp(got, wanted) == 0)
        return;
    fprintf(stderr, "clkiln: %s\ncpp:    %s\n%s\n%s\n", got, wanted, on->report->reason,
            on->report->log);
    fail_msg("the program %s differs, with CLKILN_TEST_SEED=%llu", how, (unsigned long long)seed);
}

static void check_from_memory(bench *on, clkiln_request request, const char *wanted)
{
    clkiln_report *listing = NULL;
    assert_int_equal(clkiln_inspect(on->kiln, NULL, &request, &listing), CLKILN_OK);
    /* A table serves every compiler, so it can be refused for a program that is pinned. */
    if (*listing->reason) {
        tally.without_table++;
        clkiln_report_free(listing);
        return;
    }
    clkiln_file *files = keep(calloc(listing->file_count, sizeof *files));
    for (size_t i = 0; i < listing->file_count; i++)
        files[i] = listing->files[i].file;
    request.root = NULL;
    request.files = files;
    request.file_count = listing->file_count;
    const char *got = meaning_to_clkiln(on, &request);
    clkiln_report_free(listing);
    assert_means(on, "from memory", got, wanted);
}

static const char *check(bench *on, const tree *files)
{
    const clkiln_request *request = CLKILN_REQUEST(.root = TREE_ROOT, .file = files->main,
                                                   .options = option_string(files->options));
    const char *wanted = meaning_to_cpp(TREE_ROOT, files->main, files->options);
    assert_means(on, "from disk", meaning_to_clkiln(on, request), wanted);
    const bool is_program = strcmp(wanted, NO_PROGRAM) != 0;
    tally.builds++;
    tally.programs += is_program;
    tally.pinned += was_pinned(on);
    if (is_program && was_pinned(on)) {
        assert_means(on, "built again", meaning_to_clkiln(on, request), wanted);
        assert_true(was_hit(on));
        check_from_memory(on, *request, wanted);
    }
    return wanted;
}

static void one_tree_through_its_changes(void)
{
    bench on = open_bench();
    tree files;
    plant_tree(&files, seed);
    const char *before = check(&on, &files);
    for (int step = 1; step < STEPS; step++) {
        change_tree(&files);
        change_tree(&files);
        const char *after = check(&on, &files);
        tally.changed += strcmp(before, after) != 0;
        before = after;
    }
    close_bench(&on);
}

static void random_trees_mean_what_cpp_says(void **state)
{
    (void)state;
    const uint64_t trees = number_from("CLKILN_TEST_TREES", USUAL_TREES);
    seed = number_from("CLKILN_TEST_SEED", 1);
    for (uint64_t done = 0; done < trees; done++, seed++)
        one_tree_through_its_changes();
    printf("%zu builds: %zu compiled, %zu pinned, %zu with a new meaning\n", tally.builds,
           tally.programs, tally.pinned, tally.changed);
    if (trees >= USUAL_TREES) {
        assert_true(tally.programs > tally.builds / 2);
        assert_true(tally.pinned > tally.builds * 2 / 3);
        assert_true(tally.without_table < tally.builds / 20);
        assert_true(tally.changed > tally.builds / 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(random_trees_mean_what_cpp_says)};
    use_fake_driver();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
