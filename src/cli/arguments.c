#include "arguments.h"

#include "options.h"

#include <getopt.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OPERAND = 1 }; /* what getopt_long() returns for one, given "-" */

typedef struct parser {
    arguments *into;
    clkiln_error *error;
    clkiln_define *defines;
    text_list include_dirs;
    text_list instances;
    capture options;
    const option_entry **given;
} parser;

static const word format_words[] = {{"text", FORMAT_TEXT},
                                    {"json", FORMAT_JSON},
                                    {"github", FORMAT_GITHUB},
                                    {"junit", FORMAT_JUNIT},
                                    {0}};
static const word backend_words[] = {
    {"opencl", CLKILN_BACKEND_OPENCL}, {"cuda", CLKILN_BACKEND_CUDA}, {0}};

/* A list doubles whenever its count reaches a power of two. */
static void append(text_list *list, const char *text)
{
    if ((list->count & (list->count - 1)) == 0) {
        const char **grown = allocate(list->count * 2, sizeof *grown);
        list->items = list->count ? memcpy(grown, list->items, list->count * sizeof *grown) : grown;
    }
    list->items[list->count++] = text;
}

static clkiln_define parse_define(const char *text)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return clkiln_define_flag(text);
    return clkiln_define_raw(own(strndup(text, (size_t)(equals - text))), equals + 1);
}

static void add_as_devices(parser *p, const char *text)
{
    for (char *rest = own(strdup(text)); rest;) {
        const char *name = strsep(&rest, ",");
        if (!*name)
            refuse(p->error, "--as: \"%s\" has an empty name; write amd-gpu,nvidia-gpu", text);
        append(&p->into->as_devices, name);
    }
}

static void set_jobs(parser *p, const char *text)
{
    char *end = NULL;
    const long jobs = strtol(text, &end, 10);
    if (*end || jobs < 0 || jobs > INT_MAX)
        refuse(p->error, "--jobs: \"%s\" is no count; give a whole number, 0 or more", text);
    else
        p->into->handle.jobs = jobs ? (int)jobs : CLKILN_NO_WORKERS;
}

static void set_timeout(parser *p, const char *text)
{
    char *end = NULL;
    const double seconds = strtod(text, &end);
    if (*end || !isfinite(seconds) || seconds < 0)
        refuse(p->error, "--timeout: \"%s\" is no time; give seconds, such as 60 or 0.5", text);
    p->into->handle.timeout = seconds;
    p->into->names_timeout = true;
}

/* --json is a promise of one JSON object, so it outlasts a --format that contradicts it. */
static void set_format(parser *p, const char *text)
{
    int format = FORMAT_TEXT;
    if (!read_word(format_words, text, "--format", &format, p->error))
        return;
    const output_format earlier = p->into->format;
    if ((earlier == FORMAT_JSON) != (format == FORMAT_JSON) && earlier != FORMAT_TEXT) {
        refuse(p->error, "--json and --format ask for different output; give one of them");
        format = FORMAT_JSON;
    }
    p->into->format = (output_format)format;
}

static void set_backend(parser *p, const char *text)
{
    int backend = CLKILN_BACKEND_OPENCL;
    p->into->names_backend = read_word(backend_words, text, "--backend", &backend, p->error);
    p->into->backend = (clkiln_backend)backend;
}

/* Where an option that only names something keeps its value, or NULL. */
static const char **slot_of(arguments *args, option_id id)
{
    const struct {
        option_id id;
        const char **slot;
    } slots[] = {
        {OPTION_ROOT, &args->settings.request.root},
        {OPTION_ROUTINE, &args->settings.request.routine},
        {OPTION_DEVICE, &args->device},
        {OPTION_ARCH, &args->arch},
        {OPTION_CACHE_DIR, &args->handle.cache_dir},
        {OPTION_ENV_PREFIX, &args->handle.env_prefix},
        {OPTION_OUTPUT, &args->output},
        {OPTION_NAME, &args->symbol},
        {OPTION_HEADER, &args->header},
        {OPTION_DEPFILE, &args->depfile},
    };
    for (size_t i = 0; i < COUNT(slots); i++)
        if (slots[i].id == id)
            return slots[i].slot;
    return NULL;
}

static void apply_switch(parser *p, option_id id)
{
    p->into->help |= id == OPTION_HELP;
    p->into->version |= id == OPTION_VERSION;
    p->into->handle.no_cache |= id == OPTION_NO_CACHE;
    if (id == OPTION_WERROR)
        p->into->settings.request.flags |= CLKILN_WARNINGS_AS_ERRORS;
    if (id == OPTION_JSON)
        set_format(p, "json");
}

