#include "options.h"

#include "commands.h"

const command command_table[] = {
    {"info", COMMAND_INFO, run_info, 0, "",
     "List the devices, with their defines and options, and the compilers"},
    {"build", COMMAND_BUILD, run_build, 0, "[FILE...]", "Build programs and report on each"},
    {"warm", COMMAND_WARM, run_build, 0, "[FILE...]",
     "Build, and return only when every program is in the cache"},
    {"run", COMMAND_RUN, run_command, 0, "-- COMMAND...",
     "Run any OpenCL program, with its builds cached"},
    {"cache", COMMAND_CACHE, run_cache, 0, "list|stats|verify|trim|clear",
     "List, count, check, shrink or empty the cache"},
    /* These two variables are for trying out a kernel, and must not change what is shipped. */
    {"embed", COMMAND_EMBED, run_embed, CLKILN_IGNORE_FILE_PATH | CLKILN_IGNORE_BUILD_OPTIONS,
     "FILE... -o OUT.c", "Write kernels and their includes as a C table"},
    {0},
};

enum {
    BUILDS = COMMAND_BUILD | COMMAND_WARM,
    READS_FILES = BUILDS | COMMAND_EMBED,
    OPENS_DEVICE = BUILDS | COMMAND_INFO,
    OPENS_HANDLE = READS_FILES | COMMAND_INFO | COMMAND_CACHE,
    EVERY = OPENS_HANDLE | COMMAND_RUN
};

#define MEMBER(name) offsetof(arguments, name)

const option option_table[] = {
    {"output", 'o', COMMAND_EMBED, "OUT.c", store_string, MEMBER(output),
     .help = "the C file to write; - for standard output"},
    {"name", 0, COMMAND_EMBED, "SYMBOL", store_string, MEMBER(symbol),
     .help = "the table's name (default: embedded_kernels)"},
    {"header", 0, COMMAND_EMBED, "OUT.h", store_string, MEMBER(header),
     .help = "write a header that declares the table"},
    {"depfile", 0, COMMAND_EMBED, "OUT.d", store_string, MEMBER(depfile),
     .help = "list the files that were read, for Make or Ninja"},
    {"manifest", 0, READS_FILES, "FILE", store_list_item, MEMBER(manifests),
     .help = "read the programs from a JSON manifest"},
    {"root", 0, READS_FILES, "DIR", store_string, MEMBER(settings.request.root),
     .help = "the directory that holds the kernels"},
    {"define", 'D', READS_FILES, "NAME[=VALUE]", store_define, .help = "define a macro"},
    {"undefine", 'U', READS_FILES, "NAME", store_undefine, .help = "undo a define"},
    {"include-dir", 'I', READS_FILES, "DIR", store_include_dir, .help = "search DIR for includes"},
    {"options", 0, READS_FILES, "TEXT", store_compiler_options,
     .help = "compiler options, quoted as in a shell"},
    {"math", 0, OPENS_DEVICE, "MODE", store_word_setting, .help = "strict, default or fast"},
    {"precision", 0, OPENS_DEVICE, "KIND", store_word_setting,
     .help = "half, single, double, complex-single or\ncomplex-double"},
    {"conventions", 0, OPENS_HANDLE, "NAME", store_word_setting,
     .help = "gromacs, clblast or none"},
    {"c-version", 0, OPENS_DEVICE, "VERSION", store_word_setting,
     .help = "OpenCL C 1.1, 1.2, 2.0, 3.0, 3.1 or highest"},
    {"routine", 0, BUILDS, "NAME", store_string, MEMBER(settings.request.routine),
     .help = "CLBlast convention: define ROUTINE_<NAME>"},
    {"instance", 0, BUILDS, "NAME", store_instance, .help = "CUDA: instantiate a template kernel"},
    {"link", 0, READS_FILES, "FILE", store_link,
     .help = "compile FILE apart, and link it with each program"},
    {"spec", 0, BUILDS, "ID=VALUE", store_specs, .help = "SPIR-V: set a specialization constant"},
    {"no-integer-types", 0, BUILDS, NULL, store_flag,
     .help = "CUDA: the source defines int32_t and the like"},
    {"no-opencl-shim", 0, BUILDS, NULL, store_flag,
     .help = "CUDA: the source has its own header for OpenCL C"},
    {"verbatim", 0, BUILDS, NULL, store_flag,
     .help = "give the driver the text and options as they are"},
    {"show-source", 0, BUILDS, NULL, store_flag, .help = "show all that the compiler got"},
    {"isolate", 0, BUILDS, NULL, store_flag, .help = "compile in worker processes (the default)"},
    {"werror", 0, BUILDS, NULL, store_flag, .help = "fail a program that has a warning"},
    {"resources", 0, BUILDS, NULL, store_flag, .help = "show what each kernel uses"},
    {"limit", 0, BUILDS, "NAME=N", store_limits,
     .help = "fail a program with a kernel that uses more, as\nin spill_bytes=0"},
    {"arch", 0, OPENS_DEVICE, "ARCH[,...]", store_archs, MEMBER(archs),
     .help = "compile with the vendor's compiler and no GPU, as\nfor gfx90a, dg2 or sm_90"},
    {"device", 0, OPENS_DEVICE, "CHOICE", store_string, MEMBER(device),
     .help = "an index, cpu, gpu or part of a name", .ignored_variables = CLKILN_IGNORE_DEVICE},
    {"as", 0, OPENS_DEVICE, "DEVICE[,...]", store_comma_list, MEMBER(as_devices),
     .help =
         "use the defines of amd-gpu, nvidia-gpu, intel-gpu,\narm-gpu, qualcomm-gpu or apple-gpu"},
    {"backend", 0, OPENS_DEVICE, "NAME", store_backend, .help = "opencl or cuda"},
    {"jobs", 'j', BUILDS, "N", store_jobs, .help = "compile N at once; 0 starts no worker process",
     .ignored_variables = CLKILN_IGNORE_JOBS},
    {"timeout", 0, BUILDS, "SECONDS", store_timeout,
     .help = "the time limit for each compile; 0 is none",
     .ignored_variables = CLKILN_IGNORE_TIMEOUT},
    {"no-cache", 0, COMMAND_BUILD | COMMAND_INFO, NULL, store_true, MEMBER(handle.no_cache),
     .help = "neither read nor write the cache", .ignored_variables = CLKILN_IGNORE_NO_CACHE},
    {"warm", 0, COMMAND_RUN | COMMAND_BUILD, NULL, store_true, MEMBER(warms),
     .help = "store every program in its fastest form"},
    {"record", 0, COMMAND_RUN, "DIR", store_string, MEMBER(record_dir),
     .help = "write the programs and their manifest to DIR"},
    {"report", 0, COMMAND_RUN, "FILE", store_string, MEMBER(report_file),
     .help = "write a report on each build, as JSON"},
    {"cache-dir", 0, OPENS_DEVICE | COMMAND_CACHE | COMMAND_RUN, "DIR", store_string,
     MEMBER(handle.cache_dir), .help = "the cache directory",
     .ignored_variables = CLKILN_IGNORE_CACHE_DIR},
    {"env-prefix", 0, OPENS_HANDLE, "PREFIX", store_string, MEMBER(handle.env_prefix),
     .help = "read an application's own variables too"},
    {"json", 0, OPENS_DEVICE | COMMAND_CACHE, NULL, store_json, .help = "print one JSON object"},
    {"format", 0, BUILDS, "FORMAT", store_format,
     .help = "text, json, github, junit, or compile-commands\nfor clangd"},
    {"help", 'h', EVERY, NULL, store_true, MEMBER(help), .help = "show this help"},
    {"version", 0, EVERY, NULL, store_true, MEMBER(version), .help = "show the version"},
    {0},
};

