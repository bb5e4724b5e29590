/* Writes all that went into the compiler and came out of it, for a bug report. */
#include "pipeline/job.h"

#include "base/files.h"
#include "os/spelling.h"
#include "source/lexer.h"
#include "source/stage.h"

/* The program's name made safe for a file, and enough of the key to tell variants apart. */
static const char *stem_for(kiln_job *job)
{
    enum { LONGEST_NAME = 80, KEY_DIGITS = 8 };
    kiln_text stem = {.arena = &job->scratch};
    for (const char *at = job->report.name; *at && stem.size < LONGEST_NAME; at++)
        kiln_text_append(&stem, kiln_is_name_character(*at) ? at : "_", 1);
    kiln_text_format(&stem, "-%.*s", KEY_DIGITS, job->report.key);
    return kiln_path_join(&job->scratch, job->kiln->dump_dir, kiln_text_bytes(&stem).data);
}

static bool write_part(kiln_job *job, const char *stem, const char *suffix, kiln_bytes bytes)
{
    const char *path = kiln_format(&job->scratch, "%s.%s", stem, suffix);
    kiln_set_cause(KILN_CAUSE_NO_MEMORY);
    return !job->scratch.failed && kiln_write_file(path, bytes);
}

/* The source includes the dumped files, so any OpenCL compiler can build it again. */
static bool write_unit(kiln_job *job, const char *stem, const kiln_unit *given)
{
    kiln_unit unit = *given;
    const char *folder = kiln_format(&job->scratch, "%s.files", stem);
    /* Staging replaces no file where names ignore case. */
    if (kiln_file_names_ignore_case && !job->scratch.failed)
        kiln_remove_tree(folder);
    kiln_set_cause(KILN_CAUSE_NO_MEMORY);
    const bool is_written =
        kiln_unit_is_spirv(given) ? write_part(job, stem, "spv", given->source)
        : job->recipe.origin.headers_in_memory
            ? write_part(job, stem, "cu", kiln_bytes_of(kiln_unit_listing(&job->scratch, given)))
            : !job->scratch.failed && kiln_stage_into(folder, given, &job->scratch, &unit) &&
                  write_part(job, stem, "cl", unit.source);
    const char *options = kiln_unit_options(&job->scratch, &unit);
    return is_written && write_part(job, stem, "options",
                                    kiln_bytes_of(kiln_format(&job->scratch, "%s\n", options)));
}

static bool write_sources(kiln_job *job, const char *stem)
{
    const kiln_task *task = kiln_job_task(job);
    bool ok = task->parts.count || write_unit(job, stem, &task->unit);
    for (size_t i = 0; ok && i < task->parts.count; i++)
        ok = write_unit(job, kiln_format(&job->scratch, "%s.part%zu", stem, i + 1),
                        &task->parts.items[i].unit);
    return ok;
}

void kiln_job_dump(kiln_job *job)
{
    const char *stem = stem_for(job);
    const kiln_bytes binary = job->artifact.binary;
    clkiln_error trouble;
    if (write_sources(job, stem) && write_part(job, stem, "log", kiln_bytes_of(job->report.log)) &&
        (!binary.size || write_part(job, stem, kiln_binary_suffix(binary.data), binary))) {
        kiln_log(&job->kiln->logger, CLKILN_LOG_INFO, "%s: dumped to %s.*", job->report.name, stem);
        return;
    }
    kiln_fail_errno(&trouble, CLKILN_ERROR_SYSTEM, "cannot dump to %s (set CLKILN_DUMP_DIR)",
                    job->kiln->dump_dir);
    kiln_log(&job->kiln->logger, CLKILN_LOG_INFO, "%s: %s", job->report.name, trouble.message);
}
