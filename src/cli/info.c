/* `clkiln info`. Each device is described as JSON, and the text is made from that. */
#include "commands.h"
#include "escape.h"
#include "info_compilers.h"
#include "results.h"
#include "session.h"
#include "terminal.h"

#include <clkiln/clkiln.h>
#include <string.h>

typedef struct survey {
    const arguments *args;
    clkiln *kiln;
    json_t *devices;
    json_t *compilers;
    size_t usable; /* of both */
    clkiln_error first_failure;
} survey;

static json_t *version_text(int major, int minor)
{
    return json_text(major ? format_text("%d.%d", major, minor) : "");
}

static void describe_facts(json_t *device, const clkiln_facts *facts)
{
    json_t *members = json_pack(
        "{so so so ss ss ss so so sb sb sb so}", "name", json_text(facts->name), "platform",
        json_text(facts->platform), "driver_version", json_text(facts->driver_version), "vendor",
        clkiln_vendor_name(facts->vendor), "implementation",
        clkiln_implementation_name(facts->implementation), "type",
        clkiln_device_type_name(facts->type), "c_version",
        version_text(facts->c_version / 100, facts->c_version / 10 % 10), "compute_capability",
        version_text(facts->compute_capability / 10, facts->compute_capability % 10), "has_half",
        facts->has_half, "has_double", facts->has_double, "has_intel_subgroups",
        facts->has_intel_subgroups, "extensions", json_text(facts->extensions));
    json_object_update_new(device, members);
}

static void note_failure(survey *s, const clkiln_error *error)
{
    if (s->first_failure.status == CLKILN_OK)
        s->first_failure = *error;
}

static bool describe_build(survey *s, json_t *device, clkiln_target target, const char *as_device,
                           clkiln_error *error)
{
    clkiln_request request = s->args->settings.request;
    request.size = sizeof request;
    /* The library measures the warp size only for source that uses it. */
    request.source = "int warp_size = CLKILN_WARP_SIZE;\n";
    request.as_device = as_device;
    clkiln_report *report = NULL;
    clkiln_inspect(s->kiln, &target, &request, &report);
    const bool described = check_report(report, error);
    if (described)
        describe_choices(device, report);
    clkiln_report_free(report);
    return described;
}

static json_t *add_device(survey *s, clkiln_backend backend, json_t *index)
{
    json_t *device = json_pack("{ss so}", "backend",
                               backend == CLKILN_BACKEND_CUDA ? "cuda" : "opencl", "index", index);
    json_array_append_new(s->devices, device);
    return device;
}

static void fail_device(survey *s, json_t *device, const clkiln_error *error)
{
    json_object_set_new(device, "error", json_text(error->message));
    note_failure(s, error);
}

/* Describes it once for each --as device. `index` is JSON null if --device or --arch chose it. */
static void describe_device(survey *s, clkiln_target target, json_t *index)
{
    const kiln_strings *as = &s->args->as_devices;
    for (size_t i = 0; i == 0 || i < as->count; i++) {
        json_t *device = add_device(s, target.backend, json_incref(index));
        if (target.arch)
            json_object_set_new(device, "arch", json_text(target.arch));
        if (as->count)
            json_object_set_new(device, "as", json_text(as->items[i]));
        clkiln_error error = {0};
        const clkiln_facts *facts = clkiln_device_facts(s->kiln, target, &error);
        if (facts)
            describe_facts(device, facts);
        if (facts && describe_build(s, device, target, as->count ? as->items[i] : NULL, &error))
            s->usable++;
        else
            fail_device(s, device, &error);
    }
    json_decref(index);
}

static void survey_backend(survey *s, clkiln_backend backend)
{
    clkiln_error error = {0};
    const size_t count = clkiln_device_count(s->kiln, backend, &error);
    if (!count && !json_array_size(s->devices))
        note_failure(s, &error);
    for (size_t i = 0; i < count; i++) {
        opened_device device;
        json_t *index = json_integer((json_int_t)i);
        if (open_device_at(&device, s->kiln, backend, i, &error)) {
            describe_device(s, device.target, index);
        } else {
            error.status = CLKILN_ERROR_NO_DEVICE;
            fail_device(s, add_device(s, backend, index), &error);
        }
        close_device(&device);
    }
}

static void survey_archs(survey *s)
{
    const kiln_strings *archs = &s->args->archs;
    if (check_archs(s->kiln, s->args, &s->first_failure))
        for (size_t i = 0; i < archs->count; i++)
            describe_device(s, clkiln_arch_target(archs->items[i]), json_null());
}

