#include "pipeline/report.h"

#include "compiler/nvrtc/flag_hints.h"
#include "os/clock.h"
#include "pipeline/format.h"
#include "pipeline/journal_job.h"
#include "pipeline/limits.h"
#include "source/log.h"
#include "source/verbatim.h"

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

/* A caller that shows only the message should still learn the cause. */
static void add_cause(clkiln_report *report, const clkiln_diagnostic *cause)
{
    clkiln_error *error = &report->error;
    if (cause && cause->line)
        kiln_error_append(error, "; first at %s:%d: %s", kiln_diagnostic_file(report, cause),
                          cause->line, cause->message);
    else if (cause)
        kiln_error_append(error, "; %s", cause->message);
}

static void report_log(kiln_job *job)
{
    clkiln_report *report = &job->report;
    const char *text = job->artifact.log.size ? job->artifact.log.data : "";
    kiln_parsed_log log = kiln_log_parse(&job->arena, text, &job->snapshot);
    const char *hint = report->error.status == CLKILN_ERROR_COMPILE
                           ? kiln_cuda_flag_hint(job->recipe.setup.unit_flags, &job->snapshot, text)
                           : NULL;
    if (hint)
        (void)KILN_PUSH(&job->arena, &log.diagnostics,
                        (clkiln_diagnostic){"", 0, 0, CLKILN_SEVERITY_NOTE, hint, ""});
    report->log = log.text;
    report->diagnostics = log.diagnostics.items;
    report->diagnostic_count = log.diagnostics.count;
    const clkiln_diagnostic *warning = kiln_first_diagnostic(report, CLKILN_SEVERITY_WARNING);
    if (report->error.status == CLKILN_ERROR_COMPILE) {
        add_cause(report, kiln_first_diagnostic(report, CLKILN_SEVERITY_ERROR));
        if (hint)
            kiln_error_append(&report->error, "; %s", hint);
    } else if (kiln_job_ok(job) && warning && (job->recipe.flags & CLKILN_WARNINGS_AS_ERRORS)) {
        kiln_fail(&report->error, CLKILN_ERROR_COMPILE,
                  "there are warnings, which count as errors");
        add_cause(report, warning);
    }
}

static const clkiln_kernel *copy_names(kiln_arena *arena, const kiln_strings *pairs, size_t *count)
{
    KILN_LIST(clkiln_kernel) names = {0};
    for (size_t i = 0; i + 1 < pairs->count; i += 2)
        (void)KILN_PUSH(arena, &names,
                        (clkiln_kernel){kiln_copy(arena, pairs->items[i]),
                                        kiln_copy(arena, pairs->items[i + 1])});
    *count = names.count;
    return names.items;
}

static void report_resources(kiln_job *job)
{
    clkiln_report *report = &job->report;
    const clkiln_resources *told = job->artifact.resources;
    if (!report->kernel_count || (!told && !(job->recipe.flags & CLKILN_RESOURCES)))
        return;
    clkiln_resources *rows = kiln_untold_resources(&job->arena, report->kernel_count);
    for (size_t i = 0; rows && i < report->kernel_count; i++) {
        rows[i] = told ? told[i] : rows[i];
        rows[i].kernel = report->kernels[i].name;
    }
    report->resources = rows;
    kiln_job_note_unchecked_limits(job);
}

/* They are copied, as the report outlives the handle. */
static void report_defines(kiln_job *job)
{
    if (job->is_all_spirv) {
        if (job->kiln->extra.defines.count || job->kiln->extra.forced_includes.count)
            kiln_strings_add(&job->arena, &job->recipe.setup.notes,
                             "the -D and -include of BUILD_OPTIONS cannot act on SPIR-V");
        return;
    }
    const kiln_defines all =
        kiln_defines_merge(&job->scratch, &job->recipe.early, &job->recipe.late);
    KILN_LIST(clkiln_macro) macros = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].value)
            (void)KILN_PUSH(&job->arena, &macros,
                            (clkiln_macro){kiln_copy(&job->arena, all.items[i].head),
                                           kiln_copy(&job->arena, all.items[i].value)});
    job->report.defines = macros.items;
    job->report.define_count = macros.count;
}

static void report_lists(kiln_job *job)
{
    kiln_strings overrides = {0};
    for (size_t i = 0; job->kiln && i < job->kiln->environment.overrides.count; i++)
        kiln_strings_add(&job->arena, &overrides,
                         kiln_copy(&job->arena, job->kiln->environment.overrides.items[i]));
    job->report.overrides = overrides.items;
    job->report.override_count = overrides.count;
    /* No compiler will see these files, so none will say what is missing. */
    if (job->kind == KILN_JOB_INSPECT && !job->device && kiln_job_ok(job))
        kiln_snapshot_note_gaps(&job->snapshot, &job->recipe.setup.notes);
    job->report.notes = job->recipe.setup.notes.items;
    job->report.note_count = job->recipe.setup.notes.count;
}

void kiln_job_report_sources(kiln_job *job)
{
    report_log(job);
    kiln_job_check_limits(job);
    const kiln_verbatim *verbatim = job->snapshot.verbatim;
    const kiln_source_files files = verbatim ? kiln_verbatim_files(&job->snapshot, &job->arena)
                                             : kiln_snapshot_files(&job->snapshot, &job->arena);
    job->report.files = files.items;
    job->report.file_count = files.count;
    job->report.root = or_empty(verbatim ? verbatim->directory : job->recipe.origin.root.path);
}

