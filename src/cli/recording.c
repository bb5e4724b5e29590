#include "recording.h"

#include "base/files.h"
#include "events.h"
#include "json_file.h"
#include "latin1.h"
#include "paths.h"
#include "save.h"
#include "settings.h"
#include "specs.h"

#include <ctype.h>
#include <string.h>

static const char *manifest_path(const char *directory)
{
    return checked(kiln_path_join(&command_arena, directory, "kernels.json"));
}

/* The name is a common one, and a manifest that someone wrote by hand must not be lost. */
static bool check_replaceable(const char *path, clkiln_error *error)
{
    kiln_file_status status;
    if (!kiln_stat_path(path, &status) || !status.size)
        return true;
    json_t *old = load_json_file(path, &(clkiln_error){0});
    const bool is_recording = json_is_true(json_object_get(old, "recorded"));
    json_decref(old);
    return is_recording ||
           refuse(error,
                  "%s exists and is not a recording; move it, or record to another directory",
                  path);
}

bool recording_prepare(const char *directory, clkiln_error *error)
{
    const char *path = manifest_path(directory);
    /* Writing a file makes the directories above it, with the user's usual permissions. */
    const char *trial = format_text("%s.%s", path, kiln_hash_hex(kiln_unique_hash()).text);
    if (!kiln_write_file(trial, kiln_bytes_of("")))
        return refuse(error, "cannot write to %s: %s", directory, kiln_describe_cause().text);
    kiln_remove_tree(trial);
    return check_replaceable(path, error);
}

/* Keeps only what is safe in a file's name on any system. */
static const char *plain_name(const char *text, size_t size)
{
    enum { LONGEST = 48 };
    kiln_text name = new_text();
    for (size_t i = 0; i < size && name.size < LONGEST; i++)
        if (isalnum((unsigned char)text[i]) && (unsigned char)text[i] < 0x80)
            kiln_text_append(&name, &text[i], 1);
        else if (name.size && name.data[name.size - 1] != '_')
            kiln_text_add(&name, "_");
    return finish_text(&name);
}

static bool has_contents(const char *path, kiln_bytes text)
{
    kiln_arena arena = {0};
    kiln_bytes found;
    const bool is_equal = kiln_read_file(&arena, path, text.size + 1, &found) &&
                          found.size == text.size && memcmp(found.data, text.data, text.size) == 0;
    kiln_arena_free(&arena);
    return is_equal;
}

typedef struct writer {
    const char *directory;
    clkiln_error *error;
} writer;

/* A copy is named after the original and its contents, and never replaces a file. */
static json_t *save_copy(const writer *w, const char *original, kiln_bytes text)
{
    const char *base = kiln_path_base(original);
    const char *dot = strrchr(base, '.');
    const char *stem = plain_name(base, dot ? (size_t)(dot - base) : strlen(base));
    const char *suffix = dot ? plain_name(dot, strlen(dot)) : "";
    const kiln_hex hash = kiln_hash_hex(kiln_hash_of(text));
    for (int attempt = 1; w->error->status == CLKILN_OK; attempt++) {
        const char *name =
            format_text("%s-%.8s%s%s%s", *stem ? stem : "file", hash.text,
                        attempt > 1 ? format_text("-%d", attempt) : "", *suffix ? "." : "", suffix);
        const char *path = checked(kiln_path_join(&command_arena, w->directory, name));
        if (kiln_exists(path) ? has_contents(path, text) : save_bytes(path, text, w->error))
            return json_string(name);
    }
    return NULL;
}

static void put_text(json_t *into, const char *key, const char *text)
{
    if (text && *text)
        json_object_set_new(into, key, json_string_nocheck(text));
}

static void put_unless_empty(json_t *into, const char *key, json_t *collection)
{
    if (json_array_size(collection) || json_object_size(collection))
        json_object_set(into, key, collection);
    json_decref(collection);
}

/* An include directory may be "", which a manifest spells ".". */
static json_t *describe_names(const char *const *names, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_string_nocheck(*names[i] ? names[i] : "."));
    return list;
}

static json_t *describe_defines(const clkiln_define *defines, size_t count)
{
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new_nocheck(object, defines[i].name,
                                    defines[i].text ? json_string_nocheck(defines[i].text)
                                                    : json_false());
    return object;
}

static json_t *describe_flags(unsigned flags)
{
    json_t *list = json_array();
    for (const word *each = flag_words; each->name; each++)
        if (flags & (unsigned)each->value)
            json_array_append_new(list, json_string(each->name));
    return list;
}

