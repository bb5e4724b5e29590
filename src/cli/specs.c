#include "specs.h"

#include "json_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool is_spec_id(const char *name)
{
    return *name && !name[strspn(name, "0123456789")];
}

bool read_spec(clkiln_request *request, const char *id, const char *value, const char *place,
               clkiln_error *error)
{
    const unsigned long long number = strtoull(id, NULL, 10);
    if (!is_spec_id(id) || number > UINT32_MAX)
        return refuse(error,
                      "%s: \"%s\" is not the id of a constant; give the number of its SpecId",
                      place, id);
    if (!*value)
        return refuse(error, "%s: constant %s has no value", place, id);
    clkiln_spec *all = grow_list(request->specs, request->spec_count, sizeof *all);
    all[request->spec_count++] = (clkiln_spec){.id = (uint32_t)number, .text = value};
    request->specs = all;
    return true;
}

/* Scripts may write 64 as 64.0. */
static const char *real_as_text(double value)
{
    const char *text = format_text("%.17g", value);
    return strchr(text, '.') ? checked(kiln_real_literal(&command_arena, value, false)) : text;
}

static const char *value_as_text(const json_t *value)
{
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    if (json_is_integer(value))
        return format_text("%lld", (long long)json_integer_value(value));
    return json_is_real(value) ? real_as_text(json_real_value(value)) : json_string_value(value);
}

bool read_specs(clkiln_request *request, json_t *object, const char *place, clkiln_error *error)
{
    if (!json_is_object(object))
        return refuse_value(place, object, "an object such as {\"1\": 64}", error);
    const char *id = NULL;
    json_t *value = NULL;
    json_object_foreach (object, id, value) {
        const char *text = value_as_text(value);
        if (!text)
            return refuse_value(format_text("%s.%s", place, id), value,
                                "a number, a string, true or false", error);
        if (!read_spec(request, id, text, place, error))
            return false;
    }
    return true;
}

json_t *describe_specs(const clkiln_request *request)
{
    json_t *object = json_object();
    for (size_t i = 0; i < request->spec_count; i++)
        json_object_set_new(object, format_text("%" PRIu32, request->specs[i].id),
                            json_string_nocheck(request->specs[i].text));
    return object;
}
