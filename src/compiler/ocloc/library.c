#include "compiler/ocloc/library.h"

#include "base/files.h"
#include "compiler/opencl/opencl.h"
#include "os/library.h"
#include "os/vendor_files.h"
#include "source/spirv.h"

#include <string.h>

/* If the name had a suffix, ocloc would take options from files in the working directory. */
static const char source_name[] = "clkiln_source";
static const char linked_name[] = "clkiln_linked";
static const char commands_name[] = "clkiln_commands";

/* The files that ocloc finds in memory. */
typedef struct inputs {
    KILN_LIST(const uint8_t *) data;
    KILN_LIST(uint64_t) sizes;
    kiln_strings names;
} inputs;

static void add_input(kiln_arena *arena, inputs *files, const char *name, kiln_bytes bytes)
{
    kiln_strings_add(arena, &files->names, name);
    (void)KILN_PUSH(arena, &files->data, (const uint8_t *)bytes.data);
    (void)KILN_PUSH(arena, &files->sizes, bytes.size);
}

/* ocloc wants a text's NUL too. */
static kiln_bytes with_nul(kiln_bytes text)
{
    return (kiln_bytes){text.data, text.size + 1};
}

/* Given a place for its outputs, ocloc writes no file, and what it would print becomes one more
 * output. `wanted` is how the name of the one to return ends. */
static kiln_ocloc_result run(const kiln_ocloc *ocloc, const char **arguments, inputs files,
                             const char *wanted)
{
    kiln_ocloc_result result = {.code = -1, .log = "", .output = {"", 0}};
    if (ocloc->arena->failed)
        return result;
    unsigned argument_count = 0;
    while (arguments[argument_count])
        argument_count++;
    uint32_t count = 0;
    uint8_t **outputs = NULL;
    uint64_t *sizes = NULL;
    char **names = NULL;
    kiln_cl_lock(ocloc->device, KILN_SERIAL_BUILDS);
    result.code = ocloc->invoke(argument_count, arguments, (uint32_t)files.names.count,
                                files.data.items, files.sizes.items, files.names.items, 0, NULL,
                                NULL, NULL, &count, &outputs, &sizes, &names);
    kiln_cl_unlock(ocloc->device, KILN_SERIAL_BUILDS);
    for (uint32_t i = 0; i < count; i++) {
        const kiln_bytes output = {(const char *)outputs[i], (size_t)sizes[i]};
        if (strcmp(names[i], "stdout.log") == 0)
            result.log = kiln_copy_bytes(ocloc->arena, output).data;
        else if (wanted && kiln_ends_with(names[i], wanted))
            result.output = kiln_copy_bytes(ocloc->arena, output);
    }
    (void)ocloc->free_output(&count, &outputs, &sizes, &names);
    return result;
}

const char *kiln_ocloc_help(const kiln_ocloc *ocloc, const char *command)
{
    return run(ocloc, (const char *[]){"ocloc", command, "--help", NULL}, (inputs){0}, NULL).log;
}

const char *kiln_ocloc_query(const kiln_ocloc *ocloc, const char *question, const char *arch)
{
    const char *arguments[] = {"ocloc", "query", question, arch ? "-device" : NULL, arch, NULL};
    return run(ocloc, arguments, (inputs){0}, question).output.data;
}

/* When `ocloc compile` fails, an early release prints the command on the process's own standard
 * output. `ocloc multi` does not. It reads the command from a line that has quotes but no escapes,
 * so this returns NULL for some options. */
static const char *line_for_multi(kiln_arena *arena, const char *const *arguments)
{
    kiln_text line = {.arena = arena};
    for (; *arguments; arguments++) {
        const char quote = strchr(*arguments, '"') ? '\'' : '"';
        if (strchr(*arguments, quote) || strchr(*arguments, '\n'))
            return NULL;
        kiln_text_format(&line, "%c%s%c ", quote, *arguments, quote);
    }
    /* Or else it makes a directory. */
    kiln_text_add(&line, "-out_dir ''\n");
    return kiln_text_bytes(&line).data;
}

/* ocloc would take this for the start of a C++ raw string, and compile only what is inside that.
 * With a space, C has the same tokens. */
static kiln_bytes without_raw_string(kiln_arena *arena, kiln_bytes source)
{
    kiln_text text = {.arena = arena};
    const char *rest = source.data;
    for (const char *at; (at = strstr(rest, "R\"===(")); rest = at + 1) {
        kiln_text_append(&text, rest, (size_t)(at - rest));
        kiln_text_add(&text, "R ");
    }
    kiln_text_add(&text, rest);
    return kiln_text_bytes(&text);
}

typedef struct step {
    kiln_bytes input;
    const char *switch_for_form; /* of the input or the output; or NULL */
    const char *wanted;
} step;

static kiln_ocloc_result compile(const kiln_ocloc *ocloc, step what, const char *options,
                                 const char *internal_options)
{
    const char *arguments[] = {"ocloc",
                               "compile",
                               "-file",
                               source_name,
                               "-device",
                               ocloc->device->arch,
                               "--format",
                               "zebin",
                               "-options",
                               options,
                               "-internal_options",
                               internal_options,
                               what.switch_for_form,
                               NULL};
    inputs files = {0};
    add_input(ocloc->arena, &files, source_name, what.input);
    const char *line = ocloc->is_early ? line_for_multi(ocloc->arena, arguments + 1) : NULL;
    if (!line)
        return run(ocloc, arguments, files, what.wanted);
    add_input(ocloc->arena, &files, commands_name, with_nul(kiln_bytes_of(line)));
    return run(ocloc, (const char *[]){"ocloc", "multi", commands_name, "-q", NULL}, files,
               what.wanted);
}

