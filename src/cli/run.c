/* `clkiln run` starts a command with the layer between it and its OpenCL drivers. */
#include "commands.h"
#include "journal.h"
#include "option_values.h"
#include "os/command.h"
#include "os/system_opencl.h"
#include "run_environment.h"
#include "terminal.h"

static exit_status fail_run(exit_status status, const clkiln_error *error)
{
    print_message("", error->message);
    return status;
}

static exit_status fail_to_start(kiln_command_start start, const char *name)
{
    clkiln_error error = {0};
    if (start == KILN_COMMAND_UNSAFE_FOR_BATCH) {
        refuse(&error,
               "cannot run %s: a batch file's path and arguments cannot hold \", %% or a "
               "line break, as cmd.exe would act on them",
               name);
        return fail_run(EXIT_CANNOT_EXECUTE, &error);
    }
    const exit_status status = start == KILN_COMMAND_NO_PROCESS          ? EXIT_RUN_FAILED
                               : kiln_last_cause() == KILN_CAUSE_MISSING ? EXIT_NO_SUCH_COMMAND
                                                                         : EXIT_CANNOT_EXECUTE;
    kiln_fail_errno(&error, CLKILN_ERROR_SYSTEM, "cannot run %s", name);
    return fail_run(status, &error);
}

static void say_nothing_was_seen(const char *name)
{
    if (kiln_opencl_has_layers)
        print_message("", format_text("saw no OpenCL call from %s", name));
    else
        print_message("", format_text("nothing was cached or recorded: this system's OpenCL has no "
                                      "layers, and %s did not use the clkiln library",
                                      name));
    /* The command probably has the same loader as we do. */
    const char *obstacle = kiln_loader_obstacle();
    if (obstacle)
        print_message("", obstacle);
}

/* A failure of the command's own is not hidden by one of ours. */
static exit_status run_with_journal(const arguments *args, const journal *log,
                                    kiln_command_end *end)
{
    kiln_strings words = args->operands;
    list_add(&words, NULL);
    const kiln_command_start start = kiln_run_command(words.items, args->report_file != NULL, end);
    if (start != KILN_COMMAND_RAN) {
        *end = (kiln_command_end){0};
        return fail_to_start(start, words.items[0]);
    }
    if (!journal_saw_opencl(log))
        say_nothing_was_seen(words.items[0]);
    clkiln_error error = {0};
    const exit_status own =
        journal_finish(log, *end, &error) ? EXIT_DONE : fail_run(EXIT_RUN_FAILED, &error);
    return end->status ? (exit_status)end->status : own;
}

exit_status run_command(const arguments *args)
{
    clkiln_error error = {0};
    if (!args->operands.count)
        refuse(&error, "`clkiln run` needs a command to run; see `clkiln run --help`");
    if (!args->operands.count || !prepare_environment(args, &error))
        return fail_run(EXIT_RUN_FAILED, &error);

    journal log = {.checks_warming = args->warms,
                   .report_file = args->report_file,
                   .record_dir = args->record_dir};
    kiln_command_end end = {0};
    kiln_hold_signals();
    const exit_status status = journal_open(&log, &error) ? run_with_journal(args, &log, &end)
                                                          : fail_run(EXIT_RUN_FAILED, &error);
    journal_close(&log);
    if (end.signal) {
        fflush(stdout);
        kiln_die_by_signal(end.signal);
    }
    return status;
}
