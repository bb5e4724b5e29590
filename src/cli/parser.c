/* Options are written as for getopt_long(). That function would read a compiler option such as
 * -cl-fast-relaxed-math as twenty short ones, and could not name it in an error. */
#include "parser.h"

#include "options.h"

#include <string.h>

typedef struct parser {
    arguments *into;
    clkiln_error *error;
    char **next; /* the words that are still to be read, up to a NULL */
    const option **given;
    size_t given_count;
} parser;

static const char *command_name(const parser *p)
{
    return p->into->command ? p->into->command->name : "COMMAND";
}

static void read_command(parser *p, const char *text)
{
    word *names = NULL;
    size_t count = 0;
    do {
        names = grow_list(names, count, sizeof *names);
        names[count] = (word){command_table[count].name, (int)count};
    } while (names[count++].name);
    int index = 0;
    if (read_word(names, text, "command", &index, p->error))
        p->into->command = &command_table[index];
}

static void add_operand(parser *p, const char *text)
{
    if (p->into->command)
        list_add(&p->into->operands, text);
    else if (strcmp(text, "help") == 0)
        p->into->help = true;
    else
        read_command(p, text);
}

/* `run` shares few options with the other commands, so its own do not make theirs ambiguous. */
static unsigned related_commands(const parser *p)
{
    const bool is_run = p->into->command && p->into->command->id == COMMAND_RUN;
    return is_run ? COMMAND_RUN : ~(unsigned)COMMAND_RUN;
}

/* A name may be shortened, as long as only one option of `commands` starts that way. */
static const option *find_long_option(const char *name, size_t size, unsigned commands)
{
    const option *found = NULL;
    size_t matches = 0;
    for (const option *each = option_table; each->name; each++) {
        if (strncmp(each->name, name, size) != 0)
            continue;
        if (!each->name[size])
            return each;
        if (each->commands & commands) {
            found = each;
            matches++;
        }
    }
    return matches == 1 ? found : NULL;
}

static const option *find_short_option(const char *text)
{
    for (const option *each = option_table; each->name; each++)
        if (each->letter == *text && (each->value || !text[1]))
            return each;
    return NULL;
}

static void refuse_unknown_option(parser *p, const char *typed)
{
    const option *options = find_long_option("options", strlen("options"), 0);
    const bool may_be_compilers = !p->into->command || (options->commands & p->into->command->id);
    refuse(p->error, "unknown%s option %s; %ssee `clkiln %s --help`",
           typed[1] == '-' ? " or ambiguous" : "", typed,
           may_be_compilers
               ? format_text("to pass it to the compiler, write --options=%s; otherwise ", typed)
               : "",
           command_name(p));
}

static void apply_option(parser *p, const option *which, const char *typed, const char *value)
{
    if (!which->value && value)
        refuse(p->error, "--%s takes no value", which->name);
    else if (which->value && !value)
        refuse(p->error, "%s needs a value: %s", typed, which->value);
    else if (value && !*value && which->store != store_compiler_options)
        refuse(p->error, "--%s needs a %s, but got an empty one", which->name, which->value);
    else
        which->store(
            &(option_use){which->name, value, p->into, (char *)p->into + which->member, p->error});
    p->into->handle.ignored_variables |= which->ignored_variables;
    p->given[p->given_count++] = which;
}

/* The value follows "=" or the option's letter, or else it is the next word. */
static void read_option(parser *p, const char *typed)
{
    const bool is_long = typed[1] == '-';
    const size_t size = is_long ? strcspn(typed, "=") : 2;
    const option *which = is_long ? find_long_option(typed + 2, size - 2, related_commands(p))
                                  : find_short_option(typed + 1);
    const char *value = typed[size] ? typed + size + is_long : NULL;
    if (which && which->value && !value && *p->next)
        value = *p->next++;
    if (which)
        apply_option(p, which, typed, value);
    else
        refuse_unknown_option(p, typed);
}

static void read_words(parser *p)
{
    bool takes_options = true;
    while (*p->next) {
        const char *typed = *p->next++;
        if (takes_options && strcmp(typed, "--") == 0)
            takes_options = false;
        else if (takes_options && typed[0] == '-' && typed[1])
            read_option(p, typed);
        else
            add_operand(p, typed);
        /* What follows the name of the command to run is that command's. */
        takes_options &= !(p->into->operands.count && p->into->command->id == COMMAND_RUN);
    }
}

/* With --as, the vendor's compiler would get another device's defines, and never its own. */
static void check_arch(const arguments *args, const char *arch, clkiln_error *error)
{
    const bool is_cuda = clkiln_arch_target(arch).backend == CLKILN_BACKEND_CUDA;
    if (args->names_backend && is_cuda != (args->backend == CLKILN_BACKEND_CUDA))
        refuse(error, "--arch is for --backend %s when it names %s; leave out --backend",
               is_cuda ? "cuda" : "opencl", arch);
    if (args->device)
        refuse(error, "--arch compiles without a device; give either it or --device");
    if (args->as_devices.count && !is_cuda)
        refuse(error,
               "--arch %s has its own device's defines, and --as is for a device whose compiler "
               "is not here; give them in two commands",
               arch);
}

static void check_together(parser *p)
{
    arguments *args = p->into;
    if (!args->command) {
        refuse(p->error, "no command was given; see `clkiln --help`");
        return;
    }
    for (size_t i = 0; i < p->given_count; i++)
        if (!(p->given[i]->commands & args->command->id))
            refuse(p->error, "`clkiln %s` does not take --%s; see `clkiln %s --help`",
                   command_name(p), p->given[i]->name, command_name(p));
    for (size_t i = 0; i < args->archs.count; i++)
        check_arch(args, args->archs.items[i], p->error);
    args->handle.ignored_variables |= args->command->ignored_variables;
}

bool arguments_parse(arguments *into, int argc, char **argv, clkiln_error *error)
{
    *into = (arguments){.handle = {.size = sizeof into->handle}};
    parser p = {.into = into, .error = error, .next = argv + (argc > 0)};
    p.given = allocate((size_t)argc, sizeof *p.given);
    read_words(&p);
    if (!into->help && !into->version)
        check_together(&p);
    return error->status == CLKILN_OK;
}
