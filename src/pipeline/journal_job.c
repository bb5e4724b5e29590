#include "pipeline/journal_job.h"

#include "base/journal.h"
#include "pipeline/journal_program.h"

#include <stdlib.h>

/* What a job keeps of its request until it ends. It has an arena of its own, so that running out of
 * memory here does not fail the build. */
typedef struct kiln_journal_notes {
    kiln_arena arena;
    const char *as_device;
    const char *needs_source; /* as it was planned */
    bool is_recording;
    kiln_recorded_program program;
} kiln_journal_notes;

void kiln_journal_begin(kiln_job *job, const clkiln_request *request)
{
    const char *journal = job->kiln ? job->kiln->environment.journal : NULL;
    if (job->kind == KILN_JOB_INSPECT || !kiln_journal_wants(journal, KILN_JOURNAL_EVENTS))
        return;
    kiln_journal_notes *notes = job->journal = kiln_calloc(1, sizeof *notes, NULL);
    if (!notes) {
        kiln_journal_leave_mark(journal, KILN_JOURNAL_INCOMPLETE);
        return;
    }
    if (request->as_device && *request->as_device)
        notes->as_device = kiln_copy(&notes->arena, request->as_device);
    notes->needs_source = job->recipe.setup.needs_source;
    notes->is_recording = kiln_job_ok(job) && kiln_journal_wants(journal, KILN_JOURNAL_PROGRAMS);
    if (notes->is_recording)
        kiln_record_request(&notes->program, job, request, &notes->arena);
}

static const char *why_failed(const kiln_job *job)
{
    return job->report.error.status == CLKILN_ERROR_COMPILE ? "it does not compile"
                                                            : job->report.error.message;
}

static const char *why_not_stored(const kiln_job *job)
{
    if (!kiln_job_ok(job))
        return why_failed(job);
    if (job->machine.caching == KILN_CACHE_NOWHERE ||
        (job->report.origin == CLKILN_ORIGIN_DRIVER && !job->artifact.binary.size))
        return job->report.reason;
    if (job->machine.store_trouble)
        return job->machine.store_trouble;
    return job->machine.caching < KILN_CACHE_ON_DISK ? "the cache is off" : NULL;
}

/* In a collective build the root rank has the cache, and this job's machine has not run. */
static const char *entry_path(const kiln_job *job, kiln_arena *arena)
{
    const kiln_cache *cache = job->machine.cache;
    if (!cache || (job->report.origin == CLKILN_ORIGIN_CACHE &&
                   job->machine.place != kiln_cache_own_place(cache)))
        return NULL;
    const kiln_record_name name =
        kiln_record_name_of((kiln_record_id){KILN_RECORD_PROGRAM, job->key});
    return kiln_format(arena, "%s/%s", cache->directory, name.text);
}

/* A recording must pass, so it cannot have a program whose headers are not all known. Nor can it
 * have one that the layer refused after planning it, such as a part that has yet to be linked. */
static const char *why_not_recorded(const kiln_job *job, const kiln_journal_notes *notes)
{
    if (!kiln_job_ok(job))
        return why_failed(job);
    const bool is_whole = job->phase == KILN_KEYED &&
                          job->recipe.setup.needs_source == notes->needs_source &&
                          !kiln_starts_with(job->report.reason, "unpinned");
    return is_whole ? NULL : job->report.reason;
}

static void record(kiln_job *job, kiln_journal_notes *notes, kiln_event *event)
{
    event->not_recorded = why_not_recorded(job, notes);
    if (event->not_recorded || !notes->is_recording)
        return;
    kiln_record_sources(&notes->program, job, &notes->arena);
    kiln_text text = {.arena = &notes->arena};
    kiln_code_recorded_program(&(kiln_codec){.out = &text}, &notes->program);
    event->program =
        kiln_copy(&notes->arena, kiln_hash_hex(kiln_hash_of(kiln_text_bytes(&text))).text);
    kiln_journal_add_file(job->kiln->environment.journal, KILN_JOURNAL_PROGRAMS, event->program,
                          kiln_text_bytes(&text), &notes->arena);
}

void kiln_journal_end(kiln_job *job)
{
    kiln_journal_notes *notes = job->journal;
    if (!notes)
        return;
    kiln_event event = {.kind = KILN_EVENT_BUILD,
                        .report = job->report,
                        .device = job->device ? job->device->facts.name : "",
                        .is_final = job->artifact.is_final,
                        .file = job->recipe.origin.file,
                        .as_device = notes->as_device,
                        .entry = entry_path(job, &notes->arena),
                        .not_stored = why_not_stored(job)};
    record(job, notes, &event);
    kiln_journal_add_event(job->kiln->environment.journal, &event, &notes->arena);
    kiln_arena_free(&notes->arena);
    free(notes);
    job->journal = NULL;
}
