#include "option_values.h"

#include "os/real.h"
#include "resource_limits.h"
#include "specs.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

void store_true(const option_use *use)
{
    *(bool *)use->member = true;
}

void store_string(const option_use *use)
{
    *(const char **)use->member = use->value;
}

void store_list_item(const option_use *use)
{
    list_add(use->member, use->value);
}

static const char *without_blanks(const char *text, size_t size)
{
    while (size && isspace((unsigned char)text[size - 1]))
        size--;
    const char *start = copy_bytes(text, size);
    while (isspace((unsigned char)*start))
        start++;
    return start;
}

/* An empty item is refused, because it is usually a shell variable that was not set. */
static kiln_strings split_at_commas(const option_use *use)
{
    kiln_strings items = {0};
    const char *rest = use->value;
    do {
        const size_t size = strcspn(rest, ",");
        const char *item = without_blanks(rest, size);
        if (*item)
            list_add(&items, item);
        else
            refuse(use->error, "--%s: \"%s\" has an empty name; put one comma between two names",
                   use->name, use->value);
        rest += size;
    } while (*rest++);
    return items;
}

void store_comma_list(const option_use *use)
{
    const kiln_strings items = split_at_commas(use);
    for (size_t i = 0; i < items.count; i++)
        if (!kiln_strings_have(use->member, items.items[i]))
            list_add(use->member, items.items[i]);
}

/* Intel writes DG2 as often as dg2. */
void store_archs(const option_use *use)
{
    char *lower = allocate(strlen(use->value) + 1, 1);
    for (size_t i = 0; use->value[i]; i++)
        lower[i] = (char)tolower((unsigned char)use->value[i]);
    option_use lowered = *use;
    lowered.value = lower;
    store_comma_list(&lowered);
}

typedef struct assignment {
    const char *name;
    const char *value; /* "" without an equals sign */
} assignment;

static assignment split_at_equals(const char *text)
{
    const size_t size = strcspn(text, "=");
    const char *value = text + size + (text[size] == '=');
    return (assignment){without_blanks(text, size), without_blanks(value, strlen(value))};
}

void store_limits(const option_use *use)
{
    const kiln_strings items = split_at_commas(use);
    for (size_t i = 0; i < items.count; i++) {
        const assignment limit = split_at_equals(items.items[i]);
        read_typed_limit(&use->into->settings.request, limit.name, limit.value, use->error);
    }
}

void store_specs(const option_use *use)
{
    const kiln_strings items = split_at_commas(use);
    for (size_t i = 0; i < items.count; i++) {
        const assignment spec = split_at_equals(items.items[i]);
        read_spec(&use->into->settings.request, spec.name, spec.value, "--spec", use->error);
    }
}

void store_word_setting(const option_use *use)
{
    set_word_setting(&use->into->settings, use->name, use->value, format_text("--%s", use->name),
                     use->error);
}

static void add_define(clkiln_request *request, clkiln_define define)
{
    clkiln_define *all = grow_list(request->defines, request->define_count, sizeof *all);
    all[request->define_count++] = define;
    request->defines = all;
}

void store_define(const option_use *use)
{
    const size_t size = strcspn(use->value, "=");
    const char *name = copy_bytes(use->value, size);
    add_define(&use->into->settings.request, use->value[size]
                                                 ? clkiln_define_raw(name, use->value + size + 1)
                                                 : clkiln_define_flag(name));
}

void store_undefine(const option_use *use)
{
    add_define(&use->into->settings.request, clkiln_define_remove(use->value));
}

static void add_to_request(const char *const **items, size_t *count, const char *text)
{
    const char **all = grow_list(*items, *count, sizeof *all);
    all[(*count)++] = text;
    *items = all;
}

void store_include_dir(const option_use *use)
{
    clkiln_request *request = &use->into->settings.request;
    add_to_request(&request->include_dirs, &request->include_dir_count, use->value);
}

void store_instance(const option_use *use)
{
    clkiln_request *request = &use->into->settings.request;
    add_to_request(&request->instances, &request->instance_count, use->value);
}

void store_compiler_options(const option_use *use)
{
    const char **all = &use->into->settings.request.options;
    *all = *all && **all ? format_text("%s %s", *all, use->value) : use->value;
}

void store_link(const option_use *use)
{
    clkiln_request *request = &use->into->settings.request;
    add_to_request(&request->link, &request->link_count, use->value);
}

/* The option is a word of a manifest's `flags`, with hyphens. */
void store_flag(const option_use *use)
{
    char *name = (char *)format_text("%s", use->name);
    for (char *at = name; (at = strchr(at, '-'));)
        *at = '_';
    int flag = 0;
    read_word(flag_words, name, use->name, &flag, use->error);
    use->into->settings.request.flags |= (unsigned)flag;
}

void store_backend(const option_use *use)
{
    int backend = CLKILN_BACKEND_OPENCL;
    use->into->names_backend =
        read_word(backend_words, use->value, "--backend", &backend, use->error);
    use->into->backend = (clkiln_backend)backend;
}

void store_jobs(const option_use *use)
{
    char *end = NULL;
    const long jobs = strtol(use->value, &end, 10);
    if (*end || jobs < 0 || jobs > INT_MAX)
        refuse(use->error, "--jobs: \"%s\" is not a count; give a whole number, 0 or more",
               use->value);
    else
        use->into->handle.jobs = jobs ? (int)jobs : CLKILN_NO_WORKERS;
}

void store_timeout(const option_use *use)
{
    char *end = NULL;
    const double seconds = strtod(use->value, &end);
    if (*end || !isfinite(seconds) || seconds < 0)
        refuse(use->error, "--timeout: \"%s\" is not a time; give seconds, such as 60 or 0.5",
               use->value);
    use->into->handle.timeout = seconds;
}

/* --json promises one JSON object, so a conflict with --format is reported as JSON. */
static void set_format(const option_use *use, output_format format)
{
    const output_format earlier = use->into->format;
    if ((earlier == FORMAT_JSON) != (format == FORMAT_JSON) && earlier != FORMAT_TEXT) {
        refuse(use->error, "--json and --format ask for different output; give one of them");
        format = FORMAT_JSON;
    }
    use->into->format = format;
}

void store_format(const option_use *use)
{
    static const word words[] = {{"text", FORMAT_TEXT},
                                 {"json", FORMAT_JSON},
                                 {"github", FORMAT_GITHUB},
                                 {"junit", FORMAT_JUNIT},
                                 {"compile-commands", FORMAT_COMPILE_COMMANDS},
                                 {0}};
    int format = FORMAT_TEXT;
    if (read_word(words, use->value, "--format", &format, use->error))
        set_format(use, (output_format)format);
}

void store_json(const option_use *use)
{
    set_format(use, FORMAT_JSON);
}