static json_t *describe_overrides(const clkiln_overrides *overrides)
{
    json_t *object = json_object();
    for (const word *each = override_members; each->name; each++) {
        int value = 0;
        memcpy(&value, (const char *)overrides + each->value, sizeof value);
        if (value)
            json_object_set_new(object, each->name, json_integer(value));
    }
    return object;
}

static void put_settings(json_t *into, const kiln_recorded_program *program)
{
    const clkiln_request *request = &program->request;
    put_text(into, "options", request->options);
    put_unless_empty(into, "include",
                     describe_names(request->include_dirs, request->include_dir_count));
    put_unless_empty(into, "handle_defines",
                     describe_defines(program->handle_defines, program->handle_define_count));
    put_text(into, "preamble", request->preamble);
    put_unless_empty(into, "defines", describe_defines(request->defines, request->define_count));
    put_text(into, "backend", word_for("backend", (int)program->backend));
    put_text(into, "conventions", word_for("conventions", (int)program->conventions));
    put_text(into, "math", word_for("math", (int)request->math));
    put_text(into, "precision", word_for("precision", (int)request->precision));
    put_text(into, "c_version", word_for("c_version", request->c_version));
    put_text(into, "routine", request->routine);
    put_text(into, "as", request->as_device);
    put_unless_empty(into, "overrides", describe_overrides(&program->overrides));
    put_unless_empty(into, "instances",
                     describe_names(request->instances, request->instance_count));
    put_unless_empty(into, "link", describe_names(request->link, request->link_count));
    put_unless_empty(into, "spec", describe_specs(request));
    put_unless_empty(into, "flags", describe_flags(request->flags & ~(unsigned)CLKILN_VERBATIM));
}

static json_t *describe_file(const writer *w, const clkiln_file *file)
{
    json_t *copy =
        file->text ? save_copy(w, file->name, (kiln_bytes){file->text, file->length}) : NULL;
    return file->same_as
               ? json_pack("{so so*}", "same_as", json_string_nocheck(file->same_as), "copy", copy)
               : copy;
}

/* A source that has no file's name is copied under `name`. */
static void put_source(const writer *w, json_t *into, const char *name,
                       const clkiln_request *request)
{
    const bool is_verbatim = request->flags & CLKILN_VERBATIM;
    if (is_verbatim)
        json_object_set_new(into, "verbatim", json_true());
    else
        put_text(into, "file", request->file);
    if (!request->source)
        return;
    /* The magic number of SPIR-V, in either byte order. */
    static const char *const magic[] = {"\x03\x02\x23\x07", "\x07\x23\x02\x03", NULL};
    const char *suffix = kiln_starts_with_any(request->source, magic) ? "spv" : "cl";
    const char *original =
        *request->file && !is_verbatim ? request->file : format_text("%s.%s", name, suffix);
    json_object_set_new(
        into, is_verbatim ? "file" : "source",
        save_copy(w, original, (kiln_bytes){request->source, request->source_length}));
}

bool recording_add(json_t *programs, const char *directory, const kiln_event *build,
                   const kiln_recorded_program *program, clkiln_error *error)
{
    const writer w = {directory, error};
    const clkiln_request *request = &program->request;
    json_t *object = json_object();
    const clkiln_report *report = &build->report;
    put_text(object, "name", event_name(build));
    put_source(&w, object, report->kernel_count ? report->kernels[0].name : report->name, request);
    put_settings(object, program);
    put_text(object, "directory", request->root);
    json_t *files = json_object();
    for (size_t i = 0; i < request->file_count; i++)
        json_object_set_new_nocheck(files, request->files[i].name,
                                    describe_file(&w, &request->files[i]));
    json_object_set_new(object, "files", files);
    if (is_all_utf8(object)) {
        json_array_append(programs, object);
    } else {
        put_text(object, "encoding", "latin1");
        json_array_append_new(programs, bytes_to_latin1(object));
    }
    json_decref(object);
    return error->status == CLKILN_OK;
}

bool recording_save(json_t *programs, const char *directory, clkiln_error *error)
{
    const char *path = manifest_path(directory);
    json_t *manifest = json_pack("{sb sO}", "recorded", true, "programs", programs);
    const bool is_saved = check_replaceable(path, error) && save_json(path, manifest, error);
    json_decref(manifest);
    return is_saved;
}
