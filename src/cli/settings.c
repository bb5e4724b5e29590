#include "settings.h"

#include "escape.h"
#include "os/text.h"

#include <inttypes.h>
#include <string.h>

static const word math_words[] = {{"strict", CLKILN_MATH_STRICT},
                                  {"default", CLKILN_MATH_DEFAULT},
                                  {"fast", CLKILN_MATH_FAST},
                                  {0}};

static const word precision_words[] = {{"half", CLKILN_PRECISION_HALF},
                                       {"single", CLKILN_PRECISION_SINGLE},
                                       {"double", CLKILN_PRECISION_DOUBLE},
                                       {"complex-single", CLKILN_PRECISION_COMPLEX_SINGLE},
                                       {"complex-double", CLKILN_PRECISION_COMPLEX_DOUBLE},
                                       {"16", CLKILN_PRECISION_HALF},
                                       {"32", CLKILN_PRECISION_SINGLE},
                                       {"64", CLKILN_PRECISION_DOUBLE},
                                       {"3232", CLKILN_PRECISION_COMPLEX_SINGLE},
                                       {"6464", CLKILN_PRECISION_COMPLEX_DOUBLE},
                                       {0}};

static const word conventions_words[] = {{"none", CLKILN_CONVENTIONS_NONE},
                                         {"gromacs", CLKILN_CONVENTIONS_GROMACS},
                                         {"clblast", CLKILN_CONVENTIONS_CLBLAST},
                                         {0}};

static const word c_version_words[] = {{"1.1", 110}, {"1.2", 120}, {"2.0", 200},
                                       {"3.0", 300}, {"3.1", 310}, {"highest", CLKILN_C_HIGHEST},
                                       {0}};

const word backend_words[] = {
    {"opencl", CLKILN_BACKEND_OPENCL}, {"cuda", CLKILN_BACKEND_CUDA}, {0}};

const word flag_words[] = {{"isolate", CLKILN_ISOLATE},
                           {"warm", CLKILN_WARM},
                           {"no_cache", CLKILN_NO_CACHE},
                           {"werror", CLKILN_WARNINGS_AS_ERRORS},
                           {"show_source", CLKILN_SHOW_SOURCE},
                           {"no_integer_types", CLKILN_NO_INTEGER_TYPES},
                           {"no_opencl_shim", CLKILN_NO_OPENCL_SHIM},
                           {"verbatim", CLKILN_VERBATIM},
                           {"resources", CLKILN_RESOURCES},
                           {0}};

#define MEMBER(name) #name, offsetof(clkiln_overrides, name)
const word override_members[] = {{MEMBER(vendor)},
                                 {MEMBER(implementation)},
                                 {MEMBER(type)},
                                 {MEMBER(c_version)},
                                 {MEMBER(compute_capability)},
                                 {MEMBER(warp_size)},
                                 {MEMBER(has_half)},
                                 {MEMBER(has_double)},
                                 {MEMBER(has_intel_subgroups)},
                                 {MEMBER(use_inline)},
                                 {MEMBER(use_mad)},
                                 {MEMBER(use_staggered_indices)},
                                 {MEMBER(use_global_fence)},
                                 {0}};
_Static_assert(sizeof(clkiln_switch) == sizeof(int), "each override is copied as an int");

bool read_word(const word *words, const char *text, const char *place, int *value,
               clkiln_error *error)
{
    for (const word *each = words; each->name; each++)
        if (kiln_equal_ignoring_case(each->name, text)) {
            *value = each->value;
            return true;
        }
    const char *known = words->name;
    for (const word *each = words + 1; each->name; each++)
        known = format_text("%s%s%s", known, each[1].name ? ", " : " or ", each->name);
    return refuse(error, "%s: \"%s\" is unknown; use %s", place, text, known);
}

static const word *words_of(const char *key)
{
    return strcmp(key, "math") == 0          ? math_words
           : strcmp(key, "precision") == 0   ? precision_words
           : strcmp(key, "conventions") == 0 ? conventions_words
           : strcmp(key, "backend") == 0     ? backend_words
                                             : c_version_words;
}

const char *word_for(const char *key, int value)
{
    const word *each = words_of(key);
    while (each->name && each->value != value)
        each++;
    return value ? each->name : NULL;
}

bool set_word_setting(settings *into, const char *key, const char *text, const char *place,
                      clkiln_error *error)
{
    const word *words = words_of(key);
    int value = 0;
    if (!read_word(words, text, place, &value, error))
        return false;
    if (words == math_words) {
        into->request.math = (clkiln_math)value;
    } else if (words == precision_words) {
        into->request.precision = (clkiln_precision)value;
    } else if (words == c_version_words) {
        into->request.c_version = value;
    } else {
        into->conventions = (clkiln_conventions)value;
        into->names_conventions = true;
    }
    return true;
}

/* Adds to `names` each macro that an option string may define or undefine. It adds some other
 * words too, which does no harm. */
static void note_macro_names(json_t *names, const char *options)
{
    for (const char *rest = options; *rest; rest += *rest != '\0') {
        const char *piece = copy_bytes(rest, strcspn(rest, " \t\r\n'\"\\=("));
        rest += strlen(piece);
        const bool has_flag = strncmp(piece, "-D", 2) == 0 || strncmp(piece, "-U", 2) == 0;
        (void)first_time(names, has_flag ? piece + 2 : piece);
    }
}

