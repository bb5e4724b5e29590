/* The `clkiln` command. It uses the library's public API only. */
#include "commands.h"
#include "escape.h"
#include "options.h"
#include "results.h"
#include "session.h"
#include "terminal.h"

#include <fcntl.h>
#include <unistd.h>

/* If a standard stream is closed, the next file or socket would take its number and get our text.
 * What stands in is read-only, so writing still fails. */
static void occupy_standard_streams(void)
{
    int descriptor = 0;
    do
        descriptor = open("/dev/null", O_RDONLY);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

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
    forget_overridden_variables(args);
    switch (args->command) {
    case COMMAND_INFO:
        return run_info(args);
    case COMMAND_CACHE:
        return run_cache(args);
    case COMMAND_EMBED:
        return run_embed(args);
    default:
        return run_build(args);
    }
}

int main(int argc, char **argv)
{
    occupy_standard_streams();
    escape_start();
    clkiln_error error = {0};
    arguments args;
    const bool parsed = arguments_parse(&args, argc, argv, &error);
    exit_when_out_of_memory(args.format == FORMAT_JSON);
    exit_status status = parsed ? run(&args) : report_failure(&args, &error);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        print_message("", "cannot write to standard output");
        status = status == EXIT_DONE ? EXIT_FAILED : status;
    }
    release_memory();
    return (int)status;
}
