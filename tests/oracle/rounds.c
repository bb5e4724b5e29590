#include "oracle/rounds.h"

#include "oracle/disagreement.h"
#include "oracle/promises.h"
#include "oracle/request.h"

#include <inttypes.h>

/* The usual rounds have each common feature between them, and one has no special defines. */
enum { USUAL_ROUNDS = 3, USUAL_SEED = 211, ROUNDS_THAT_EVEN_OUT = 15 };

static const plan *planned;
static unsigned features_left_out;
static struct {
    size_t scenes, programs, uncacheable;
    size_t hits[MOST_ROUTES];
} tally;

typedef struct step {
    scene now;
    scene meanwhile;
    const char *title;
    const char *expected; /* the bare compiler's outcome, once a route has needed it */
    const char *bare_log;
    bool is_uncacheable;
    size_t disagreements;
} step;

static result follow(const route *way, const step *at)
{
    enter_scene(&at->now);
    const trial given = {
        .with = &planned->with,
        .now = &at->now,
        .meanwhile = reads_files_at_request(at->is_uncacheable) ? &at->meanwhile : &at->now,
        .kiln = open_handle_for(&planned->with, &at->now, way->cache),
        .request = request_for(&at->now),
        .cache = cache_path(way->cache),
        .is_uncacheable = at->is_uncacheable,
    };
    const result got = way->follow(&given);
    clkiln_close(given.kiln);
    return got;
}

static bool compiles(const step *at)
{
    return strncmp(at->expected, DOES_NOT_COMPILE, strlen(DOES_NOT_COMPILE)) != 0;
}

/* Only a build tells whether the scene is uncacheable, so a first route builds before it changes
 * the scene. */
static void ask_bare_compiler(step *at, const result *first)
{
    const bool is_uncacheable = first->is_uncacheable;
    /* A build that is uncacheable only for a missing header still keeps to promise 3. */
    const bool compiler_searches =
        planned->with.is_verbatim ||
        (is_uncacheable && !strstr(first->remarks, "that clkiln did not"));
    at->is_uncacheable = is_uncacheable;
    at->expected = bare_outcome(&planned->with, &at->now, compiler_searches, &at->bare_log);
    tally.scenes++;
    tally.programs += compiles(at);
    tally.uncacheable += is_uncacheable;
}

static void check_route(const route *way, step *at)
{
    result got = follow(way, at);
    if (!at->expected)
        ask_bare_compiler(at, &got);
    assert_true(way - planned->routes < MOST_ROUTES);
    tally.hits[way - planned->routes] += got.is_hit;
    const bool agrees = strcmp(got.outcome, at->expected) == 0;
    if (agrees && (got.is_hit || way->hits != MUST_HIT || !compiles(at) || at->is_uncacheable))
        return;
    fprintf(stderr, "\n%s: %s %s\n", at->title, way->name,
            agrees ? "was compiled again" : "differs from the bare compiler");
    print_differences(&at->now, at->expected, &got);
    at->disagreements++;
}

static size_t check_step(step *at, phase current)
{
    at->disagreements = 0;
    for (const route *way = planned->routes; way->name; way++)
        if (way->phases & current)
            check_route(way, at);
    if (at->disagreements)
        print_case(&planned->with, &at->now, &at->meanwhile, at->bare_log);
    return at->disagreements;
}

static unsigned random_features(generator *from)
{
    unsigned features = 0;
    for (unsigned each = 1; each <= ABSOLUTE_PATHS; each *= 2)
        features |= ONE_IN(from, 2) ? each : 0;
    features |= ONE_IN(from, 5) ? MISTAKES : 0;
    /* With both, clkiln refuses most trees; see "Predefined macros" in docs/sources.md. */
    return ONE_IN(from, 10) ? (features & ~(unsigned)INCLUDE_LEVEL) | UNKNOWABLE_INCLUDES
                            : features;
}

static step make_step(scene now, generator *files, const char *round, size_t edits)
{
    return (step){.now = now,
                  .meanwhile = upheaval(&now, files),
                  .title = format("%s, edit %zu", round, edits)};
}

static void run_round(void **state)
{
    const uint64_t seed = *(const uint64_t *)*state;
    const char *round = format("seed %" PRIu64 ", rank %d", seed, planned->rank);
    generator request = {.random = {seed}};
    request.features = random_features(&request) & ~features_left_out;
    /* The bare compiler would have to know which of the parts is uncacheable. */
    if (planned->is_linked)
        request.features = (request.features & ~(unsigned)UNKNOWABLE_INCLUDES) | LINKED_PART;
    generator files = {.random = {random_next(&request.random) + (uint64_t)planned->rank},
                       .features = request.features};

    step first = make_step(random_scene(&files, &request), &files, round, 0);
    size_t disagreements = check_step(&first, FIRST);
    step latest = first;
    for (size_t edits = 1; edits <= planned->edits; edits++) {
        const scene edited = planned->is_linked && edits <= 2
                                 ? with_edited_part(&latest.now, &files, edits == 2)
                                 : edited_scene(&latest.now, &files, &request);
        latest = make_step(edited, &files, round, edits);
        disagreements += check_step(&latest, EDITED);
    }
    first.title = format("%s, with the edits undone", round);
    disagreements += check_step(&first, RESTORED);
    if (disagreements)
        fail_msg("%zu disagreements. Replay them with: CLKILN_TEST_SEED=%" PRIu64
                 " CLKILN_TEST_ROUNDS=1 meson test -C build -v %s",
                 disagreements, seed, planned->test_name);
}

/* Agreeing only on failures, or on builds that bypass the cache, would show nothing. */
static void the_rounds_had_programs_and_hits(void **state)
{
    (void)state;
    print_message("%zu scenes: %zu compile, %zu are uncacheable\n", tally.scenes, tally.programs,
                  tally.uncacheable);
    assert_true(tally.programs * 2 >= tally.scenes);
    for (const route *way = planned->routes; way->name; way++) {
        if (way->hits == MAY_HIT)
            continue;
        print_message("%s: %zu hits\n", way->name, tally.hits[way - planned->routes]);
        assert_true(tally.hits[way - planned->routes] > 0);
    }
}

static uint64_t number_from(const char *variable, uint64_t otherwise)
{
    const char *text = getenv(variable);
    char *end = NULL;
    const uint64_t number = text ? strtoull(text, &end, 10) : otherwise;
    if (text && (*end || !number))
        fail_msg("%s must be a positive number", variable);
    return number;
}

int run_rounds(const plan *given)
{
    planned = given;
    const uint64_t rounds = number_from("CLKILN_TEST_ROUNDS", USUAL_ROUNDS);
    const uint64_t first_seed = number_from("CLKILN_TEST_SEED", USUAL_SEED);
    features_left_out = (unsigned)number_from("CLKILN_TEST_WITHOUT", 0);
    int failures = 0;
    for (uint64_t seed = first_seed; seed - first_seed < rounds; seed++) {
        char name[32];
        snprintf(name, sizeof name, "seed %" PRIu64, seed);
        const struct CMUnitTest round[] = {
            {name, run_round, scratch_setup, scratch_teardown, &seed}};
        failures += cmocka_run_group_tests(round, NULL, NULL);
    }
    const struct CMUnitTest summary[] = {cmocka_unit_test(the_rounds_had_programs_and_hits)};
    const bool is_telling =
        rounds >= (first_seed == USUAL_SEED ? USUAL_ROUNDS : ROUNDS_THAT_EVEN_OUT);
    return failures + (is_telling ? cmocka_run_group_tests(summary, NULL, NULL) : 0);
}