static void survey_machine(survey *s)
{
    const arguments *args = s->args;
    if (args->archs.count) {
        survey_archs(s);
    } else if (args->device) {
        opened_device chosen;
        if (open_device(&chosen, s->kiln, args, args->backend, &s->first_failure))
            describe_device(s, chosen.target, json_null());
        close_device(&chosen);
    } else if (args->names_backend) {
        survey_backend(s, args->backend);
    } else {
        survey_backend(s, CLKILN_BACKEND_OPENCL);
        survey_backend(s, CLKILN_BACKEND_CUDA);
        s->usable += describe_compilers(s->compilers, s->kiln);
    }
}

/* Drops the reference to `list`. */
static void print_rows(const char *label, json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        print_row(i ? "" : label, json_string_value(json_array_get(list, i)));
    json_decref(list);
}

static void print_heading(const json_t *device)
{
    const palette *colour = palette_for(stdout);
    const json_t *index = json_object_get(device, "index");
    printf("%s%s %s", colour->bold,
           strcmp(text_of(device, "backend"), "cuda") == 0 ? "CUDA" : "OpenCL",
           json_object_get(device, "arch") ? "architecture" : "device");
    if (json_is_integer(index))
        printf(" %lld", (long long)json_integer_value(index));
    printf(": %s%s\n", escaped(text_of(device, "name"), ESCAPE_LINE), colour->plain);
}

static void print_choices(json_t *device)
{
    const char *options = text_of(device, "options");
    const json_int_t warp_size = json_integer_value(json_object_get(device, "warp_size"));
    print_row("warp size", format_text("%lld", (long long)warp_size));
    print_row("flags", *options ? options : "none");
    const char *label = "defines";
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(device, "defines"), name, value) {
        print_row(label, format_text("%s=%s", name, json_string_value(value)));
        label = "";
    }
    print_rows("notes", json_incref(json_object_get(device, "notes")));
    print_rows("variables in force", variables_to_show(json_object_get(device, "overrides")));
}

static void print_device(json_t *device)
{
    static const char *const rows[][2] = {
        {"platform", "platform"},
        {"driver", "driver_version"},
        {"vendor", "vendor"},
        {"implementation", "implementation"},
        {"type", "type"},
        {"OpenCL C", "c_version"},
        {"compute capability", "compute_capability"},
        {"half precision", "has_half"},
        {"double precision", "has_double"},
        {"taken as", "as"},
        {"error", "error"},
    };
    print_heading(device);
    for (size_t i = 0; i < KILN_COUNT(rows); i++) {
        const json_t *value = json_object_get(device, rows[i][1]);
        const char *answer = json_is_true(value) ? "yes" : "no";
        print_row(rows[i][0], json_is_boolean(value) ? answer : text_of(device, rows[i][1]));
    }
    if (json_object_get(device, "defines"))
        print_choices(device);
}

static void print_as_text(const survey *s, bool ok)
{
    const bool explains = ok && !json_array_size(s->devices);
    if (explains)
        printf("No device: %s\n", escaped(s->first_failure.message, ESCAPE_LINES));
    size_t sections = explains;
    for (size_t i = 0; i < json_array_size(s->devices); i++) {
        fputs(sections++ ? "\n" : "", stdout);
        print_device(json_array_get(s->devices, i));
    }
    for (size_t i = 0; i < json_array_size(s->compilers); i++) {
        fputs(sections++ ? "\n" : "", stdout);
        print_compiler(json_array_get(s->compilers, i));
    }
}

/* The command succeeds if any device or compiler works, unless an option was wrong. */
static exit_status print_survey(const survey *s)
{
    const clkiln_error *failure = &s->first_failure;
    const bool ok = s->usable && failure->status != CLKILN_ERROR_INPUT;
    if (s->args->format == FORMAT_JSON)
        print_json(json_pack("{sb so* sO sO}", "ok", ok, "error",
                             ok ? NULL : json_text(failure->message), "devices", s->devices,
                             "compilers", s->compilers));
    else
        print_as_text(s, ok);
    if (ok)
        return EXIT_DONE;
    fflush(stdout);
    print_message("", failure->message);
    return exit_status_of(failure->status);
}

exit_status run_info(const arguments *args)
{
    survey s = {.args = args, .devices = json_array(), .compilers = json_array()};
    if (args->operands.count)
        refuse(&s.first_failure,
               "`clkiln info` does not take the argument \"%s\"; choose a device with --device",
               args->operands.items[0]);
    else
        s.kiln = open_handle(args, &args->settings, &s.first_failure);
    if (s.kiln)
        survey_machine(&s);
    clkiln_close(s.kiln);
    const exit_status status = print_survey(&s);
    json_decref(s.devices);
    json_decref(s.compilers);
    return status;
}