static void apply_value(parser *p, const option_entry *option, const char *value)
{
    clkiln_request *request = &p->into->settings.request;
    const char **slot = slot_of(p->into, option->id);
    const option_id id = option->id;
    if (id == OPTION_OPTIONS)
        fprintf(p->options.stream, "%s%s", ftell(p->options.stream) ? " " : "", value);
    else if (!*value)
        refuse(p->error, "--%s needs a %s, but got an empty one", option->name, option->value);
    else if (slot)
        *slot = value;
    else if (id == OPTION_DEFINE)
        p->defines[request->define_count++] = parse_define(value);
    else if (id == OPTION_UNDEFINE)
        p->defines[request->define_count++] = clkiln_define_remove(value);
    else if (id == OPTION_INCLUDE)
        append(&p->include_dirs, value);
    else if (id == OPTION_INSTANCE)
        append(&p->instances, value);
    else if (id == OPTION_MANIFEST)
        append(&p->into->manifests, value);
    else if (id == OPTION_AS)
        add_as_devices(p, value);
    else if (id == OPTION_JOBS)
        set_jobs(p, value);
    else if (id == OPTION_TIMEOUT)
        set_timeout(p, value);
    else if (id == OPTION_FORMAT)
        set_format(p, value);
    else if (id == OPTION_BACKEND)
        set_backend(p, value);
    else
        set_word_setting(&p->into->settings, id == OPTION_C_VERSION ? "c_version" : option->name,
                         value, format_text("--%s", option->name), p->error);
}

static void add_operand(parser *p, const char *text)
{
    int which = COMMAND_NONE;
    if (p->into->command)
        append(&p->into->operands, text);
    else if (strcmp(text, "help") == 0)
        p->into->help = true;
    else if (read_word(command_words, text, "command", &which, p->error))
        p->into->command = (command)which;
}

static const option_entry *find_option(int id)
{
    for (const option_entry *option = option_table; option->name; option++)
        if ((int)option->id == id)
            return option;
    return NULL;
}

static void refuse_option(parser *p, const char *last_word)
{
    const option_entry *known = find_option(optopt);
    if (known && known->value)
        refuse(p->error, "%s needs a value: %s", last_word, known->value);
    else if (known)
        refuse(p->error, "--%s takes no value", known->name);
    else
        refuse(p->error, "unknown or ambiguous option %s; see `clkiln %s --help`",
               optopt ? format_text("-%c", optopt) : last_word,
               p->into->command ? command_name(p->into->command) : "COMMAND");
}

/* "-" keeps operands in their place, and ":" leaves the messages to us. */
static const struct option *getopt_tables(const char **letters)
{
    struct option *table = allocate(option_count + 1, sizeof *table);
    *letters = "-:";
    for (size_t i = 0; i < option_count; i++) {
        const option_entry *option = &option_table[i];
        table[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, (int)option->id};
        if (has_short_form(option))
            *letters = format_text("%s%c%s", *letters, option->id, option->value ? ":" : "");
    }
    return table;
}

static void read_words(parser *p, int argc, char **argv)
{
    const char *letters = NULL;
    const struct option *table = getopt_tables(&letters);
    for (int id = 0; (id = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        const option_entry *option = find_option(id);
        if (id == OPERAND) {
            add_operand(p, optarg);
        } else if (!option) {
            refuse_option(p, argv[optind - 1]);
        } else if (option->value) {
            apply_value(p, option, optarg);
        } else {
            apply_switch(p, option->id);
        }
        if (option)
            p->given[option - option_table] = option;
    }
    while (optind < argc)
        add_operand(p, argv[optind++]);
}

static void check_together(parser *p)
{
    arguments *args = p->into;
    if (!args->command) {
        refuse(p->error, "no command; see `clkiln --help`");
        return;
    }
    const char *name = command_name(args->command);
    for (size_t i = 0; i < option_count; i++)
        if (p->given[i] && !(p->given[i]->commands & args->command))
            refuse(p->error, "`clkiln %s` does not take --%s; see `clkiln %s --help`", name,
                   p->given[i]->name, name);
    if (args->arch && args->names_backend && args->backend != CLKILN_BACKEND_CUDA)
        refuse(p->error, "--arch is for --backend cuda");
    if (args->arch && args->device)
        refuse(p->error, "--arch compiles without a device; give either it or --device");
    if (args->arch)
        args->backend = CLKILN_BACKEND_CUDA;
}

bool arguments_parse(arguments *into, int argc, char **argv, clkiln_error *error)
{
    *into = (arguments){.handle = {.size = sizeof into->handle}};
    parser p = {.into = into, .error = error};
    p.given = allocate(option_count, sizeof *p.given);
    p.defines = allocate((size_t)argc, sizeof *p.defines);
    capture_open(&p.options);
    read_words(&p, argc, argv);
    if (!into->help && !into->version)
        check_together(&p);

    clkiln_request *request = &into->settings.request;
    request->defines = p.defines;
    request->options = own(capture_close(&p.options));
    request->include_dirs = p.include_dirs.items;
    request->include_dir_count = p.include_dirs.count;
    request->instances = p.instances.items;
    request->instance_count = p.instances.count;
    return error->status == CLKILN_OK;
}
