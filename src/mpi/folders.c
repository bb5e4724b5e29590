#include "mpi/folders.h"

#include "base/files.h"

#include <string.h>

static const kiln_hash no_folder = {{0}};

static kiln_hash identify(const char *path)
{
    kiln_folder_identity identity;
    if (!path || !*path || !kiln_identify_folder(path, &identity))
        return no_folder;
    const kiln_bytes parts[] = {{(const char *)&identity, sizeof identity}, kiln_bytes_of(path)};
    return kiln_hash_parts(parts, KILN_COUNT(parts));
}

kiln_folders kiln_describe_folders(const clkiln *kiln, const kiln_job *job)
{
    kiln_arena arena = {0};
    kiln_folders folders = {.working_directory = identify(kiln_path_absolute(&arena, "")),
                            .handle_root = identify(kiln->root.path),
                            .request_root = identify(job ? job->recipe.origin.root.path : NULL),
                            .has_root = *kiln->root.path != '\0',
                            .is_override = kiln->root.is_override};
    kiln_host_name(folders.host);
    kiln_arena_free(&arena);
    return folders;
}

/* Whether the root rank would take relative names from the very folder that this rank would. */
static bool has_same_base(kiln_job *job, const kiln_folders *roots)
{
    const kiln_root *root = &job->recipe.origin.root;
    const char *named = root->is_override ? NULL : job->recipe.named_root;
    const bool is_relative = named && *named && !kiln_path_is_absolute(named);
    if (is_relative || !*root->path)
        return (is_relative || !roots->has_root) &&
               kiln_hash_equal(identify(kiln_path_absolute(&job->scratch, "")),
                               roots->working_directory);
    const kiln_hash own = identify(root->path);
    return kiln_hash_equal(own, roots->handle_root) || kiln_hash_equal(own, roots->request_root) ||
           kiln_hash_equal(own, roots->working_directory);
}

static bool is_on_other_hosts_disk(const char *path, const kiln_folders *roots)
{
    kiln_folder_identity identity;
    return kiln_path_is_absolute(path) && kiln_identify_folder(path, &identity) && *identity.host &&
           strcmp(identity.host, roots->host) != 0;
}

static bool names_other_hosts_disk(const kiln_recipe *recipe, const kiln_folders *roots)
{
    const kiln_origin *origin = &recipe->origin;
    const kiln_strings *lists[] = {&origin->include_dirs, &origin->forced_includes, &recipe->links};
    for (size_t list = 0; list < KILN_COUNT(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            if (is_on_other_hosts_disk(lists[list]->items[i], roots))
                return true;
    return is_on_other_hosts_disk(origin->file, roots);
}

static bool holds_own_file(kiln_job *job, const kiln_snapshot *snapshot, const kiln_folders *roots)
{
    const kiln_source_files files = kiln_snapshot_files(snapshot, &job->scratch);
    for (size_t i = 0; i < files.count; i++) {
        const clkiln_source_file *item = &files.items[i];
        if (*item->path &&
            (!kiln_path_is_absolute(item->file.name) || is_on_other_hosts_disk(item->path, roots)))
            return true;
    }
    return false;
}

static void send_along(kiln_job *job, const kiln_source_files *files)
{
    kiln_recipe *recipe = &job->recipe;
    clkiln_file *table = kiln_new(&job->scratch, files->count, sizeof *table);
    for (size_t i = 0; table && i < files->count; i++)
        table[i] = files->items[i].file;
    recipe->files = (kiln_table){0};
    recipe->origin.ignores_disk = true;
    if (kiln_arena_ok(&job->scratch, &job->report.error))
        kiln_table_fill(&job->scratch, &recipe->files, table, files->count, &job->report.error);
}

/* The files of all its parts, if it is linked. Even one that fails may show that the rank has files
 * of its own. */
static bool read_files(kiln_job *job, kiln_snapshot *whole, clkiln_error *error)
{
    for (size_t i = 0; i <= job->recipe.links.count; i++) {
        const kiln_recipe recipe = kiln_recipe_of_part(&job->recipe, i);
        kiln_snapshot part = {0};
        clkiln_error trouble = {0};
        if (!kiln_recipe_take_snapshot(&recipe, &part, &job->scratch, &trouble) &&
            (error->status == CLKILN_OK || trouble.status != CLKILN_ERROR_NOT_FOUND))
            *error = trouble;
        kiln_snapshot_merge(whole, &part, &job->scratch);
    }
    return error->status == CLKILN_OK;
}

void kiln_read_own_folders(kiln_job *job, const kiln_folders *roots)
{
    const kiln_origin *origin = &job->recipe.origin;
    if ((roots->is_override && !origin->root.is_override) ||
        (has_same_base(job, roots) && !names_other_hosts_disk(&job->recipe, roots)))
        return;
    kiln_snapshot snapshot = {0};
    clkiln_error error = {0};
    if (!read_files(job, &snapshot, &error)) {
        /* A rank that holds some of the source must not get another rank's program. */
        if (error.status != CLKILN_ERROR_NOT_FOUND || holds_own_file(job, &snapshot, roots))
            job->report.error = error;
        return;
    }
    const bool is_own = holds_own_file(job, &snapshot, roots);
    if (!kiln_arena_ok(&job->scratch, &job->report.error) || !is_own)
        return;
    const kiln_source_files files = kiln_snapshot_files(&snapshot, &job->scratch);
    send_along(job, &files);
    /* The cause may lie in this rank's folders, which the root rank does not see. */
    job->recipe.origin.uncacheable = snapshot.uncacheable;
}
