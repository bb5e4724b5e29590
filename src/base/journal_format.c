#include "base/journal_format.h"

#include "base/resources.h"

#include <string.h>

/* An application may be linked with another release than that of `clkiln run`. */
static void code_version(const kiln_codec *wire)
{
    enum { VERSION = 1 };
    if (kiln_code_number(wire, VERSION) != VERSION)
        wire->in->failed = true;
}

static void code_texts(const kiln_codec *wire, const char *const **items, size_t *count)
{
    const kiln_strings texts =
        kiln_code_strings(wire, (kiln_strings){(const char **)*items, *count, *count});
    *items = texts.items;
    *count = texts.count;
}

static void code_kernels(const kiln_codec *wire, clkiln_report *report)
{
    clkiln_kernel *items =
        kiln_code_list(wire, report->kernels, &report->kernel_count, sizeof *items);
    for (size_t i = 0; i < report->kernel_count; i++) {
        items[i].name = kiln_code_string(wire, items[i].name);
        items[i].symbol = kiln_code_string(wire, items[i].symbol);
    }
    report->kernels = items;
}

static void code_macros(const kiln_codec *wire, clkiln_report *report)
{
    clkiln_macro *items =
        kiln_code_list(wire, report->defines, &report->define_count, sizeof *items);
    for (size_t i = 0; i < report->define_count; i++) {
        items[i].name = kiln_code_string(wire, items[i].name);
        items[i].value = kiln_code_string(wire, items[i].value);
    }
    report->defines = items;
}

static void code_report(const kiln_codec *wire, clkiln_report *report)
{
    report->name = kiln_code_string(wire, report->name);
    kiln_code_error(wire, &report->error);
    report->origin = kiln_code_below(wire, report->origin, CLKILN_ORIGIN_DRIVER + 1);
    report->reason = kiln_code_string(wire, report->reason);
    report->key = kiln_code_string(wire, report->key);
    report->milliseconds = kiln_code_real(wire, report->milliseconds);
    report->log = kiln_code_string(wire, report->log);
    kiln_code_diagnostics(wire, report);
    code_kernels(wire, report);
    code_macros(wire, report);
    report->options = kiln_code_string(wire, report->options);
    report->warp_size = (int)kiln_code_number(wire, (unsigned)report->warp_size);
    code_texts(wire, &report->overrides, &report->override_count);
    code_texts(wire, &report->notes, &report->note_count);
}

static void code_arch_and_resources(const kiln_codec *wire, clkiln_report *report)
{
    report->arch = report->arch ? report->arch : "";
    if (!kiln_code_has_more(wire, *report->arch || report->resources))
        return;
    report->arch = kiln_code_string(wire, report->arch);
    report->resources = kiln_code_resources(wire, report->resources, report->kernel_count);
    for (size_t i = 0; wire->in && report->resources && i < report->kernel_count; i++)
        ((clkiln_resources *)report->resources)[i].kernel = report->kernels[i].name;
}

void kiln_code_event(const kiln_codec *wire, kiln_event *event)
{
    code_version(wire);
    event->kind = kiln_code_below(wire, event->kind, KILN_EVENT_KIND_COUNT);
    code_report(wire, &event->report);
    event->device = kiln_code_string(wire, event->device);
    event->is_final = kiln_code_below(wire, event->is_final, 2);
    event->file = kiln_code_optional(wire, event->file);
    event->as_device = kiln_code_optional(wire, event->as_device);
    event->entry = kiln_code_optional(wire, event->entry);
    event->not_stored = kiln_code_optional(wire, event->not_stored);
    event->program = kiln_code_optional(wire, event->program);
    event->not_recorded = kiln_code_optional(wire, event->not_recorded);
    code_arch_and_resources(wire, &event->report);
}

static const clkiln_define *code_defines(const kiln_codec *wire, const clkiln_define *defines,
                                         size_t *count)
{
    clkiln_define *items = kiln_code_list(wire, defines, count, sizeof *items);
    for (size_t i = 0; i < *count; i++) {
        items[i].name = kiln_code_string(wire, items[i].name);
        items[i].text = kiln_code_optional(wire, items[i].text);
        items[i].kind = items[i].text ? CLKILN_DEFINE_RAW : CLKILN_DEFINE_REMOVE;
    }
    return items;
}

static void code_sources(const kiln_codec *wire, clkiln_request *request)
{
    const clkiln_file main = kiln_code_file(
        wire, (clkiln_file){request->file, request->source, request->source_length, NULL});
    request->file = main.name;
    request->source = main.text;
    request->source_length = main.length;
    request->root = kiln_code_string(wire, request->root);
    request->preamble = kiln_code_string(wire, request->preamble);
    code_texts(wire, &request->include_dirs, &request->include_dir_count);
    clkiln_file *files = kiln_code_list(wire, request->files, &request->file_count, sizeof *files);
    for (size_t i = 0; i < request->file_count; i++)
        files[i] = kiln_code_file(wire, files[i]);
    request->files = files;
}

static void code_overrides(const kiln_codec *wire, clkiln_overrides *overrides)
{
    const kiln_bytes bytes =
        kiln_code_bytes(wire, (kiln_bytes){(const char *)overrides, sizeof *overrides});
    memmove(overrides, bytes.data, KILN_MIN(bytes.size, sizeof *overrides));
}

void kiln_code_recorded_program(const kiln_codec *wire, kiln_recorded_program *program)
{
    clkiln_request *request = &program->request;
    code_version(wire);
    code_sources(wire, request);
    request->defines = code_defines(wire, request->defines, &request->define_count);
    request->options = kiln_code_string(wire, request->options);
    request->math = kiln_code_below(wire, request->math, CLKILN_MATH_FAST + 1);
    request->precision = (clkiln_precision)kiln_code_number(wire, request->precision);
    request->c_version = (int)kiln_code_number(wire, (unsigned)request->c_version);
    request->routine = kiln_code_string(wire, request->routine);
    request->as_device = kiln_code_string(wire, request->as_device);
    code_texts(wire, &request->instances, &request->instance_count);
    request->flags = (unsigned)kiln_code_number(wire, request->flags);
    code_overrides(wire, &program->overrides);
    program->handle_defines =
        code_defines(wire, program->handle_defines, &program->handle_define_count);
    program->conventions =
        kiln_code_below(wire, program->conventions, CLKILN_CONVENTIONS_CLBLAST + 1);
    program->backend = kiln_code_below(wire, program->backend, CLKILN_BACKEND_CUDA + 1);
    if (kiln_code_has_more(wire, request->link_count || request->spec_count))
        code_texts(wire, &request->link, &request->link_count);
    if (kiln_code_has_more(wire, request->spec_count))
        request->specs = kiln_code_specs(wire, request->specs, &request->spec_count);
}
