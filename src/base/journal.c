#include "base/journal.h"

#include "base/files.h"
#include "os/clock.h"
#include "os/directory.h"
#include "os/environment.h"

#include <errno.h>

void kiln_journal_leave_mark(const char *journal, const char *name)
{
    kiln_directory directory = {0};
    if (kiln_directory_open(&directory, journal, true) == KILN_DIRECTORY_OPENED)
        kiln_close(kiln_open_member_to_append(&directory, name));
    kiln_directory_close(&directory);
}

void kiln_journal_note_use(void)
{
    const int cause = errno;
    const char *journal = kiln_get_variable(KILN_JOURNAL_VARIABLE);
    if (journal)
        kiln_journal_leave_mark(journal, KILN_JOURNAL_SEEN);
    errno = cause;
}

bool kiln_journal_wants(const char *journal, const char *folder)
{
    char path[KILN_LONGEST_PATH + 1];
    return journal && snprintf(path, sizeof path, "%s/%s", journal, folder) < (int)sizeof path &&
           kiln_is_directory(path);
}

void kiln_journal_add_file(const char *journal, const char *folder, const char *name,
                           kiln_bytes bytes, kiln_arena *arena)
{
    const char *path = kiln_path_join(arena, journal, folder);
    kiln_directory directory = {0};
    const bool is_there = !arena->failed &&
                          kiln_directory_open(&directory, path, true) == KILN_DIRECTORY_OPENED &&
                          (kiln_stat_member(&directory, name, &(kiln_file_status){0}) ||
                           kiln_replace_member(&directory, name, KILN_JOURNAL_PARTIAL, &bytes, 1));
    kiln_directory_close(&directory);
    if (!is_there)
        kiln_journal_leave_mark(journal, KILN_JOURNAL_INCOMPLETE);
}

void kiln_journal_add_event(const char *journal, kiln_event *event, kiln_arena *arena)
{
    kiln_text text = {.arena = arena};
    kiln_code_event(&(kiln_codec){.out = &text}, event);
    const char *name = kiln_format(arena, "%020llu-%s", (unsigned long long)(kiln_now() * 1e9),
                                   kiln_hash_hex(kiln_unique_hash()).text);
    kiln_journal_add_file(journal, KILN_JOURNAL_EVENTS, name, kiln_text_bytes(&text), arena);
}