static bool is_among(const json_t *names, const char *macro)
{
    return json_object_size(names) &&
           json_object_get(names, copy_bytes(macro, strcspn(macro, "(")));
}

const char *define_text(const clkiln_define *define)
{
    switch (define->kind) {
    case CLKILN_DEFINE_INTEGER:
        return format_text("%s=%" PRId64, define->name, define->integer);
    case CLKILN_DEFINE_DOUBLE:
        return format_text("%s=%s", define->name,
                           kiln_real_literal(&command_arena, define->real, false));
    case CLKILN_DEFINE_RAW:
        return format_text("%s=%s", define->name, define->text);
    default:
        return define->name;
    }
}

static void append_as_option(kiln_text *options, const clkiln_define *define)
{
    kiln_text_add(options, define->kind == CLKILN_DEFINE_REMOVE ? " -U'" : " -D'");
    for (const char *at = define_text(define); *at; at++)
        kiln_text_format(options, *at == '\'' ? "'\\%c'" : "%c", *at);
    kiln_text_add(options, "'");
}

/* The library reads a request's options after its defines, so a define that must override an
 * earlier option is repeated as an option. */
static const char *merge_options(const settings *const *layers, size_t count)
{
    kiln_text merged = new_text();
    json_t *named = json_object();
    for (size_t i = 0; i < count; i++) {
        const clkiln_request *layer = &layers[i]->request;
        if (layer->options && *layer->options) {
            kiln_text_format(&merged, "%s%s", merged.size ? " " : "", layer->options);
            note_macro_names(named, layer->options);
        }
        for (size_t j = 0; j < layer->define_count; j++)
            if (is_among(named, layer->defines[j].name))
                append_as_option(&merged, &layer->defines[j]);
    }
    json_decref(named);
    return finish_text(&merged);
}

/* If one list is empty, this returns the other without copying it. */
static const void *concatenate(const void *first, size_t first_count, const void *second,
                               size_t second_count, size_t size)
{
    if (!first_count || !second_count)
        return first_count ? first : second;
    char *both = allocate(first_count + second_count, size);
    memcpy(both, first, first_count * size);
    memcpy(both + first_count * size, second, second_count * size);
    return both;
}

static void add_lists(clkiln_request *all, const clkiln_request *layer)
{
    all->defines = concatenate(all->defines, all->define_count, layer->defines, layer->define_count,
                               sizeof *all->defines);
    all->define_count += layer->define_count;
    all->include_dirs = concatenate(layer->include_dirs, layer->include_dir_count,
                                    all->include_dirs, all->include_dir_count, sizeof(char *));
    all->include_dir_count += layer->include_dir_count;
    all->instances = concatenate(all->instances, all->instance_count, layer->instances,
                                 layer->instance_count, sizeof(char *));
    all->instance_count += layer->instance_count;
    all->limits = concatenate(all->limits, all->limit_count, layer->limits, layer->limit_count,
                              sizeof *all->limits);
    all->limit_count += layer->limit_count;
    all->specs = concatenate(all->specs, all->spec_count, layer->specs, layer->spec_count,
                             sizeof *all->specs);
    all->spec_count += layer->spec_count;
    all->link =
        concatenate(all->link, all->link_count, layer->link, layer->link_count, sizeof(char *));
    all->link_count += layer->link_count;
}

static void replace_values(clkiln_request *all, const clkiln_request *layer)
{
    all->file = layer->file ? layer->file : all->file;
    all->name = layer->name ? layer->name : all->name;
    all->root = layer->root ? layer->root : all->root;
    all->preamble = layer->preamble ? layer->preamble : all->preamble;
    all->routine = layer->routine ? layer->routine : all->routine;
    all->math = layer->math ? layer->math : all->math;
    all->precision = layer->precision ? layer->precision : all->precision;
    all->c_version = layer->c_version ? layer->c_version : all->c_version;
    all->as_device = layer->as_device ? layer->as_device : all->as_device;
    all->flags |= layer->flags;
}

/* At most one layer has any of these. */
static void take_recorded_values(settings *all, const settings *layer)
{
    const clkiln_request *request = &layer->request;
    all->request.source = request->source ? request->source : all->request.source;
    all->request.source_length += request->source_length;
    all->request.files = request->files ? request->files : all->request.files;
    all->request.file_count += request->file_count;
    all->request.overrides = request->overrides ? request->overrides : all->request.overrides;
    all->backend = layer->backend ? layer->backend : all->backend;
    all->handle_defines = layer->handle_defines ? layer->handle_defines : all->handle_defines;
    all->handle_define_count += layer->handle_define_count;
    all->directory = layer->directory ? layer->directory : all->directory;
}

settings settings_merge(const settings *const *layers, size_t count)
{
    settings all = {.request = {.size = sizeof all.request}};
    for (size_t i = 0; i < count; i++) {
        all.has_added_options |=
            (all.request.flags & CLKILN_VERBATIM) && layers[i]->request.options;
        take_recorded_values(&all, layers[i]);
        add_lists(&all.request, &layers[i]->request);
        replace_values(&all.request, &layers[i]->request);
        if (layers[i]->names_conventions)
            all.conventions = layers[i]->conventions;
    }
    all.request.options = merge_options(layers, count);
    return all;
}