static void fill(kiln_job *job)
{
    clkiln_report *report = &job->report;
    /* In a collective build the root rank has sent these. */
    if (!report->log)
        kiln_job_report_sources(job);
    report->kernels = copy_names(&job->arena, &job->artifact.kernels, &report->kernel_count);
    report->variables = copy_names(&job->arena, &job->artifact.variables, &report->variable_count);
    report_resources(job);
    report_defines(job);
    report_lists(job);
    report->arch = or_empty(report->arch);
    report->reason = or_empty(report->reason);
    report->key =
        job->phase == KILN_KEYED ? kiln_copy(&job->arena, kiln_hash_hex(job->key).text) : "";
    report->options = job->artifact.options ? kiln_copy(&job->arena, job->artifact.options)
                                            : kiln_recipe_options(&job->recipe, &job->arena);
    report->warp_size = job->recipe.warp_size;
    report->source = job->phase == KILN_KEYED && (job->recipe.flags & CLKILN_SHOW_SOURCE)
                         ? kiln_task_listing(&job->arena, kiln_job_task(job))
                         : "";
    if (job->arena.failed || job->scratch.failed)
        kiln_fail_memory(&report->error);
    report->milliseconds = (kiln_now() - job->started) * 1e3;
}

/* Logs the request's own defines, which include each -D that `options` no longer shows. */
static void tell_defines(kiln_job *job)
{
    const kiln_defines *defines = &job->recipe.late;
    kiln_text line = {.arena = &job->scratch};
    for (size_t i = 0; i < defines->count; i++)
        if (defines->items[i].value)
            kiln_text_format(&line, " %s=%s", defines->items[i].head, defines->items[i].value);
    if (line.size)
        kiln_log(&job->kiln->logger, CLKILN_LOG_INFO, "%s: defines:%s", job->report.name,
                 kiln_text_bytes(&line).data);
}

static void tell_details(kiln_job *job)
{
    const clkiln_report *report = &job->report;
    kiln_logger *logger = &job->kiln->logger;
    const bool is_hit = report->origin == CLKILN_ORIGIN_CACHE;
    kiln_log(logger, CLKILN_LOG_INFO, "%s: %s in %.1f ms%s%s; options: %s", report->name,
             is_hit                                   ? "from the cache"
             : !kiln_job_ok(job)                      ? "failed"
             : report->origin == CLKILN_ORIGIN_DRIVER ? "left to the driver"
                                                      : "compiled",
             report->milliseconds, *report->reason ? "; " : "", report->reason,
             *report->options ? report->options : "none");
    tell_defines(job);
    for (size_t i = 0; i < report->note_count; i++)
        kiln_log(logger, CLKILN_LOG_INFO, "%s: %s", report->name, report->notes[i]);
}

/* The formatted report, or only its error message if there is no memory for more. */
static const char *report_text(kiln_arena *arena, const clkiln_report *report)
{
    const size_t size = clkiln_report_format(report, 0, NULL, 0) + 1;
    char *text = kiln_alloc(arena, size);
    clkiln_report_format(report, 0, text, size);
    return text ? text : report->error.message;
}

static void tell(kiln_job *job)
{
    const clkiln_report *report = &job->report;
    const kiln_environment *environment = &job->kiln->environment;
    kiln_logger *logger = &job->kiln->logger;
    const bool has_failed = !kiln_job_ok(job) && report->error.status != CLKILN_ERROR_CANCELLED;
    const bool was_shown = has_failed && (logger->callback || logger->file);
    if (was_shown)
        kiln_log(logger, CLKILN_LOG_ERROR, "%s%s", report_text(&job->scratch, report),
                 report->source);
    if (job->kind == KILN_JOB_INSPECT)
        return;
    if (environment->verbose)
        tell_details(job);
    if (!was_shown && (environment->dump_log || (environment->verbose && *report->log)))
        kiln_log(logger, CLKILN_LOG_INFO, "%s: build log:%s%s", report->name,
                 *report->log ? "\n" : " (empty)",
                 *report->log ? report_text(&job->scratch, report) : "");
}

static void release_program(kiln_job *job)
{
    if (job->program)
        job->device->runtime->release(job->device, job->context, job->program);
    job->program = NULL;
}

void kiln_job_finish(kiln_job *job)
{
    fill(job);
    if (!kiln_job_ok(job))
        release_program(job);
    if (job->kiln) {
        tell(job);
        kiln_journal_end(job);
        if (job->recipe.dumps && job->phase == KILN_KEYED && job->kind != KILN_JOB_INSPECT)
            kiln_job_dump(job);
        kiln_background_resume(&job->kiln->background);
    }
    kiln_job_free_scratch(job);
}

clkiln_status kiln_job_hand_over(kiln_job *job, void **program, clkiln_report **report)
{
    const clkiln_status status = job ? job->report.error.status : CLKILN_ERROR_MEMORY;
    if (program)
        *program = job ? job->program : NULL;
    else if (job)
        release_program(job);
    if (report)
        *report = job ? &job->report : NULL;
    else
        kiln_job_free(job);
    return status;
}
