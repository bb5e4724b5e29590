#include "source/unit.h"

#include "base/files.h"
#include "source/options.h"
#include "source/spirv.h"

#include <string.h>

bool kiln_unit_is_spirv(const kiln_unit *unit)
{
    return !unit->verbatim_options && kiln_is_spirv(unit->source);
}

const char *kiln_unit_options(kiln_arena *arena, const kiln_unit *unit)
{
    return unit->verbatim_options ? unit->verbatim_options
                                  : kiln_options_join(arena, &unit->options);
}

bool kiln_unit_can_compile_here(kiln_arena *arena, const kiln_unit *unit)
{
    return !unit->verbatim_options || !*unit->directory ||
           strcmp(unit->directory, kiln_path_absolute(arena, "")) == 0;
}

void kiln_put_unit(kiln_text *out, const kiln_unit *unit)
{
    kiln_put_bytes(out, unit->source);
    kiln_put_strings(out, &unit->options);
    kiln_put_strings(out, &unit->instances);
    kiln_put_number(out, unit->flags);
    kiln_put_string(out, unit->stage);
    kiln_put_string(out, unit->directory);
    kiln_put_optional(out, unit->verbatim_options);
    kiln_put_bytes(out, unit->watched);
    kiln_put_number(out, unit->files.count);
    for (size_t i = 0; i < unit->files.count; i++) {
        kiln_put_string(out, unit->files.items[i].name);
        kiln_put_bytes(out, unit->files.items[i].text);
        kiln_put_string(out, unit->files.items[i].link);
    }
}

kiln_unit kiln_get_unit(kiln_reader *in, kiln_arena *arena)
{
    kiln_unit unit = {.source = kiln_get_bytes(in)};
    unit.options = kiln_get_strings(in, arena);
    unit.instances = kiln_get_strings(in, arena);
    unit.flags = (unsigned)kiln_get_number(in);
    unit.stage = kiln_get_string(in);
    unit.directory = kiln_get_string(in);
    unit.verbatim_options = kiln_get_optional(in);
    unit.watched = kiln_get_bytes(in);
    for (size_t left = kiln_get_count(in); left > 0; left--) {
        kiln_unit_file file = {.name = kiln_get_string(in)};
        file.text = kiln_get_bytes(in);
        file.link = kiln_get_string(in);
        (void)KILN_PUSH(arena, &unit.files, file);
    }
    return unit;
}
