/* Reading JSON that a person wrote, with messages that say how to mend it. */
#include "manifest.h"

#include <errno.h>
#include <string.h>

static const char *remedy(const json_error_t *problem)
{
    if (json_error_code(problem) == json_error_invalid_utf8)
        return "; save the manifest as UTF-8";
    if (json_error_code(problem) == json_error_numeric_overflow)
        return "; write the number as a string";
    if (json_error_code(problem) == json_error_null_character)
        return "; remove it from the string";
    if (strstr(problem->text, "near '/'") || strstr(problem->text, "near '#'"))
        return "; JSON has no comments";
    if (strstr(problem->text, "near '}'") || strstr(problem->text, "near ']'"))
        return "; look for a comma too many, or a missing value";
    return "";
}

/* Returns false for UTF-16 and UTF-32. The file may be a pipe, so only one byte goes back. */
static bool skip_byte_order_mark(FILE *file)
{
    const int first = getc(file);
    if (first == 0xef && getc(file) == 0xbb && getc(file) == 0xbf)
        return true;
    ungetc(first, file);
    return first != 0xff && first != 0xfe && first != 0;
}

static json_t *parse(FILE *file, const char *path, clkiln_error *error)
{
    if (!skip_byte_order_mark(file)) {
        refuse(error, "%s is UTF-16, UTF-32 or no text; save the manifest as UTF-8", path);
        return NULL;
    }
    json_error_t problem;
    json_t *json = json_loadf(file, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &problem);
    if (!json && ferror(file))
        refuse(error, "cannot read the manifest %s: %s", path, strerror(errno));
    else if (!json && problem.position == 0)
        refuse(error, "%s is empty, or is not JSON", path);
    else if (!json && problem.position == 2 && strstr(problem.text, "end of file"))
        refuse(error, "%s is cut short, or is UTF-16; save the manifest as UTF-8", path);
    else if (!json)
        refuse(error, "%s:%d:%d: %s%s", path, problem.line, problem.column, problem.text,
               remedy(&problem));
    return json;
}

json_t *load_json_file(const char *path, clkiln_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        refuse(error, "cannot read the manifest %s: %s", path, strerror(errno));
        return NULL;
    }
    json_t *json = parse(file, path, error);
    fclose(file);
    return json;
}

bool refuse_value(const char *place, const json_t *value, const char *wanted, clkiln_error *error)
{
    const char *found = json_is_object(value)  ? "an object"
                        : json_is_array(value) ? (json_array_size(value) ? "a list" : "empty")
                                               : own(json_dumps(value, JSON_ENCODE_ANY));
    return refuse(error, "%s must be %s, but is %s", place, wanted, found);
}
