#include "compiler/nvrtc/headers.h"

#include "base/files.h"
#include "source/includes.h"

#include <string.h>

/* The toolkit's headers declare these too, with long long for 64 bits; ours must agree. */
const char kiln_cuda_integer_types[] =
    "typedef signed char int8_t; typedef unsigned char uint8_t;\n"
    "typedef short int16_t; typedef unsigned short uint16_t;\n"
    "typedef int int32_t; typedef unsigned uint32_t;\n"
    "typedef long long int64_t; typedef unsigned long long uint64_t;\n"
    "typedef int64_t intptr_t; typedef uint64_t uintptr_t;\n";

kiln_supply kiln_nvrtc_supply(unsigned unit_flags)
{
    if (unit_flags & KILN_UNIT_OPENCL_AS_CUDA)
        return KILN_SUPPLIES_NOTHING;
    return unit_flags & KILN_UNIT_INTEGER_TYPES ? KILN_SUPPLIES_ALL
                                                : KILN_SUPPLIES_ALL_BUT_INTEGERS;
}

static void add_header(kiln_nvrtc_headers *headers, const char *name, const char *text,
                       kiln_arena *arena)
{
    kiln_strings_add(arena, &headers->names, name);
    kiln_strings_add(arena, &headers->texts, text);
}

/* Only an uncacheable unit has include directories. Those of the toolkit do not count, as the
 * host's C library may share them. */
static kiln_strings project_dirs(const kiln_unit *unit, kiln_arena *arena)
{
    kiln_strings dirs = {0};
    for (size_t i = 0; i < unit->options.count; i++) {
        const char *word = unit->options.items[i];
        const char *dir =
            kiln_starts_with(word, "-I") ? word + 2 : kiln_after(word, "--include-path=");
        if (dir && !kiln_is_file(kiln_path_join(arena, dir, "cuda_runtime_api.h")))
            kiln_strings_add(arena, &dirs, dir);
    }
    return dirs;
}

/* NVRTC prefers a header in memory to any on disk, so ours must give way to the project's. */
static void add_standard_headers(kiln_nvrtc_headers *headers, const kiln_unit *unit,
                                 kiln_arena *arena)
{
    const kiln_supply supply = kiln_nvrtc_supply(unit->flags);
    const kiln_strings dirs = project_dirs(unit, arena);
    for (size_t i = 0; i < kiln_standard_file_count; i++) {
        const clkiln_file *file = &kiln_standard_files[i];
        if (kiln_standard_header(supply, file->name) &&
            !kiln_strings_have(&headers->names, file->name) &&
            !kiln_is_file_in(arena, &dirs, file->name))
            add_header(headers, file->name, file->text, arena);
    }
}

kiln_nvrtc_headers kiln_nvrtc_gather_headers(const kiln_unit *unit, kiln_arena *arena)
{
    kiln_nvrtc_headers headers = {0};
    for (size_t i = 0; i < unit->files.count; i++) {
        const kiln_unit_file *file = &unit->files.items[i];
        const char *name = file->name;
        if (!kiln_path_is_absolute(name)) {
            name = kiln_format(arena, KILN_NOWHERE "%zu/header", i);
            add_header(&headers, file->name, kiln_format(arena, "#include \"%s\"\n", name), arena);
        }
        add_header(&headers, name, file->text.data, arena);
    }
    add_standard_headers(&headers, unit, arena);
    return headers;
}

#define RENAMED "clkiln/standard/"

static const char *with_new_names(const char *text, const kiln_strings *renamed, kiln_arena *arena)
{
    const kiln_scan scan = kiln_scan_text(arena, kiln_bytes_of(text), true);
    kiln_text result = {.arena = arena};
    for (size_t i = 0; i < scan.directives.count; i++) {
        const kiln_directive *directive = &scan.directives.items[i];
        if (!directive->spelling ||
            !kiln_strings_have(renamed, kiln_spelled_name(arena, directive->spelling)))
            continue;
        kiln_text_format(&result, "%.*s" RENAMED, (int)(directive->operand + 1 - text), text);
        text = directive->operand + 1;
    }
    kiln_text_add(&result, text);
    return kiln_text_bytes(&result).data;
}

/* An uncacheable unit's files on disk cannot be rewritten, so it keeps what it had in 0.1.0. */
static bool needs_new_name(const kiln_unit *unit, const char *name, const char *text)
{
    const kiln_supply supply = kiln_nvrtc_supply(unit->flags);
    const clkiln_file *ours = kiln_standard_header(supply, name);
    return ours && ours->text == text && !strchr(name, '.') &&
           (!(unit->flags & KILN_UNIT_UNCACHEABLE) || kiln_is_new_standard_header(supply, name));
}

const char *kiln_avoid_old_libcudacxx(const kiln_toolkit *toolkit, const kiln_unit *unit,
                                      const char *source, kiln_nvrtc_headers *headers,
                                      kiln_arena *arena)
{
    kiln_strings dirs = project_dirs(unit, arena), renamed = {0};
    kiln_strings_add_all(arena, &dirs, &toolkit->include_dirs);
    if (arena->failed || !kiln_is_file_in(arena, &dirs, "cuda/std/detail/libcxx/include/stdlib.h"))
        return source;
    for (size_t i = 0; i < headers->names.count; i++) {
        const char **name = &headers->names.items[i];
        if (!needs_new_name(unit, *name, headers->texts.items[i]))
            continue;
        kiln_strings_add(arena, &renamed, *name);
        *name = kiln_format(arena, RENAMED "%s", *name);
    }
    for (size_t i = 0; renamed.count && i < headers->texts.count; i++)
        headers->texts.items[i] = with_new_names(headers->texts.items[i], &renamed, arena);
    return with_new_names(source, &renamed, arena);
}

bool kiln_may_override_toolkit(const kiln_unit *unit)
{
    return unit->flags & (KILN_UNIT_HOLDS_TOOLKIT | KILN_UNIT_UNCACHEABLE);
}
