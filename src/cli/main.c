/* The `clkiln` command. It builds only through the library's public API. It also uses src/os, and
 * the arenas, text, paths, errors and encodings of src/base. */
#include "options.h"
#include "os/console.h"
#include "parser.h"
#include "results.h"
#include "terminal.h"

static exit_status run(const arguments *args)
{
    if (args->help) {
        print_help(args->command);
        return EXIT_DONE;
    }
    if (args->version) {
        printf("clkiln %s\n", clkiln_version());
        return EXIT_DONE;
    }
    return args->command->run(args);
}

int main(int argc, char **argv)
{
    kiln_occupy_standard_streams();
    clkiln_error error = {0};
    arguments args;
    const bool parsed = arguments_parse(&args, argc, argv, &error);
    exit_when_out_of_memory(args.format == FORMAT_JSON);
    exit_status status = parsed ? run(&args) : report_failure(&args, &error);
    if (!parsed && args.command && args.command->id == COMMAND_RUN)
        status = EXIT_RUN_FAILED;
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_message("", "cannot write to standard output");
        status = status == EXIT_DONE ? EXIT_FAILED : status;
    }
    kiln_arena_free(&command_arena);
    return (int)status;
}
