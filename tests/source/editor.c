#include "source/editor.h"

#include "os/clock.h"
#include "support/support.h"

static bool write_text(const char *path, const char *text)
{
    FILE *file = kiln_open_stream(path, 'w');
    const bool is_written = file && fputs(text, file) >= 0;
    return file && fclose(file) == 0 && is_written;
}

/* Runs on another thread, so it may not fail the test. */
static void *edit_during_compile(void *argument)
{
    edit *change = argument;
    for (const double end = kiln_now() + 60; !kiln_exists("started") && kiln_now() < end;)
        kiln_sleep(0.001);
    /* File times advance in steps of a few milliseconds. */
    kiln_sleep(0.02);
    kiln_file_status before = {0};
    bool ok = !change->keeps_date || kiln_stat_path(change->path, &before);
    for (size_t i = 0; i < COUNT(change->texts) && change->texts[i]; i++)
        ok &= write_text(change->path, change->texts[i]);
    ok &= !change->keeps_date || kiln_set_modified(change->path, before.modified);
    change->is_done = ok && kiln_exists("started");
    write_text("edited", "");
    return NULL;
}

edit *start_edit(edit *change)
{
    kiln_remove_path("started");
    kiln_remove_path("edited");
    set_variable("FAKE_ICD_ON_COMPILE", "touch started;wait edited");
    assert_true(kiln_thread_start(&change->thread, edit_during_compile, change));
    return change;
}

void finish_edit(edit *change)
{
    kiln_thread_join(change->thread);
    assert_true(change->is_done);
}
