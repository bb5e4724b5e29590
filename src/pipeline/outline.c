#include "pipeline/outline.h"

#include "base/files.h"
#include "pipeline/job_data.h"
#include "source/includes.h"
#include "source/lead_in.h"

/* An editor reads such a program as OpenCL C, and so without the shim in its prologue. */
static bool is_translated(const kiln_job *job)
{
    return job->recipe.setup.unit_flags & KILN_UNIT_OPENCL_AS_CUDA;
}

static void add_links(kiln_outline *outline, const kiln_site *site, kiln_arena *arena)
{
    for (size_t i = 0; i < site->resolutions.count; i++) {
        const kiln_resolution *found = &site->resolutions.items[i];
        if (found->outcome != KILN_FOUND || (*site->node->file->path && *found->node->file->path))
            continue;
        /* A text without a directory, such as the preamble, finds files on disk as it is. */
        if (site->node->file->directory || !*found->node->file->path)
            (void)KILN_PUSH(arena, &outline->links,
                            (kiln_outline_link){kiln_spelled_name(arena, found->spelling),
                                                &outline->files[found->node->index]});
    }
}

static void add_files(kiln_outline *outline, const kiln_snapshot *snapshot, kiln_arena *arena)
{
    for (size_t i = 0; i < outline->file_count; i++) {
        const kiln_file *file = snapshot->nodes.items[i]->file;
        const kiln_site *site = outline->first_includes[i];
        outline->files[i] = (kiln_outline_file){file->name, file->path, file->content->text,
                                                site ? &outline->files[site->node->index] : NULL};
    }
    for (size_t i = 0; i < snapshot->sites.count; i++)
        add_links(outline, snapshot->sites.items[i], arena);
    for (size_t i = 0; i < snapshot->search_path.count; i++) {
        const char *dir =
            kiln_path_join(arena, snapshot->reader.base, snapshot->search_path.items[i]);
        kiln_strings_add(arena, &outline->include_dirs, kiln_path_absolute(arena, dir));
    }
}

static void add_standard_headers(kiln_outline *outline, kiln_supply supply, kiln_arena *arena)
{
    clkiln_file *headers = kiln_new(arena, kiln_standard_file_count, sizeof *headers);
    for (size_t i = 0; headers && i < kiln_standard_file_count; i++)
        if (kiln_standard_header(supply, kiln_standard_files[i].name))
            headers[outline->standard_header_count++] = kiln_standard_files[i];
    outline->standard_headers = headers;
}

bool clkiln_private_outline_1(const clkiln_report *report, kiln_arena *arena, kiln_outline *outline)
{
    const kiln_job *whole = (const kiln_job *)report;
    const kiln_job *job = whole->parts.count ? whole->parts.items[0] : whole;
    const kiln_compiler_setup *setup = &job->recipe.setup;
    *outline =
        (kiln_outline){.files = kiln_new(arena, job->snapshot.nodes.count, sizeof *outline->files),
                       .file_count = job->snapshot.nodes.count,
                       .options = setup->options,
                       .is_cuda = job->recipe.origin.is_cpp && !is_translated(job),
                       .toolkit_dirs = setup->supplied.dirs,
                       .cache_dir = job->kiln->cache.directory,
                       .job = job,
                       .first_includes = kiln_first_includes(&job->snapshot, arena)};
    if (kiln_snapshot_spirv(&job->snapshot))
        outline->file_count = 0;
    else if (outline->files && outline->first_includes)
        add_files(outline, &job->snapshot, arena);
    add_standard_headers(outline, setup->supplied.supply, arena);
    return !arena->failed;
}

/* Adds what precedes the part that starts with `top`. */
static void add_earlier_parts(kiln_text *out, const kiln_job *job, const kiln_node *top)
{
    for (size_t part = 0; part < KILN_PART_COUNT; part++) {
        const kiln_node *node = job->snapshot.parts[part];
        if (part == KILN_PART_PREAMBLE)
            kiln_defines_write(out, &job->recipe.early);
        if (part == KILN_PART_FORCED)
            kiln_defines_write(out, &job->recipe.late);
        if (node == top || part == KILN_PART_MAIN)
            return;
        if (node && !(part == KILN_PART_PROLOGUE && is_translated(job)))
            kiln_add_text_before(out, node, NULL, job->recipe.origin.is_cpp);
    }
}

void clkiln_private_lead_in_1(const kiln_outline *outline, size_t file, kiln_text *out)
{
    const kiln_job *job = outline->job;
    const kiln_node *top = job->snapshot.nodes.items[file];
    KILN_LIST(const kiln_site *) chain = {0};
    for (const kiln_site *site = NULL; (site = outline->first_includes[top->index]);
         top = site->node)
        (void)KILN_PUSH(out->arena, &chain, site);
    add_earlier_parts(out, job, top);
    for (size_t i = chain.count; i-- > 0;)
        kiln_add_text_before(out, chain.items[i]->node, chain.items[i], job->recipe.origin.is_cpp);
}
