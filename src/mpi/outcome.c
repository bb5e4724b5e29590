/* Encodes a job's outcome, which the root rank sends to its clients. */
#include "mpi/message.h"

#include "pipeline/report.h"

static void put_diagnostics(kiln_text *out, const clkiln_report *report)
{
    kiln_put_number(out, report->diagnostic_count);
    for (size_t i = 0; i < report->diagnostic_count; i++) {
        const clkiln_diagnostic *item = &report->diagnostics[i];
        kiln_put_string(out, item->file);
        kiln_put_number(out, (unsigned)item->line);
        kiln_put_number(out, (unsigned)item->column);
        kiln_put_number(out, item->severity);
        kiln_put_string(out, item->message);
        kiln_put_string(out, item->source_line);
    }
}

static void get_diagnostics(kiln_reader *in, clkiln_report *report, kiln_arena *arena)
{
    KILN_LIST(clkiln_diagnostic) all = {0};
    for (size_t left = kiln_get_count(in); left > 0; left--) {
        clkiln_diagnostic item = {.file = kiln_get_string(in)};
        item.line = (int)kiln_get_number(in);
        item.column = (int)kiln_get_number(in);
        item.severity = (clkiln_severity)kiln_get_below(in, CLKILN_SEVERITY_NOTE + 1);
        item.message = kiln_get_string(in);
        item.source_line = kiln_get_string(in);
        (void)KILN_PUSH(arena, &all, item);
    }
    report->diagnostics = all.items;
    report->diagnostic_count = all.count;
}

static void put_files(kiln_text *out, const clkiln_report *report)
{
    kiln_put_number(out, report->file_count);
    for (size_t i = 0; i < report->file_count; i++) {
        kiln_put_file(out, report->files[i].file);
        kiln_put_string(out, report->files[i].path);
    }
}

static void get_files(kiln_reader *in, clkiln_report *report, kiln_arena *arena)
{
    KILN_LIST(clkiln_source_file) all = {0};
    for (size_t left = kiln_get_count(in); left > 0; left--) {
        clkiln_source_file item = {.file = kiln_get_file(in)};
        item.path = kiln_get_string(in);
        (void)KILN_PUSH(arena, &all, item);
    }
    report->files = all.items;
    report->file_count = all.count;
}

static void put_report(kiln_text *out, const clkiln_report *report)
{
    kiln_put_error(out, &report->error);
    kiln_put_number(out, report->origin);
    kiln_put_optional(out, report->reason);
    kiln_put_string(out, report->root);
    kiln_put_string(out, report->log);
    put_diagnostics(out, report);
    put_files(out, report);
}

static void get_report(kiln_reader *in, clkiln_report *report, kiln_arena *arena)
{
    kiln_get_error(in, &report->error);
    report->origin = (clkiln_origin)kiln_get_below(in, CLKILN_ORIGIN_CACHE + 1);
    report->reason = kiln_get_optional(in);
    report->root = kiln_get_string(in);
    report->log = kiln_get_string(in);
    get_diagnostics(in, report, arena);
    get_files(in, report, arena);
}

/* The task goes along for a rank that has to compile after all, or to show or dump the source. */
void kiln_put_outcome(kiln_text *out, kiln_job *job)
{
    const kiln_task *task = kiln_job_task(job);
    kiln_job_report_sources(job);
    /* What was made without enough memory may be incomplete. */
    out->arena->failed |= job->arena.failed || job->scratch.failed;
    if (out->arena->failed)
        return;
    kiln_put_number(out, (unsigned)job->recipe.warp_size);
    kiln_put_artifact(out, &job->artifact);
    kiln_put_number(out, job->phase == KILN_KEYED);
    if (job->phase == KILN_KEYED) {
        kiln_put_number(out, job->machine.caching);
        kiln_put_task(out, task);
    }
    put_report(out, &job->report);
}

void kiln_get_outcome(kiln_reader *in, kiln_job *job)
{
    const int warp_size = (int)kiln_get_number(in);
    if (warp_size && !job->recipe.warp_size)
        kiln_recipe_set_warp_size(&job->recipe, warp_size, &job->arena);
    job->artifact = kiln_get_artifact(in, &job->scratch);
    if (kiln_get_below(in, 2)) {
        job->phase = KILN_KEYED;
        job->machine.caching = (kiln_caching)kiln_get_below(in, KILN_CACHE_WARM_FINAL + 1);
        job->task = kiln_get_task(in, &job->scratch);
        job->key = job->task.key;
    }
    in->rest = kiln_copy_bytes(&job->arena, in->rest);
    get_report(in, &job->report, &job->arena);
}
