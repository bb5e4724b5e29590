#include "journal.h"

#include "base/files.h"
#include "base/journal.h"
#include "escape.h"
#include "events.h"
#include "os/clock.h"
#include "os/command.h"
#include "os/directory.h"
#include "os/environment.h"
#include "plan.h"
#include "recording.h"
#include "save.h"
#include "terminal.h"

#include <stdlib.h>
#include <string.h>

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
    for (const char *const *usual = kiln_usual_temporary_directories(); !is_made && *usual; usual++)
        is_made = make_directory_in(log, *usual);
    return is_made;
}

static const char *member(const journal *log, const char *name)
{
    return format_text("%s/%s", log->directory.path, name);
}

static bool needs_events(const journal *log)
{
    return log->checks_warming || log->report_file || log->record_dir;
}

/* A folder is also made if an outer `clkiln run` has it. */
static bool make_folder(const journal *log, const char *folder, bool is_needed)
{
    return (!is_needed && !kiln_journal_wants(log->outer, folder)) ||
           kiln_make_private_directory(member(log, folder));
}

bool journal_open(journal *log, clkiln_error *error)
{
    if ((log->record_dir && !recording_prepare(log->record_dir, error)) ||
        (log->report_file && !check_savable(log->report_file, error)))
        return false;
    const char *outer = kiln_get_variable(KILN_JOURNAL_VARIABLE);
    log->outer = outer ? format_text("%s", outer) : NULL;
    if (!make_directory(log) || !make_folder(log, KILN_JOURNAL_EVENTS, needs_events(log)) ||
        !make_folder(log, KILN_JOURNAL_FETCHES, log->checks_warming) ||
        !make_folder(log, KILN_JOURNAL_PROGRAMS, log->record_dir != NULL))
        return kiln_fail_errno(error, CLKILN_ERROR_SYSTEM, "cannot make a temporary directory");
    kiln_set_variable(KILN_JOURNAL_VARIABLE, log->directory.path);
    log->start = kiln_now();
    return true;
}

bool journal_saw_opencl(const journal *log)
{
    return kiln_exists(member(log, KILN_JOURNAL_SEEN));
}

typedef struct reading {
    const journal *log;
    event_list events;
    bool is_incomplete;
} reading;

/* A file that cannot be read gives a reader that fails. */
static kiln_reader read_member(const reading *r, const char *folder, const char *name,
                               kiln_arena *arena)
{
    const char *path = format_text("%s/%s/%s", r->log->directory.path, folder, name);
    kiln_reader in = {0};
    in.failed = !kiln_read_file(arena, path, SIZE_MAX / 2, &in.rest);
    return in;
}

