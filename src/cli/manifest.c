#include "manifest.h"

#include "json_file.h"
#include "matrix.h"
#include "os/path.h"
#include "paths.h"

#include <string.h>

#define SHARED_KEYS                                                                                \
    "root", "include", "defines", "options", "math", "precision", "conventions", "c_version",      \
        "routine", "preamble", "instances", NULL

static const char *const top_keys[] = {"programs", SHARED_KEYS};
static const char *const program_keys[] = {"file", "name", "matrix", SHARED_KEYS};

typedef struct reader {
    plan *plan;
    const char *path;
    const char *directory;
    clkiln_error *error;
} reader;

static bool check_keys(json_t *object, const char *const *known, const char *place,
                       clkiln_error *error)
{
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (object, key, value) {
        const char *const *match = known;
        while (*match && strcmp(*match, key) != 0)
            match++;
        if (*match)
            continue;
        const char *all = *known;
        while (*++known)
            all = format_text("%s, %s", all, *known);
        return refuse(error, "%s: unknown key \"%s\"; the keys here are %s", place, key, all);
    }
    return true;
}

static bool read_text(const reader *r, const json_t *value, const char *place, const char **text)
{
    *text = json_string_value(value);
    return *text || refuse_value(place, value, "a string", r->error);
}

static bool read_name(const reader *r, const json_t *value, const char *place, const char **name)
{
    return read_text(r, value, place, name) &&
           (json_string_length(value) || refuse(r->error, "%s is empty", place));
}

/* One string counts as a list of one. */
static bool read_names(const reader *r, const json_t *value, const char *place,
                       const char *const **list, size_t *count)
{
    *count = json_is_array(value) ? json_array_size(value) : 1;
    const char **names = allocate(*count, sizeof *names);
    *list = names;
    if (json_is_string(value))
        return read_name(r, value, place, names);
    if (!json_is_array(value))
        return refuse_value(place, value, "a list of strings", r->error);
    for (size_t i = 0; i < *count; i++)
        if (!read_name(r, json_array_get(value, i), format_text("%s[%zu]", place, i), &names[i]))
            return false;
    return true;
}

static bool read_root(const reader *r, const json_t *value, const char *place, const char **root)
{
    if (!read_name(r, value, place, root))
        return false;
    if (*root && !kiln_path_is_absolute(*root))
        *root = format_text("%s/%s", r->directory, *root);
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
    else if (!read_text(r, value, place, &text))
        return false;
    return set_word_setting(layer, key, text, place, r->error);
}

static bool read_shared_key(const reader *r, settings *layer, const char *key, json_t *value,
                            const char *place)
{
    clkiln_request *request = &layer->request;
    if (strcmp(key, "root") == 0)
        return read_root(r, value, place, &request->root);
    if (strcmp(key, "include") == 0)
        return read_names(r, value, place, &request->include_dirs, &request->include_dir_count);
    if (strcmp(key, "instances") == 0)
        return read_names(r, value, place, &request->instances, &request->instance_count);
    if (strcmp(key, "defines") == 0)
        return read_defines(layer, value, place, r->error);
    if (strcmp(key, "options") == 0)
        return read_text(r, value, place, &request->options);
    if (strcmp(key, "preamble") == 0)
        return read_text(r, value, place, &request->preamble);
    if (strcmp(key, "routine") == 0)
        return read_name(r, value, place, &request->routine);
    return read_word_setting(r, layer, key, value, place);
}

static bool read_program_key(const reader *r, settings *layer, const char *key, json_t *value,
                             const char *place)
{
    if (strcmp(key, "file") == 0)
        return read_name(r, value, place, &layer->request.file);
    if (strcmp(key, "name") == 0)
        return read_name(r, value, place, &layer->request.name);
    return strcmp(key, "matrix") == 0 || read_shared_key(r, layer, key, value, place);
}

/* Without a root, a file is read from the manifest's directory. If it is only in the working
 * directory, it is read from there. */
static const char *default_root(const reader *r, const char *file)
{
    const bool only_here = !kiln_path_is_absolute(file) && !is_absent(file) &&
                           is_absent(format_text("%s/%s", r->directory, file));
    return only_here ? NULL : r->directory;
}

static bool read_program(const reader *r, const settings *top, json_t *program, const char *place)
{
    if (!json_is_object(program))
        return refuse_value(place, program, "an object such as {\"file\": \"a.cl\"}", r->error);
    if (!check_keys(program, program_keys, place, r->error))
        return false;
    settings layer = {0};
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (program, key, value)
        if (!read_program_key(r, &layer, key, value, format_text("%s.%s", place, key)))
            return false;
    if (!layer.request.file)
        return refuse(r->error, "%s has no \"file\"", place);
    if (!layer.request.root && !top->request.root)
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
        if (strcmp(key, "programs") != 0 &&
            !read_shared_key(&r, &top, key, value, format_text("%s: %s", path, key)))
            return false;
    return read_programs(&r, &top, json_object_get(manifest, "programs"));
}
