#include "options.h"

enum {
    BUILDS = COMMAND_BUILD | COMMAND_WARM,
    READS_FILES = BUILDS | COMMAND_EMBED,
    OPENS_DEVICE = BUILDS | COMMAND_INFO,
    EVERY = READS_FILES | COMMAND_INFO | COMMAND_CACHE
};

const option_entry option_table[] = {
    {OPTION_OUTPUT, COMMAND_EMBED, "output", "OUT.c", "the C file to write; - for standard output"},
    {OPTION_NAME, COMMAND_EMBED, "name", "SYMBOL", "the table's name (embedded_kernels)"},
    {OPTION_HEADER, COMMAND_EMBED, "header", "OUT.h", "write a header that declares the table"},
    {OPTION_DEPFILE, COMMAND_EMBED, "depfile", "OUT.d", "write the files read, for Make or Ninja"},
    {OPTION_MANIFEST, READS_FILES, "manifest", "FILE", "take the programs of a JSON manifest"},
    {OPTION_ROOT, READS_FILES, "root", "DIR", "where relative files and -I directories are"},
    {OPTION_DEFINE, READS_FILES, "define", "NAME[=VALUE]", "define a macro"},
    {OPTION_UNDEFINE, READS_FILES, "undefine", "NAME", "undo a define"},
    {OPTION_INCLUDE, READS_FILES, "include-dir", "DIR", "search DIR for includes"},
    {OPTION_OPTIONS, READS_FILES, "options", "TEXT", "compiler options, quoted as in a shell"},
    {OPTION_MATH, OPENS_DEVICE, "math", "MODE", "strict, default or fast"},
    {OPTION_PRECISION, OPENS_DEVICE, "precision", "KIND",
     "half, single, double, complex-single or complex-double"},
    {OPTION_CONVENTIONS, EVERY, "conventions", "NAME", "gromacs, clblast or none"},
    {OPTION_C_VERSION, OPENS_DEVICE, "c-version", "VERSION", "1.1, 1.2, 2.0, 3.0 or highest"},
    {OPTION_ROUTINE, BUILDS, "routine", "NAME", "CLBlast convention: define ROUTINE_<NAME>"},
    {OPTION_INSTANCE, BUILDS, "instance", "NAME", "CUDA: instantiate a template kernel"},
    {OPTION_WERROR, BUILDS, "werror", NULL, "fail a program that has a warning"},
    {OPTION_DEVICE, OPENS_DEVICE, "device", "CHOICE", "an index, cpu, gpu or part of a name"},
    {OPTION_AS, OPENS_DEVICE, "as", "DEVICE[,...]",
     "take the defines of amd-gpu, nvidia-gpu, intel-gpu,\narm-gpu, qualcomm-gpu or apple-gpu"},
    {OPTION_BACKEND, OPENS_DEVICE, "backend", "NAME", "opencl or cuda"},
    {OPTION_ARCH, OPENS_DEVICE, "arch", "ARCH", "compile for CUDA without a GPU: sm_90"},
    {OPTION_JOBS, BUILDS, "jobs", "N", "compile N at once; 0 starts no worker"},
    {OPTION_TIMEOUT, BUILDS, "timeout", "SECONDS", "limit each compile; 0 is no limit"},
    {OPTION_NO_CACHE, COMMAND_BUILD | COMMAND_INFO, "no-cache", NULL,
     "neither read nor write the cache"},
    {OPTION_CACHE_DIR, OPENS_DEVICE | COMMAND_CACHE, "cache-dir", "DIR", "where the cache is"},
    {OPTION_ENV_PREFIX, EVERY, "env-prefix", "PREFIX", "read an application's variables too"},
    {OPTION_JSON, OPENS_DEVICE | COMMAND_CACHE, "json", NULL, "print one JSON object"},
    {OPTION_FORMAT, BUILDS, "format", "FORMAT", "text, json, github or junit"},
    {OPTION_HELP, EVERY, "help", NULL, "show this help"},
    {OPTION_VERSION, EVERY, "version", NULL, "show the version"},
    {0},
};
const size_t option_count = COUNT(option_table) - 1;

const word command_words[] = {{"info", COMMAND_INFO},   {"build", COMMAND_BUILD},
                              {"warm", COMMAND_WARM},   {"cache", COMMAND_CACHE},
                              {"embed", COMMAND_EMBED}, {0}};

/* In the order of command_words. */
static const struct {
    const char *operands;
    const char *summary;
} command_help[] = {
    {"", "List the devices, with the defines and flags that each gets"},
    {"[FILE...]", "Build programs and report on each"},
    {"[FILE...]", "Build, and return only when every program is in the cache"},
    {"stats|verify|trim|clear", "Count, check, shrink or empty the cache"},
    {"FILE... -o OUT.c", "Write kernels and their includes as a C table"},
};

bool has_short_form(const option_entry *option)
{
    return option->id < OPTION_MANIFEST;
}

static size_t command_index(command which)
{
    size_t index = 0;
    while (index + 1 < COUNT(command_help) && command_words[index].value != (int)which)
        index++;
    return index;
}

const char *command_name(command which)
{
    return command_words[command_index(which)].name;
}

static void print_option(const option_entry *option)
{
    enum { HELP_COLUMN = 29 };
    const char *letter = has_short_form(option) ? format_text("-%c,", option->id) : "";
    const char *value = option->value ? option->value : "";
    printf("%-*s", HELP_COLUMN, format_text("  %3s --%s %s", letter, option->name, value));
    for (const char *at = option->help; *at; at++)
        printf("%c%*s", *at, *at == '\n' ? HELP_COLUMN : 0, "");
    putchar('\n');
}

static void print_overview(void)
{
    puts("Usage: clkiln COMMAND [OPTION...]\n\nBuilds OpenCL and CUDA kernels.\n\nCommands:");
    for (size_t i = 0; i < COUNT(command_help); i++)
        printf("  %-7s%s\n", command_words[i].name, command_help[i].summary);
    puts("\n`clkiln COMMAND --help` lists a command's options; `clkiln --version` shows the "
         "version.");
}

void print_help(command which)
{
    if (which == COMMAND_NONE) {
        print_overview();
    } else {
        const size_t index = command_index(which);
        printf("Usage: clkiln %s [OPTION...] %s\n\n%s.\n\nOptions:\n", command_name(which),
               command_help[index].operands, command_help[index].summary);
        for (const option_entry *option = option_table; option->name; option++)
            if (option->commands & which)
                print_option(option);
    }
    puts("\nExit status: 0 done; 1 a program failed; 2 bad usage or input; 3 no usable device.");
}
