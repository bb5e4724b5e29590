#include "info_compilers.h"

#include "escape.h"
#include "terminal.h"

#include <clkiln/clkiln.h>
#include <string.h>

static json_t *describe_compiler(clkiln *kiln, clkiln_vendor vendor)
{
    clkiln_error error = {0};
    const clkiln_compiler *found = clkiln_find_compiler(kiln, vendor, &error);
    if (!found)
        return json_pack("{ss so}", "vendor", clkiln_vendor_name(vendor), "error",
                         json_text(error.message));
    return json_pack("{ss so so so so}", "vendor", clkiln_vendor_name(vendor), "name",
                     json_text(found->name), "version", json_text(found->version), "library",
                     json_text(found->library), "archs",
                     json_texts(found->archs, found->arch_count));
}

size_t describe_compilers(json_t *list, clkiln *kiln)
{
    static const clkiln_vendor vendors[] = {CLKILN_VENDOR_AMD, CLKILN_VENDOR_INTEL,
                                            CLKILN_VENDOR_NVIDIA};
    size_t usable = 0;
    for (size_t i = 0; i < KILN_COUNT(vendors); i++) {
        json_t *compiler = describe_compiler(kiln, vendors[i]);
        usable += !json_object_get(compiler, "error");
        json_array_append_new(list, compiler);
    }
    return usable;
}

static void print_archs(const json_t *archs)
{
    enum { LINE_LENGTH = 56 };
    const char *label = "architectures";
    const char *line = "";
    for (size_t i = 0; i < json_array_size(archs); i++) {
        const char *arch = json_string_value(json_array_get(archs, i));
        if (*line && strlen(line) + 1 + strlen(arch) > LINE_LENGTH) {
            print_row(label, line);
            label = line = "";
        }
        line = format_text("%s%s%s", line, *line ? " " : "", arch);
    }
    print_row(label, line);
}

void print_compiler(const json_t *compiler)
{
    const palette *colour = palette_for(stdout);
    const char *name = text_of(compiler, "name");
    printf("%s%s compiler: %s%s\n", colour->bold, text_of(compiler, "vendor"),
           *name ? name : "none", colour->plain);
    print_row("version", text_of(compiler, "version"));
    print_row("library", text_of(compiler, "library"));
    print_archs(json_object_get(compiler, "archs"));
    print_row("reason", text_of(compiler, "error"));
}
