#include "journal.h"

#include "base/files.h"
#include "base/journal_format.h"
#include "os/clock.h"
#include "os/environment.h"

static const char directory_prefix[] = "clkiln-journal-";

static bool make_directory_in(journal *log, const char *parent)
{
    parent = checked(kiln_path_absolute(&command_arena, parent));
    kiln_scratch_sweep(parent, directory_prefix);
    return kiln_scratch_open(&log->directory, parent, directory_prefix, NULL, KILN_DIRECTORY);
}

static bool make_directory(journal *log)
{
    const char *named = kiln_get_variable(kiln_temporary_variable);
    bool is_made = named && *named && make_directory_in(log, named);
    for (const char *const *usual = kiln_usual_temporary_directories; !is_made && *usual; usual++)
        is_made = make_directory_in(log, *usual);
    return is_made;
}

static const char *member(const journal *log, const char *name)
{
    return format_text("%s/%s", log->directory.path, name);
}

bool journal_open(journal *log, clkiln_error *error)
{
    if (!make_directory(log))
        return kiln_fail_errno(error, CLKILN_ERROR_SYSTEM, "cannot make a temporary directory");
    kiln_set_variable(KILN_JOURNAL_VARIABLE, log->directory.path);
    log->start = kiln_now();
    return true;
}

bool journal_saw_opencl(const journal *log)
{
    return kiln_exists(member(log, KILN_JOURNAL_SEEN));
}

bool journal_finish(const journal *log, clkiln_error *error)
{
    return (!log->report_file && !log->record_dir) ||
           refuse(error, "--report and --record are not implemented");
}

void journal_close(journal *log)
{
    kiln_scratch_close(&log->directory, false);
}
