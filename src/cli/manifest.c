#include "manifest.h"

#include "base/files.h"
#include "json_file.h"
#include "latin1.h"
#include "manifest_recorded.h"
#include "matrix.h"
#include "paths.h"
#include "resource_limits.h"
#include "specs.h"

#include <string.h>

#define SHARED_KEYS                                                                                \
    "root", "include", "defines", "options", "math", "precision", "conventions", "c_version",      \
        "routine", "preamble", "instances", "limits", "link", "spec", "flags", NULL

static const char *const top_keys[] = {"programs", "recorded", SHARED_KEYS};
static const char *const program_keys[] = {"file", "name", "matrix", RECORDED_KEYS, SHARED_KEYS};
static const char *const shared_keys[] = {SHARED_KEYS};

typedef struct reader {
    plan *plan;
    const char *path;
    const char *directory;
    clkiln_error *error;
} reader;

static bool is_among(const char *const *keys, const char *key)
{
    while (*keys && strcmp(*keys, key) != 0)
        keys++;
    return *keys;
}

static bool check_keys(json_t *object, const char *const *known, const char *place,
                       clkiln_error *error)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (object, key, value) {
        if (is_among(known, key))
            continue;
        const char *all = *known;
        while (*++known)
            all = format_text("%s, %s", all, *known);
        return refuse(error, "%s: unknown key \"%s\"; the keys here are %s", place, key, all);
    }
    return true;
}

static bool read_root(const reader *r, const json_t *value, const char *place, const char **root)
{
    if (!read_name(value, place, root, r->error))
        return false;
    *root = checked(kiln_path_join(&command_arena, r->directory, *root));
    return true;
}

/* A precision or a version may be given as a number, such as 32 or 1.2. */
static bool read_word_setting(const reader *r, settings *layer, const char *key,
                              const json_t *value, const char *place)
{
    const char *text = NULL;
    if (json_is_number(value))
        text = checked(kiln_take(&command_arena,
                                 json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))));
    else if (!read_text(value, place, &text, r->error))
        return false;
    return set_word_setting(layer, key, text, place, r->error);
}

static bool read_flags(const reader *r, json_t *value, const char *place, unsigned *flags)
{
    const char *const *names = NULL;
    size_t count = 0;
    bool is_read = read_names(value, place, &names, &count, r->error);
    for (size_t i = 0; is_read && i < count; i++) {
        int flag = 0;
        is_read = read_word(flag_words, names[i], place, &flag, r->error);
        *flags |= (unsigned)flag;
    }
    return is_read;
}

static bool read_shared_key(const reader *r, settings *layer, const char *key, json_t *value,
                            const char *place)
{
    clkiln_request *request = &layer->request;
    if (strcmp(key, "root") == 0)
        return read_root(r, value, place, &request->root);
    if (strcmp(key, "include") == 0)
        return read_names(value, place, &request->include_dirs, &request->include_dir_count,
                          r->error);
    if (strcmp(key, "instances") == 0)
        return read_names(value, place, &request->instances, &request->instance_count, r->error);
    if (strcmp(key, "link") == 0)
        return read_names(value, place, &request->link, &request->link_count, r->error);
    if (strcmp(key, "flags") == 0)
        return read_flags(r, value, place, &request->flags);
    if (strcmp(key, "defines") == 0)
        return read_defines(layer, value, place, r->error);
    if (strcmp(key, "limits") == 0)
        return read_limits(request, value, place, r->error);
    if (strcmp(key, "spec") == 0)
        return read_specs(request, value, place, r->error);
    if (strcmp(key, "options") == 0)
        return read_text(value, place, &request->options, r->error);
    if (strcmp(key, "preamble") == 0)
        return read_text(value, place, &request->preamble, r->error);
    if (strcmp(key, "routine") == 0)
        return read_name(value, place, &request->routine, r->error);
    return read_word_setting(r, layer, key, value, place);
}

static bool read_program_key(const reader *r, settings *layer, const char *key, json_t *value,
                             const char *place)
{
    if (strcmp(key, "file") == 0)
        return read_name(value, place, &layer->request.file, r->error);
    if (strcmp(key, "name") == 0)
        return read_name(value, place, &layer->request.name, r->error);
    return !is_among(shared_keys, key) || read_shared_key(r, layer, key, value, place);
}

/* Without a root, a file is read from the manifest's directory. If it is only in the working
 * directory, it is read from there. */
static const char *default_root(const reader *r, const char *file)
{
    const bool only_here = file && !kiln_path_is_absolute(file) && !is_absent(file) &&
                           is_absent(checked(kiln_path_join(&command_arena, r->directory, file)));
    return only_here ? NULL : r->directory;
}

/* Replaces a program that has an encoding by one whose strings are its bytes. */
static bool decode_program(const reader *r, json_t **program, const char *place)
{
    const json_t *encoding = json_object_get(*program, "encoding");
    if (!encoding)
        return true;
    if (!json_is_string(encoding) || strcmp(json_string_value(encoding), "latin1") != 0)
        return refuse_value(format_text("%s.encoding", place), encoding, "\"latin1\"", r->error);
    *program = latin1_to_bytes(*program);
    return json_array_append_new(r->plan->manifests, *program) == 0 ||
           refuse(r->error, "%s has a character that is not in its encoding, latin1", place);
}

static bool read_program(const reader *r, const settings *top, json_t *program, const char *place)
{
    if (!json_is_object(program))
        return refuse_value(place, program, "an object such as {\"file\": \"a.cl\"}", r->error);
    if (!check_keys(program, program_keys, place, r->error) || !decode_program(r, &program, place))
        return false;
    settings layer = {0};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (program, key, value)
        if (!read_program_key(r, &layer, key, value, format_text("%s.%s", place, key)))
            return false;
    if (!read_recorded_keys(&layer, program, r->directory, place, r->error))
        return false;
    if (!layer.request.file && !layer.request.source)
        return refuse(r->error, "%s has no \"file\"", place);
    const bool needs_root = !layer.request.files || (layer.request.flags & CLKILN_VERBATIM);
    if (needs_root && !layer.request.root && !top->request.root)
        layer.request.root = default_root(r, layer.request.file);
    return matrix_expand(r->plan, top, &layer, json_object_get(program, "matrix"),
                         format_text("%s.matrix", place), r->error);
}

static bool read_programs(const reader *r, const settings *top, const json_t *programs)
{
    if (!programs)
        return refuse(r->error, "%s has no \"programs\"", r->path);
    const char *place = format_text("%s: programs", r->path);
    if (!json_array_size(programs))
        return refuse_value(place, programs, "a list of one program or more", r->error);
    for (size_t i = 0; i < json_array_size(programs); i++)
        if (!read_program(r, top, json_array_get(programs, i), format_text("%s[%zu]", place, i)))
            return false;
    return true;
}

bool manifest_read(plan *into, const char *path, clkiln_error *error)
{
    json_t *manifest = load_json_file(path, error);
    if (!manifest)
        return false;
    json_array_append_new(into->manifests, manifest);
    if (!json_is_object(manifest))
        return refuse_value(path, manifest, "an object with \"programs\"", error);
    if (!check_keys(manifest, top_keys, path, error))
        return false;

    const reader r = {into, path, directory_of(path), error};
    settings top = {0};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (manifest, key, value)
        if (is_among(shared_keys, key) &&
            !read_shared_key(&r, &top, key, value, format_text("%s: %s", path, key)))
            return false;
    return read_programs(&r, &top, json_object_get(manifest, "programs"));
}
