#include "resource_limits.h"

#include "json_file.h"
#include "os/text.h"

#include <stdlib.h>
#include <string.h>

static bool read_resource(const char *name, const char *place, clkiln_resource *resource,
                          clkiln_error *error)
{
    word names[CLKILN_RESOURCE_COUNT + 1] = {0};
    for (int each = 0; each < CLKILN_RESOURCE_COUNT; each++)
        names[each] = (word){clkiln_resource_name((clkiln_resource)each), each};
    int found = 0;
    const bool is_known = read_word(names, name, place, &found, error);
    *resource = (clkiln_resource)found;
    return is_known;
}

static void add_limit(clkiln_request *request, clkiln_limit limit)
{
    clkiln_limit *all = grow_list(request->limits, request->limit_count, sizeof *all);
    all[request->limit_count++] = limit;
    request->limits = all;
}

bool read_typed_limit(clkiln_request *request, const char *name, const char *most,
                      clkiln_error *error)
{
    clkiln_limit limit = {.most = CLKILN_NO_LIMIT};
    if (!read_resource(name, "--limit", &limit.resource, error))
        return false;
    if (!kiln_equal_ignoring_case(most, "none")) {
        limit.most = strtoll(most, NULL, 10);
        if (!*most || most[strspn(most, "0123456789")] || limit.most == CLKILN_NO_LIMIT)
            return refuse(error,
                          "--limit: \"%s\" is not a limit on %s; give a whole number, 0 or more, "
                          "as in %s=64, or none",
                          most, name, name);
    }
    add_limit(request, limit);
    return true;
}

/* Negative unless `value` is a whole number, 0 or more. Scripts may write 64 as 64.0. */
static int64_t count_of(const json_t *value)
{
    if (json_is_integer(value))
        return json_integer_value(value);
    const double real = json_is_real(value) ? json_real_value(value) : -1;
    return real >= 0 && real < (double)INT64_MAX && real == (double)(int64_t)real ? (int64_t)real
                                                                                  : -1;
}

bool read_limits(clkiln_request *request, json_t *object, const char *place, clkiln_error *error)
{
    if (!json_is_object(object))
        return refuse_value(place, object, "an object such as {\"spill_bytes\": 0}", error);
    const char *name = NULL;
    json_t *most = NULL;
    json_object_foreach (object, name, most) {
        clkiln_limit limit = {.most = json_is_null(most) ? CLKILN_NO_LIMIT : count_of(most)};
        if (!read_resource(name, place, &limit.resource, error))
            return false;
        if (limit.most < 0)
            return refuse_value(format_text("%s.%s", place, name), most,
                                "a whole number, 0 or more, or null", error);
        add_limit(request, limit);
    }
    return true;
}

json_t *describe_limits(const clkiln_request *request)
{
    json_t *limits = json_object();
    for (size_t i = 0; i < request->limit_count; i++) {
        const clkiln_limit *limit = &request->limits[i];
        const char *name = clkiln_resource_name(limit->resource);
        if (limit->most == CLKILN_NO_LIMIT)
            json_object_del(limits, name);
        else
            json_object_set_new(limits, name, json_integer(limit->most));
    }
    return limits;
}
