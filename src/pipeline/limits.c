#include "pipeline/limits.h"

#include "source/lexer.h"

#include <inttypes.h>
#include <string.h>

static const char blanks[] = " \t\n";

static const char *device_name(const kiln_job *job)
{
    return job->device ? job->device->facts.name : job->artifact.device;
}

/* "reduce" from "ns::reduce<float, 256>". */
static const char *bare_name(kiln_arena *arena, const char *kernel)
{
    const char *end = kernel + strcspn(kernel, "<(");
    const char *start = end;
    while (start > kernel && kiln_is_name_character(start[-1]))
        start--;
    return kiln_copy_bytes(arena, (kiln_bytes){start, (size_t)(end - start)}).data;
}

/* Whether the name at `at` follows "void" or an attribute, and a parameter list follows it. */
static bool is_declared_at(const char *text, const char *at, size_t length)
{
    const char *before = at;
    while (before > text && strchr(blanks, before[-1]))
        before--;
    const bool follows_void =
        before < at && before - text >= 4 && memcmp(before - 4, "void", 4) == 0;
    return (follows_void || (before > text && before[-1] == ')')) &&
           at[length + strspn(at + length, blanks)] == '(';
}

static clkiln_diagnostic place_in(kiln_arena *arena, const kiln_file *file, const char *at)
{
    clkiln_diagnostic place = {.file = *file->path ? file->path : file->name, .source_line = ""};
    if (!at)
        return place;
    const char *line = file->content->text.data;
    place.line = 1;
    for (const char *end; (end = memchr(line, '\n', (size_t)(at - line))); line = end + 1)
        place.line++;
    place.column = (int)(at - line) + 1;
    place.source_line = kiln_copy_bytes(arena, kiln_take_line(&line)).data;
    return place;
}

/* No compiler tells where a kernel is. Unless the text shows just one place, the main file stands
 * for it. */
static clkiln_diagnostic place_of(kiln_job *job, const char *kernel)
{
    const char *name = bare_name(&job->scratch, kernel);
    const kiln_file *home = NULL;
    const char *place = NULL;
    bool is_unclear = !*name;
    for (size_t i = 0; i < job->snapshot.nodes.count && !is_unclear; i++) {
        const kiln_file *file = job->snapshot.nodes.items[i]->file;
        const char *text = file->content->text.data;
        for (const char *at = text; at && (at = strstr(at, name)); at++)
            if (at != place && !file->is_built_in && is_declared_at(text, at, strlen(name))) {
                is_unclear |= place != NULL;
                home = file;
                place = at;
            }
    }
    const kiln_node *main = job->snapshot.parts[KILN_PART_MAIN];
    if (place && !is_unclear)
        return place_in(&job->arena, home, place);
    return main ? place_in(&job->arena, main->file, NULL)
                : (clkiln_diagnostic){.file = "", .source_line = ""};
}

static clkiln_diagnostic describe_excess(kiln_job *job, size_t index, clkiln_resource resource)
{
    const char *kernel = job->artifact.kernels.items[2 * index];
    clkiln_diagnostic excess = place_of(job, kernel);
    excess.severity = CLKILN_SEVERITY_ERROR;
    excess.message = kiln_format(
        &job->arena, "kernel %s has %s %" PRId64 " on %s; the limit is %" PRId64, kernel,
        clkiln_resource_name(resource), job->artifact.resources[index].figures[resource],
        device_name(job), job->recipe.limits[resource]);
    return excess;
}

void kiln_job_check_limits(kiln_job *job)
{
    clkiln_report *report = &job->report;
    const clkiln_resources *rows = job->artifact.resources;
    if (!kiln_job_ok(job) || !(job->recipe.flags & CLKILN_RESOURCES) || !rows)
        return;
    KILN_LIST(clkiln_diagnostic) all = {0};
    for (size_t i = 0; i < report->diagnostic_count; i++)
        (void)KILN_PUSH(&job->arena, &all, report->diagnostics[i]);
    for (size_t i = 0; i < job->artifact.kernels.count / 2; i++)
        for (clkiln_resource each = 0; each < CLKILN_RESOURCE_COUNT; each++)
            if (rows[i].figures[each] > job->recipe.limits[each])
                (void)KILN_PUSH(&job->arena, &all, describe_excess(job, i, each));
    if (all.count <= report->diagnostic_count)
        return;
    kiln_fail(&report->error, CLKILN_ERROR_RESOURCES, "%s",
              all.items[report->diagnostic_count].message);
    if (all.count > report->diagnostic_count + 1)
        kiln_error_append(&report->error, " (and %zu more)",
                          all.count - report->diagnostic_count - 1);
    report->diagnostics = all.items;
    report->diagnostic_count = all.count;
}

/* If the figure is told of other kernels, the limit holds for those. */
static void note_if_unchecked(kiln_job *job, clkiln_resource resource)
{
    const clkiln_report *report = &job->report;
    kiln_strings untold = {0};
    for (size_t i = 0; i < report->kernel_count; i++)
        if (report->resources[i].figures[resource] == CLKILN_NOT_TOLD)
            kiln_strings_add(&job->arena, &untold, report->resources[i].kernel);
    if (!untold.count)
        return;
    const bool is_partly_told = untold.count < report->kernel_count;
    kiln_strings_format(
        &job->arena, &job->recipe.setup.notes,
        "the limit on %s is not checked%s%s: the compiler for %s does not tell that figure",
        clkiln_resource_name(resource), is_partly_told ? " for " : "",
        is_partly_told ? kiln_strings_join(&job->arena, &untold, ", ") : "", device_name(job));
}

void kiln_job_note_unchecked_limits(kiln_job *job)
{
    if (!(job->recipe.flags & CLKILN_RESOURCES) || !job->report.resources)
        return;
    for (clkiln_resource each = 0; each < CLKILN_RESOURCE_COUNT; each++)
        if (job->recipe.limits[each] != CLKILN_NO_LIMIT)
            note_if_unchecked(job, each);
}
