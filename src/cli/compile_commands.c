#include "compile_commands.h"

#include "base/files.h"
#include "compile_commands_files.h"
#include "compile_commands_flags.h"
#include "escape.h"
#include "inputs.h"
#include "replay.h"
#include "results.h"
#include "session.h"

#include <string.h>

typedef struct database {
    plan plan;
    json_t *main_files; /* by program, its entry; clangd takes a file's first */
    json_t *headers;    /* by path, the entry for the first program that includes it */
    json_t *owners;     /* by path, the number of that program */
    exit_status status;
} database;

/* One program, while its entries are made. */
typedef struct subject {
    size_t number;
    bool is_linked_file; /* it stands for a file that the program links */
    const settings *settings;
    kiln_map copies;
    kiln_outline outline;
    kiln_strings words; /* the part that its files share */
    clkiln_error *error;
} subject;

/* The file that a user would open, or NULL if there is none. */
static const char *path_of(const subject *program, const kiln_outline_file *file)
{
    const char *path =
        *file->path ? file->path : find_copy(&program->copies, program->settings, file->name);
    return path ? checked(kiln_path_absolute(&command_arena, path)) : NULL;
}

static bool add_path(kiln_strings *words, const char *option, const char *path)
{
    if (path) {
        kiln_strings_add(&command_arena, words, option);
        kiln_strings_add(&command_arena, words, path);
    }
    return path != NULL;
}

static bool add_headers(subject *program, const char *option, const clkiln_file *headers,
                        size_t count)
{
    return !count ||
           add_path(&program->words, option,
                    keep_headers(program->outline.cache_dir, headers, count, program->error));
}

/* These serve clkiln's own headers, and those of a recording, whose copies have other names. */
static bool add_links(subject *program)
{
    clkiln_file *headers = allocate(program->outline.links.count + 1, sizeof *headers);
    size_t count = 0;
    for (size_t i = 0; i < program->outline.links.count; i++) {
        const kiln_outline_link *link = &program->outline.links.items[i];
        const char *path = path_of(program, link->file);
        const bool can_include = path && !strpbrk(path, "\"\r\n");
        if (!kiln_path_is_absolute(link->spelled))
            headers[count++] =
                (clkiln_file){.name = link->spelled,
                              .text = can_include ? format_text("#include \"%s\"\n", path)
                                                  : link->file->text.data};
    }
    return add_headers(program, "-I", headers, count);
}

static bool start_command(subject *program, const clkiln_facts *device)
{
    const kiln_outline *outline = &program->outline;
    const kiln_bytes declarations = kiln_bytes_of(clang_declarations(outline));
    program->words = clang_command(outline, device);
    if (!add_links(program))
        return false;
    for (size_t i = 0; i < outline->include_dirs.count; i++)
        add_path(&program->words, "-I", outline->include_dirs.items[i]);
    return add_headers(program, "-I", outline->standard_headers, outline->standard_header_count) &&
           (!declarations.size ||
            add_path(&program->words, "-include",
                     keep_text(outline->cache_dir, declarations, program->error)));
}

/* The defines are in that file and not in -D options, which would act on Clang's own header. */
static const char *keep_lead_in(const subject *program, size_t file)
{
    kiln_arena scratch = {0};
    kiln_text text = {.arena = &scratch};
    kiln_text_add(&text, "/* clkiln wrote this for clangd. No build reads it. */\n");
    clkiln_private_lead_in_1(&program->outline, file, &text);
    const char *path =
        kiln_arena_ok(&scratch, program->error)
            ? keep_text(program->outline.cache_dir, kiln_text_bytes(&text), program->error)
            : NULL;
    kiln_arena_free(&scratch);
    return path;
}

/* It tells a file's entries apart. */
static const char *output_name(const settings *program)
{
    const char *name = program->request.name;
    return program->arch ? format_text("%s for %s", name, program->arch) : name;
}

/* Returns NULL on failure. */
static json_t *describe_file(const subject *program, size_t file, const char *path)
{
    kiln_strings words = {0};
    kiln_strings_add_all(&command_arena, &words, &program->words);
    if (!add_path(&words, "-include", keep_lead_in(program, file)))
        return NULL;
    /* An #include MACRO in the lead-in may name a file beside the one that it came from. */
    for (const kiln_outline_file *at = &program->outline.files[file]; (at = at->includer);)
        if (*at->path)
            add_path(&words, "-idirafter", checked(kiln_path_directory(&command_arena, at->path)));
    kiln_strings_add(&command_arena, &words, path);
    return json_pack("{so so so so}", "directory",
                     json_text(checked(kiln_path_absolute(&command_arena, ""))), "file",
                     json_text(path), "output", json_text(output_name(program->settings)),
                     "arguments", json_texts(words.items, words.count));
}

/* Programs are visited handle by handle, which need not be their order. */
static bool claim_header(database *all, const char *path, size_t program)
{
    const json_t *owner = json_object_get(all->owners, path);
    if (owner && (size_t)json_integer_value(owner) <= program)
        return false;
    json_object_set_new_nocheck(all->owners, path, json_integer((json_int_t)program));
    return true;
}