static void print_option(const option *which)
{
    enum { HELP_COLUMN = 29 };
    const char *letter = which->letter ? format_text("-%c,", which->letter) : "";
    const char *value = which->value ? which->value : "";
    printf("%-*s", HELP_COLUMN, format_text("  %3s --%s %s", letter, which->name, value));
    for (const char *at = which->help; *at; at++)
        printf("%c%*s", *at, *at == '\n' ? HELP_COLUMN : 0, "");
    putchar('\n');
}

static void print_overview(void)
{
    puts("Usage: clkiln COMMAND [OPTION...]\n\nBuilds OpenCL and CUDA kernels.\n\nCommands:");
    for (const command *each = command_table; each->name; each++)
        printf("  %-7s%s\n", each->name, each->summary);
    puts("\n`clkiln COMMAND --help` lists a command's options; `clkiln --version` shows the "
         "version.");
}

void print_help(const command *which)
{
    if (!which) {
        print_overview();
    } else {
        printf("Usage: clkiln %s [OPTION...] %s\n\n%s.\n\nOptions:\n", which->name, which->operands,
               which->summary);
        for (const option *each = option_table; each->name; each++)
            if (each->commands & which->id)
                print_option(each);
    }
    puts(which && which->id == COMMAND_RUN ? "\nExit status: the command's; 125 clkiln failed; 126 "
                                             "the command cannot be run; 127 it\nwas not found."
                                           : "\nExit status: 0 success; 1 a program failed; 2 bad "
                                             "usage or input; 3 no device or compiler.");
}
