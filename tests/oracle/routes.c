#include "oracle/routes.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

result result_of(const char *outcome, const clkiln_report *report)
{
    assert_non_null(report);
    const clkiln_status status = report->error.status;
    if (strcmp(outcome, DOES_NOT_COMPILE) == 0 && status != CLKILN_ERROR_COMPILE)
        outcome = format("no program, with %s\n", clkiln_status_name(status));
    return (result){.outcome = outcome,
                    .remarks =
                        format("%s\n%s\n%s", report->reason, report->error.message, report->log),
                    .is_hit = report->origin == CLKILN_ORIGIN_CACHE,
                    .is_uncacheable = strncmp(report->reason, "unpinned", strlen("unpinned")) == 0};
}

/* `entry` gets the path at which the program is stored, or NULL if it never will be. */
static result build(const trial *given, unsigned flags, const char **entry)
{
    clkiln_request request = given->request;
    request.flags = flags;
    clkiln_report *report = NULL;
    const char *outcome = given->with->build(given->kiln, &request, &report);
    const result got = result_of(outcome, report);
    if (entry)
        *entry = report->error.status == CLKILN_OK && !got.is_uncacheable
                     ? format("%s/%s.clkiln", given->cache, report->key)
                     : NULL;
    clkiln_report_free(report);
    return got;
}

static result single(const trial *given)
{
    return build(given, 0, NULL);
}

static result isolated(const trial *given)
{
    return build(given, CLKILN_ISOLATE, NULL);
}

static void pass_gate(void *gate, const clkiln_progress *progress)
{
    (void)progress;
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
}

/* The batch's only thread waits in the progress call of an empty request until the scene has
 * changed, so the change falls between the request and its compile. */
static result batch(const trial *given)
{
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    clkiln_batch *opened = clkiln_batch_open(given->kiln, pass_gate, &gate, NULL);
    assert_non_null(opened);
    pthread_mutex_lock(&gate);
    clkiln_batch_add(opened, given->with->target, CLKILN_REQUEST(.name = "empty"));
    const size_t index = clkiln_batch_add(opened, given->with->target, &given->request);
    enter_scene(given->meanwhile);
    pthread_mutex_unlock(&gate);
    const char *outcome = given->with->take(opened, index);
    const result got = result_of(outcome, clkiln_batch_wait(opened, index));
    clkiln_batch_close(opened);
    return got;
}

/* On PoCL a worker compiles the program again once the handle has been quiet for a second, and
 * then stores it or gives up. Elsewhere the entry is there at once. */
static void wait_for_store(const char *entry)
{
    enum { PAUSE_MICROSECONDS = 10 * 1000, MOST_PAUSES_BEFORE_WORKER = 500 };
    for (int i = 0; i < MOST_PAUSES_BEFORE_WORKER && !file_exists(entry) && !has_children(); i++)
        usleep(PAUSE_MICROSECONDS);
    while (!file_exists(entry) && has_children())
        usleep(PAUSE_MICROSECONDS);
}

static result store(const trial *given)
{
    const char *entry = NULL;
    const result got = build(given, 0, &entry);
    enter_scene(given->meanwhile);
    if (entry)
        wait_for_store(entry);
    return got;
}

static result warm(const trial *given)
{
    return build(given, given->is_uncacheable ? 0 : CLKILN_WARM, NULL);
}

const route local_routes[] = {
    {"a single build", store, "stored", MAY_HIT, FIRST},
    {"a build after the background store", single, "stored", HITS_AT_TIMES, FIRST},
    {"an isolated build", isolated, "isolated", MAY_HIT, FIRST},
    {"a batch", batch, "batch", MAY_HIT, FIRST},
    {"warming", warm, "stored", MAY_HIT, FIRST},
    {"a single build", single, "stored", MAY_HIT, EDITED},
    {"a later hit", single, "stored", MUST_HIT, RESTORED},
    {0},
};