static bool add_entries(database *all, const subject *program)
{
    for (size_t i = 0; i < program->outline.file_count; i++) {
        const kiln_outline_file *file = &program->outline.files[i];
        const char *path = path_of(program, file);
        const bool is_main = i == 0 && !program->is_linked_file;
        if (!path || (i > 0 && !file->includer) ||
            (!is_main && !claim_header(all, path, program->number)))
            continue;
        json_t *entry = describe_file(program, i, path);
        if (!entry)
            return false;
        if (is_main)
            json_array_set_new(all->main_files, program->number, entry);
        else
            json_object_set_new_nocheck(all->headers, path, entry);
    }
    return true;
}

/* A program that cannot be read is left out, and the others are still described. */
static void note_failure(database *all, const clkiln_request *request, const clkiln_error *error)
{
    print_message("", format_text("%s: %s", request->name, error->message));
    all->status = KILN_MAX(all->status, exit_status_of(error->status));
}

static bool add_part(database *all, subject program, clkiln_request request, clkiln *kiln,
                     clkiln_target target)
{
    clkiln_error *error = program.error;
    clkiln_report *report = NULL;
    clkiln_error failure = {0};
    bool ok = true;
    clkiln_inspect(kiln, &target, &request, &report);
    if (check_report(report, &failure)) {
        const clkiln_facts *device = clkiln_device_facts(kiln, target, error);
        clkiln_private_outline_1(report, &command_arena, &program.outline);
        ok = device && kiln_arena_ok(&command_arena, error) && start_command(&program, device) &&
             add_entries(all, &program);
    } else {
        if (report)
            suggest_root(&failure, report, &request, kiln);
        note_failure(all, &request, &failure);
    }
    clkiln_report_free(report);
    return ok;
}

static bool add_program(database *all, size_t number, clkiln *kiln, clkiln_target target,
                        clkiln_error *error)
{
    const settings *planned = &all->plan.programs[number].settings;
    const clkiln_request whole = plan_request(&all->plan, number, kiln);
    subject program = {number, false, planned, copies_by_name(planned), .error = error};
    clkiln_request part = whole;
    part.link_count = 0;
    bool ok = add_part(all, program, part, kiln, target);
    program.is_linked_file = true;
    part.source = NULL;
    part.source_length = 0;
    for (size_t i = 0; ok && i < whole.link_count; i++) {
        part.file = whole.link[i];
        ok = add_part(all, program, part, kiln, target);
    }
    return ok;
}

static bool add_programs(void *user, clkiln *kiln, size_t handle, clkiln_error *error)
{
    database *all = user;
    const arguments *args = all->plan.args;
    const clkiln_backend backend = plan_handle_settings(&all->plan, handle)->backend;
    opened_device device = {0};
    bool ok = args->archs.count ? check_archs(kiln, args, error)
                                : open_device(&device, kiln, args, backend, error);
    for (size_t i = 0; ok && i < all->plan.count; i++) {
        const char *arch = all->plan.programs[i].settings.arch;
        if (all->plan.programs[i].handle == handle)
            ok = add_program(all, i, kiln, arch ? clkiln_arch_target(arch) : device.target, error);
    }
    close_device(&device);
    return ok;
}

static json_t *list_entries(const database *all)
{
    json_t *entries = json_array();
    const char *path = NULL;
    json_t *entry = NULL;
    for (size_t i = 0; i < json_array_size(all->main_files); i++)
        if (json_is_object(entry = json_array_get(all->main_files, i)))
            json_array_append(entries, entry);
    json_object_foreach (all->headers, path, entry)
        json_array_append(entries, entry);
    return entries;
}

static bool describe_all(database *all, const arguments *args, clkiln_error *error)
{
    if (!plan_make(&all->plan, args, error))
        return false;
    for (size_t i = 0; i < all->plan.count; i++)
        json_array_append_new(all->main_files, json_null());
    return plan_for_each_handle(&all->plan, add_programs, all, error);
}

exit_status print_compile_commands(const arguments *args)
{
    clkiln_error error = {0};
    if (args->command->id != COMMAND_BUILD) {
        refuse(&error, "--format compile-commands compiles nothing; use it with `clkiln build`");
        return report_failure(args, &error);
    }
    /* Any options make a verbatim program an ordinary one, whose -D and -I clkiln reads. */
    arguments with_options = *args;
    if (!with_options.settings.request.options)
        with_options.settings.request.options = "";
    database all = {.main_files = json_array(), .headers = json_object(), .owners = json_object()};
    if (describe_all(&all, &with_options, &error))
        print_json(list_entries(&all));
    else
        all.status = report_failure(args, &error);
    json_decref(all.main_files);
    json_decref(all.headers);
    json_decref(all.owners);
    plan_free(&all.plan);
    return all.status;
}
