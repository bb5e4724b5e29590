#include "base/codec.h"

uint64_t kiln_code_number(const kiln_codec *wire, uint64_t number)
{
    if (wire->out)
        kiln_put_number(wire->out, number);
    return wire->out ? number : kiln_get_number(wire->in);
}

unsigned kiln_code_below(const kiln_codec *wire, unsigned number, int limit)
{
    return wire->out ? (unsigned)kiln_code_number(wire, number)
                     : (unsigned)kiln_get_below(wire->in, limit);
}

double kiln_code_real(const kiln_codec *wire, double real)
{
    if (wire->out)
        kiln_put_real(wire->out, real);
    return wire->out ? real : kiln_get_real(wire->in);
}

kiln_bytes kiln_code_bytes(const kiln_codec *wire, kiln_bytes bytes)
{
    if (wire->out)
        kiln_put_bytes(wire->out, bytes);
    return wire->out ? bytes : kiln_get_bytes(wire->in);
}

const char *kiln_code_string(const kiln_codec *wire, const char *string)
{
    return kiln_code_bytes(wire, kiln_bytes_of(string)).data;
}

const char *kiln_code_optional(const kiln_codec *wire, const char *string)
{
    return kiln_code_below(wire, string != NULL, 2) ? kiln_code_string(wire, string) : NULL;
}

kiln_strings kiln_code_strings(const kiln_codec *wire, kiln_strings strings)
{
    if (wire->out)
        kiln_put_strings(wire->out, &strings);
    return wire->out ? strings : kiln_get_strings(wire->in, wire->arena);
}

void *kiln_code_list(const kiln_codec *wire, const void *items, size_t *count, size_t size)
{
    if (wire->out) {
        kiln_put_number(wire->out, *count);
        return (void *)items;
    }
    *count = kiln_get_count(wire->in);
    void *room = kiln_new(wire->arena, *count, size);
    wire->in->failed |= !room;
    *count = room ? *count : 0;
    return room;
}

bool kiln_code_has_more(const kiln_codec *wire, bool has_members)
{
    return wire->in ? wire->in->rest.size : has_members;
}

void kiln_code_error(const kiln_codec *wire, clkiln_error *error)
{
    if (wire->out)
        kiln_put_error(wire->out, error);
    else
        kiln_get_error(wire->in, error);
}

clkiln_file kiln_code_file(const kiln_codec *wire, clkiln_file file)
{
    const char *name = kiln_code_string(wire, file.name);
    const char *same_as = kiln_code_optional(wire, file.same_as);
    const kiln_bytes text = kiln_code_below(wire, file.text != NULL, 2)
                                ? kiln_code_bytes(wire, (kiln_bytes){file.text, file.length})
                                : (kiln_bytes){0};
    return (clkiln_file){name, text.data, text.size, same_as};
}

clkiln_spec *kiln_code_specs(const kiln_codec *wire, const clkiln_spec *specs, size_t *count)
{
    clkiln_spec *items = kiln_code_list(wire, specs, count, sizeof *items);
    for (size_t i = 0; i < *count; i++) {
        items[i].id = (uint32_t)kiln_code_number(wire, items[i].id);
        items[i].type = kiln_code_below(wire, items[i].type, CLKILN_SPEC_DOUBLE + 1);
        items[i].text = kiln_code_string(wire, items[i].text);
    }
    return items;
}

void kiln_code_diagnostics(const kiln_codec *wire, clkiln_report *report)
{
    clkiln_diagnostic *items =
        kiln_code_list(wire, report->diagnostics, &report->diagnostic_count, sizeof *items);
    for (size_t i = 0; i < report->diagnostic_count; i++) {
        items[i].file = kiln_code_string(wire, items[i].file);
        items[i].line = (int)kiln_code_number(wire, (unsigned)items[i].line);
        items[i].column = (int)kiln_code_number(wire, (unsigned)items[i].column);
        items[i].severity = kiln_code_below(wire, items[i].severity, CLKILN_SEVERITY_NOTE + 1);
        items[i].message = kiln_code_string(wire, items[i].message);
        items[i].source_line = kiln_code_string(wire, items[i].source_line);
    }
    report->diagnostics = items;
}
