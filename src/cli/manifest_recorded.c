#include "manifest_recorded.h"

#include "base/files.h"
#include "json_file.h"
#include "replay.h"

#include <limits.h>
#include <string.h>

/* One value of a program. */
typedef struct member {
    json_t *value;
    const char *place;
    const char *folder;
    clkiln_error *error;
} member;

static member member_of(const member *object, const char *key)
{
    return (member){json_object_get(object->value, key), format_text("%s.%s", object->place, key),
                    object->folder, object->error};
}

static bool read_path(const member *m, const char **path)
{
    if (!read_name(m->value, m->place, path, m->error))
        return false;
    *path = checked(kiln_path_join(&command_arena, m->folder, *path));
    return true;
}

static bool read_copy(const member *m, const char **text, size_t *length)
{
    const char *path = NULL;
    kiln_bytes bytes = {0};
    const bool is_read = read_path(m, &path) && load_copy(path, m->place, &bytes, m->error);
    *text = bytes.data;
    *length = bytes.size;
    return is_read;
}

static bool read_verbatim(const member *m, settings *layer)
{
    layer->request.flags |= json_is_true(m->value) ? CLKILN_VERBATIM : 0;
    return json_is_boolean(m->value) || refuse_value(m->place, m->value, "true or false", m->error);
}

static bool read_source(const member *m, settings *layer)
{
    clkiln_request *request = &layer->request;
    if (request->flags & CLKILN_VERBATIM)
        return refuse(m->error, "%s: the source of a verbatim program is its \"file\"", m->place);
    if (!request->name && !request->file)
        request->name = json_string_value(m->value);
    return read_copy(m, &request->source, &request->source_length);
}

static bool read_file_entry(const member *m, clkiln_file *file)
{
    if (json_is_string(m->value))
        return read_copy(m, &file->text, &file->length);
    const member same_as = member_of(m, "same_as"), copy = member_of(m, "copy");
    if (!same_as.value || json_object_size(m->value) != (copy.value ? 2 : 1))
        return refuse_value(m->place, m->value, "a path, or {\"same_as\": NAME}", m->error);
    return read_name(same_as.value, same_as.place, &file->same_as, m->error) &&
           (!copy.value || read_copy(&copy, &file->text, &file->length));
}

static bool read_file_entries(const member *m, bool reads_links, clkiln_file *files, size_t *count)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (m->value, name, value) {
        if (json_is_object(value) != reads_links)
            continue;
        const member entry = member_of(m, name);
        files[*count].name = name;
        if (!read_file_entry(&entry, &files[(*count)++]))
            return false;
    }
    return true;
}

static bool read_files(const member *m, settings *layer)
{
    if (!json_is_object(m->value))
        return refuse_value(m->place, m->value, "an object such as {\"a.h\": \"copy.h\"}",
                            m->error);
    /* For a verbatim program, an empty list is not the same as none. */
    clkiln_file *files = allocate(json_object_size(m->value) + 1, sizeof *files);
    layer->request.files = files;
    /* The library wants a link after its target, and a JSON tool may have sorted the names. */
    return read_file_entries(m, false, files, &layer->request.file_count) &&
           read_file_entries(m, true, files, &layer->request.file_count);
}

static bool read_directory(const member *m, settings *layer)
{
    if (!layer->request.files)
        return refuse(m->error, "%s needs \"files\"; to read files from disk, give \"root\"",
                      m->place);
    if (!read_path(m, &layer->directory))
        return false;
    if (!kiln_path_is_absolute(layer->directory))
        layer->directory = checked(kiln_path_absolute(&command_arena, layer->directory));
    return true;
}

static bool read_handle_defines(const member *m, settings *layer)
{
    settings handle = {0};
    const bool is_read = read_defines(&handle, m->value, m->place, m->error);
    layer->handle_defines = handle.request.defines;
    layer->handle_define_count = handle.request.define_count;
    return is_read;
}

static bool read_backend(const member *m, settings *layer)
{
    const char *text = NULL;
    int backend = CLKILN_BACKEND_OPENCL;
    const bool is_read = read_name(m->value, m->place, &text, m->error) &&
                         read_word(backend_words, text, m->place, &backend, m->error);
    layer->backend = (clkiln_backend)backend;
    return is_read;
}

static bool read_as_device(const member *m, settings *layer)
{
    return read_name(m->value, m->place, &layer->request.as_device, m->error);
}

static bool read_overrides(const member *m, settings *layer)
{
    if (!json_is_object(m->value))
        return refuse_value(m->place, m->value, "an object such as {\"warp_size\": 32}", m->error);
    clkiln_overrides *overrides = allocate(1, sizeof *overrides);
    overrides->size = sizeof *overrides;
    layer->request.overrides = overrides;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (m->value, name, value) {
        int offset = 0;
        const json_int_t number = json_integer_value(value);
        if (!read_word(override_members, name, m->place, &offset, m->error))
            return false;
        if (!json_is_integer(value) || number < INT_MIN || number > INT_MAX)
            return refuse_value(member_of(m, name).place, value, "a small integer", m->error);
        memcpy((char *)overrides + offset, &(int){(int)number}, sizeof(int));
    }
    return true;
}

bool read_recorded_keys(settings *layer, json_t *program, const char *folder, const char *place,
                        clkiln_error *error)
{
    /* Some look at what an earlier one has read. */
    static const struct {
        const char *key;
        bool (*read)(const member *m, settings *layer);
    } readers[] = {
        {"verbatim", read_verbatim},
        {"source", read_source},
        {"files", read_files},
        {"directory", read_directory},
        {"handle_defines", read_handle_defines},
        {"backend", read_backend},
        {"as", read_as_device},
        {"overrides", read_overrides},
    };
    const member whole = {program, place, folder, error};
    for (size_t i = 0; i < KILN_COUNT(readers); i++) {
        const member each = member_of(&whole, readers[i].key);
        if (each.value && !readers[i].read(&each, layer))
            return false;
    }
    return true;
}