static int compare_names(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

/* Those of the finished files, sorted. */
static kiln_strings names_in(reading *r, const char *folder)
{
    kiln_collector all = {.arena = &command_arena};
    kiln_directory directory;
    r->is_incomplete |=
        kiln_directory_open(&directory, member(r->log, folder), true) != KILN_DIRECTORY_OPENED ||
        !kiln_directory_list(&directory, kiln_collect, &all);
    kiln_directory_close(&directory);
    kiln_strings names = {0};
    for (size_t i = 0; i < all.list.count; i++)
        if (!kiln_starts_with(all.list.items[i], KILN_JOURNAL_PARTIAL))
            kiln_strings_add(&command_arena, &names, all.list.items[i]);
    if (names.count)
        qsort(names.items, names.count, sizeof *names.items, compare_names);
    return names;
}

static void copy_to_outer(reading *r, const char *folder)
{
    const kiln_strings names = names_in(r, folder);
    for (size_t i = 0; i < names.count; i++) {
        kiln_arena arena = {0};
        const kiln_reader in = read_member(r, folder, names.items[i], &arena);
        r->is_incomplete |= in.failed;
        if (!in.failed)
            kiln_journal_add_file(r->log->outer, folder, names.items[i], in.rest, &arena);
        kiln_arena_free(&arena);
    }
}

/* The events come last, as they name the other files. */
static void pass_outward(reading *r)
{
    static const char *const folders[] = {KILN_JOURNAL_PROGRAMS, KILN_JOURNAL_FETCHES,
                                          KILN_JOURNAL_EVENTS};
    for (size_t i = 0; i < KILN_COUNT(folders); i++)
        if (kiln_journal_wants(r->log->outer, folders[i]))
            copy_to_outer(r, folders[i]);
    if (r->log->outer && r->is_incomplete)
        kiln_journal_leave_mark(r->log->outer, KILN_JOURNAL_INCOMPLETE);
}

static void read_events(reading *r)
{
    const kiln_strings names = names_in(r, KILN_JOURNAL_EVENTS);
    r->events.items = allocate(names.count, sizeof *r->events.items);
    for (size_t i = 0; i < names.count; i++) {
        kiln_reader in = read_member(r, KILN_JOURNAL_EVENTS, names.items[i], &command_arena);
        kiln_code_event(&(kiln_codec){.in = &in, .arena = &command_arena},
                        &r->events.items[r->events.count]);
        r->events.count += !in.failed;
        r->is_incomplete |= in.failed;
    }
}

static bool record_program(reading *r, const kiln_event *event, json_t *programs,
                           clkiln_error *error)
{
    kiln_arena arena = {0};
    kiln_recorded_program program = {0};
    kiln_reader in = read_member(r, KILN_JOURNAL_PROGRAMS, event->program, &arena);
    kiln_code_recorded_program(&(kiln_codec){.in = &in, .arena = &arena}, &program);
    r->is_incomplete |= in.failed;
    const bool ok =
        kiln_arena_ok(&arena, error) &&
        (in.failed || recording_add(programs, r->log->record_dir, event, &program, error));
    kiln_arena_free(&arena);
    return ok;
}

static void warn_of_count(size_t count)
{
    if (!count)
        print_message("warning: ", "the recording has no programs");
    else if (count > PROGRAM_LIMIT)
        print_message("warning: ", format_text("the recording has %zu programs; split it, as one "
                                               "run builds at most %d",
                                               count, PROGRAM_LIMIT));
}

/* Builds are of one program if they have the same key, as in two working directories, or the same
 * description, as on two kinds of device. */
static bool write_recording(reading *r, bool has_failed, clkiln_error *error)
{
    json_t *programs = json_array(), *seen = json_object();
    bool ok = true;
    for (size_t i = 0; ok && i < r->events.count; i++) {
        const kiln_event *event = &r->events.items[i];
        if (!event->program)
            continue;
        const bool has_new_key = first_time(seen, event->report.key);
        if (first_time(seen, event->program) && has_new_key)
            ok = record_program(r, event, programs, error);
    }
    /* A mistake in the command must not cost an earlier recording. */
    const bool saves = !has_failed || json_array_size(programs);
    ok = ok && (!saves || recording_save(programs, r->log->record_dir, error));
    if (ok)
        warn_of_unrecorded(&r->events);
    if (ok && saves)
        warn_of_count(json_array_size(programs));
    else if (ok)
        print_message(
            "warning: ",
            format_text("the command failed with nothing to record, so %s is left as it was",
                        r->log->record_dir));
    json_decref(programs);
    json_decref(seen);
    return ok;
}

static bool write_report(const reading *r, double seconds, clkiln_error *error)
{
    json_t *report = describe_events(&r->events, seconds * 1e3);
    const bool is_saved = save_json(r->log->report_file, report, error);
    json_decref(report);
    return is_saved;
}

bool journal_finish(const journal *log, kiln_command_end end, clkiln_error *error)
{
    const double seconds = kiln_now() - log->start;
    reading r = {.log = log, .is_incomplete = kiln_exists(member(log, KILN_JOURNAL_INCOMPLETE))};
    pass_outward(&r);
    if (!needs_events(log))
        return true;
    read_events(&r);
    const bool is_recorded = !log->record_dir || write_recording(&r, end.status != 0, error);
    const bool is_reported = !log->report_file || write_report(&r, seconds, error);
    if (log->checks_warming) {
        /* This may take long, and the outputs are safe by now. */
        if (!end.signal)
            kiln_release_signals();
        finish_warming(&r.events, end.signal ? NULL : member(log, KILN_JOURNAL_FETCHES));
    }
    if (r.is_incomplete)
        print_message("warning: ",
                      format_text("some builds are not accounted for: %s was full or was removed, "
                                  "or a program uses another release of clkiln",
                                  log->directory.path));
    return is_recorded && is_reported;
}

void journal_close(journal *log)
{
    kiln_scratch_close(&log->directory, false);
}
