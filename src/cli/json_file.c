#include "json_file.h"

#include "os/file.h"
#include "os/stream.h"

#include <limits.h>

/* The parser gets one byte at a time, so that we know which byte it stopped at. */
typedef struct byte_reader {
    FILE *file;
    int count;
    int last_byte;
    bool has_nul;
} byte_reader;

static size_t read_byte(void *into, size_t capacity, void *user)
{
    (void)capacity;
    byte_reader *reader = user;
    const int byte = getc(reader->file);
    if (byte == EOF)
        return 0;
    *(unsigned char *)into = (unsigned char)byte;
    reader->count += reader->count < INT_MAX;
    reader->last_byte = byte;
    reader->has_nul |= byte == '\0';
    return 1;
}

static const char *remedy(const json_error_t *problem, const byte_reader *reader)
{
    const enum json_error_code code = json_error_code(problem);
    const bool is_syntax =
        code == json_error_invalid_syntax || code == json_error_end_of_input_expected;
    const int culprit = is_syntax && problem->position == reader->count ? reader->last_byte : 0;
    if (code == json_error_invalid_utf8)
        return "; save the manifest as UTF-8";
    if (code == json_error_numeric_overflow)
        return "; write the number as a string";
    if (code == json_error_null_character)
        return "; remove it from the string";
    if (culprit == '/' || culprit == '#')
        return "; JSON has no comments";
    if (culprit == '}' || culprit == ']')
        return "; look for a comma too many, or a missing value";
    return "";
}

/* Returns false for UTF-16 and UTF-32. The file may be a pipe, so only one byte is put back. */
static bool skip_byte_order_mark(FILE *file)
{
    const int first = getc(file);
    if (first == 0xef && getc(file) == 0xbb && getc(file) == 0xbf)
        return true;
    ungetc(first, file);
    return first != 0xff && first != 0xfe;
}

static bool refuse_unreadable(const char *path, clkiln_error *error)
{
    return refuse(error, "cannot read the manifest %s: %s", path, kiln_describe_cause().text);
}

static json_t *parse(FILE *file, const char *path, clkiln_error *error)
{
    const bool may_be_utf8 = skip_byte_order_mark(file);
    byte_reader reader = {.file = file};
    json_error_t problem = {0};
    const size_t flags = JSON_REJECT_DUPLICATES | JSON_DECODE_ANY;
    json_t *json = may_be_utf8 ? json_load_callback(read_byte, &reader, flags, &problem) : NULL;
    if (json)
        return json;
    if (ferror(file))
        refuse_unreadable(path, error);
    else if (!may_be_utf8 || reader.has_nul)
        refuse(error, "%s is UTF-16, UTF-32 or not text; save the manifest as UTF-8", path);
    else if (!reader.count)
        refuse(error, "%s is empty", path);
    else
        refuse(error, "%s:%d:%d: %s%s", path, problem.line, problem.column, problem.text,
               remedy(&problem, &reader));
    return NULL;
}

json_t *load_json_file(const char *path, clkiln_error *error)
{
    /* Windows would say only that it is denied. */
    if (kiln_is_directory(path)) {
        refuse(error, "cannot read the manifest %s: Is a directory", path);
        return NULL;
    }
    FILE *file = kiln_stream_open(path, KILN_STREAM_READ);
    if (!file) {
        refuse_unreadable(path, error);
        return NULL;
    }
    json_t *json = parse(file, path, error);
    fclose(file);
    return json;
}

bool refuse_value(const char *place, const json_t *value, const char *wanted, clkiln_error *error)
{
    const char *found =
        json_is_object(value) ? "an object"
        : json_is_array(value)
            ? (json_array_size(value) ? "a list" : "empty")
            : checked(kiln_take(&command_arena, json_dumps(value, JSON_ENCODE_ANY)));
    return refuse(error, "%s must be %s, but is %s", place, wanted, found);
}

bool read_text(const json_t *value, const char *place, const char **text, clkiln_error *error)
{
    *text = json_string_value(value);
    return *text || refuse_value(place, value, "a string", error);
}

bool read_name(const json_t *value, const char *place, const char **name, clkiln_error *error)
{
    return read_text(value, place, name, error) &&
           (json_string_length(value) || refuse(error, "%s is empty", place));
}

bool read_names(const json_t *value, const char *place, const char *const **list, size_t *count,
                clkiln_error *error)
{
    *count = json_is_array(value) ? json_array_size(value) : 1;
    const char **names = allocate(*count, sizeof *names);
    *list = names;
    if (json_is_string(value))
        return read_name(value, place, names, error);
    if (!json_is_array(value))
        return refuse_value(place, value, "a list of strings", error);
    for (size_t i = 0; i < *count; i++)
        if (!read_name(json_array_get(value, i), format_text("%s[%zu]", place, i), &names[i],
                       error))
            return false;
    return true;
}

static bool read_define(clkiln_define *define, const char *name, const json_t *value)
{
    if (json_is_true(value))
        *define = clkiln_define_flag(name);
    else if (json_is_false(value) || json_is_null(value))
        *define = clkiln_define_remove(name);
    else if (json_is_integer(value))
        *define = clkiln_define_integer(name, json_integer_value(value));
    else if (json_is_real(value))
        *define = clkiln_define_double(name, json_real_value(value));
    else if (json_is_string(value))
        *define = clkiln_define_raw(name, json_string_value(value));
    else
        return false;
    return true;
}

bool read_defines(settings *layer, json_t *object, const char *place, clkiln_error *error)
{
    if (!json_is_object(object))
        return refuse_value(place, object, "an object such as {\"N\": 16}", error);
    clkiln_define *defines = allocate(json_object_size(object), sizeof *defines);
    layer->request.defines = defines;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (object, name, value)
        if (!read_define(&defines[layer->request.define_count++], format_text("%s", name), value))
            return refuse_value(format_text("%s.%s", place, name), value,
                                "a number, a string, true, false or null", error);
    return true;
}