kiln_ocloc_result kiln_ocloc_build(const kiln_ocloc *ocloc, kiln_bytes source, const char *options,
                                   const char *internal_options)
{
    const step what =
        kiln_is_spirv(source)
            ? (step){source, "-spirv_input", ".bin"}
            : (step){with_nul(without_raw_string(ocloc->arena, source)), NULL, ".bin"};
    return compile(ocloc, what, options, internal_options);
}

kiln_ocloc_result kiln_ocloc_build_object(const kiln_ocloc *ocloc, kiln_bytes source,
                                          const char *options, const char *internal_options)
{
    if (kiln_is_spirv(source))
        return (kiln_ocloc_result){.log = "", .output = kiln_copy_bytes(ocloc->arena, source)};
    const step what = {with_nul(without_raw_string(ocloc->arena, source)), "-spv_only", ".spv"};
    return compile(ocloc, what, options, internal_options);
}

kiln_ocloc_result kiln_ocloc_build_linked(const kiln_ocloc *ocloc, const kiln_artifact *objects,
                                          size_t count, const char *options,
                                          const char *internal_options)
{
    const char *const start[] = {
        "ocloc",         "link", "-out", linked_name, "-options", options, "-internal_options",
        internal_options};
    kiln_arena *arena = ocloc->arena;
    kiln_strings arguments = {0};
    inputs files = {0};
    for (size_t i = 0; i < KILN_COUNT(start); i++)
        kiln_strings_add(arena, &arguments, start[i]);
    for (size_t i = 0; i < count; i++) {
        const char *name = kiln_format(arena, "clkiln_part_%zu_", i + 1);
        add_input(arena, &files, name, objects[i].binary);
        kiln_strings_add(arena, &arguments, "-file");
        kiln_strings_add(arena, &arguments, name);
    }
    (void)KILN_PUSH(arena, &arguments, NULL);
    const kiln_ocloc_result linked = run(ocloc, arguments.items, files, linked_name);
    return linked.code ? linked
                       : compile(ocloc, (step){linked.output, "-llvm_input", ".bin"}, options,
                                 internal_options);
}

static bool load(const char *library, const kiln_symbol *symbols, size_t count, void *table,
                 clkiln_error *error)
{
    const char *complaint = kiln_load_symbols(library, symbols, count, table);
    return !complaint ||
           kiln_fail(error, CLKILN_ERROR_NO_DEVICE, "cannot load Intel's compiler: %s", complaint);
}

bool kiln_ocloc_open(kiln_ocloc *ocloc, const kiln_device *device, kiln_arena *arena,
                     clkiln_error *error)
{
    static const kiln_symbol symbols[] = {
        {"oclocInvoke", offsetof(kiln_ocloc, invoke), false},
        {"oclocFreeOutput", offsetof(kiln_ocloc, free_output), false}};
    *ocloc = (kiln_ocloc){.device = device, .arena = arena};
    if (!load(device->library, symbols, KILN_COUNT(symbols), ocloc, error))
        return false;
    ocloc->is_early = !strstr(kiln_ocloc_help(ocloc, "query"), "CL_DEVICE_EXTENSIONS");
    return kiln_arena_ok(arena, error);
}

static bool loader_searches(kiln_arena *arena, const char *directory)
{
    kiln_collector searched = {.arena = arena};
    if (!kiln_list_search_path(kiln_collect, &searched))
        arena->failed = true;
    for (size_t i = 0; i < searched.list.count; i++) {
        const char *real = kiln_path_real(arena, searched.list.items[i]);
        if (real && strcmp(real, directory) == 0)
            return true;
    }
    return false;
}

typedef struct neighbourhood {
    kiln_arena *arena;
    const char *directory;
    kiln_strings seen;
} neighbourhood;

/* What a library needs is loaded before it. Asked for a name, the loader then takes the library
 * that it has under that name already. */
/* NOLINTNEXTLINE(misc-no-recursion): each level takes another file of the directory */
static bool load_neighbour(neighbourhood *place, const char *name, clkiln_error *error)
{
    const char *path = kiln_path_join(place->arena, place->directory, name);
    if (kiln_strings_have(&place->seen, name) || !kiln_is_readable(path) ||
        kiln_take(place->arena, kiln_library_path(name)))
        return true;
    kiln_strings_add(place->arena, &place->seen, name);
    kiln_collector needed = {.arena = place->arena};
    kiln_list_needed_libraries(path, kiln_collect, &needed);
    bool ok = kiln_arena_ok(place->arena, error);
    for (size_t i = 0; ok && i < needed.list.count; i++)
        ok = load_neighbour(place, needed.list.items[i], error);
    return ok && load(path, NULL, 0, NULL, error);
}

bool kiln_ocloc_load_neighbours(const kiln_ocloc *ocloc, clkiln_error *error)
{
    neighbourhood place = {.arena = ocloc->arena,
                           .directory = kiln_path_directory(ocloc->arena, ocloc->device->library)};
    if (loader_searches(place.arena, place.directory))
        return true;
    for (const char *const *name = kiln_compiler_libraries_of(kiln_ocloc_names[0]); *name; name++)
        if (!load_neighbour(&place, *name, error))
            return false;
    return true;
}
