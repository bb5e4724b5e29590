/* Results for people: a line for each program, its messages, and a summary. */
#include "escape.h"
#include "results.h"

#include <string.h>

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* `setting` is "NAME=value", and `name` leaves out the prefix. */
static bool sets_variable(const char *setting, const char *name)
{
    const size_t whole = strcspn(setting, "="), size = strlen(name);
    return whole >= size && strncmp(setting + whole - size, name, size) == 0;
}

/* Someone who forgot one of these would be surprised by the result, so they are always shown. */
static bool changes_the_program(const char *setting)
{
    static const char *const names[] = {
        "FILE_PATH", "BUILD_OPTIONS", "NOOPT",     "DISABLE_FASTMATH",     "DEBUG",
        "PLATFORM",  "DEVICE",        "FORCE_CPU", "FORCE_AMD_WAVEFRONT64"};
    for (size_t i = 0; i < KILN_COUNT(names); i++)
        if (sets_variable(setting, names[i]))
            return true;
    return false;
}

json_t *variables_to_show(const json_t *overrides)
{
    bool is_verbose = false;
    for (size_t i = 0; i < json_array_size(overrides); i++)
        is_verbose |= sets_variable(json_string_value(json_array_get(overrides, i)), "VERBOSE");
    json_t *shown = json_array();
    for (size_t i = 0; i < json_array_size(overrides); i++) {
        json_t *each = json_array_get(overrides, i);
        if (is_verbose || changes_the_program(json_string_value(each)))
            json_array_append(shown, each);
    }
    return shown;
}

static const char *time_text(double milliseconds)
{
    return milliseconds < 1000 ? format_text("%.*f ms", milliseconds < 10, milliseconds)
                               : format_text("%.2f s", milliseconds / 1000);
}

static void append_status_line(kiln_text *out, const palette *colour, const clkiln_report *report)
{
    const bool built = report->error.status == CLKILN_OK;
    const bool cached = report->origin == CLKILN_ORIGIN_CACHE;
    const char *state = !built ? "FAILED" : cached ? "cached" : "compiled";
    kiln_text_format(out, "%s%-8s%s  %s", built ? colour->green : colour->red, state, colour->plain,
                     escaped(program_title(report->name, report->arch), ESCAPE_LINE));
    if (built)
        kiln_text_format(out, "  %s%zu kernel%s, %s%s%s%s", colour->dim, report->kernel_count,
                         plural(report->kernel_count), time_text(report->milliseconds),
                         *report->reason ? ", " : "", escaped(report->reason, ESCAPE_LINE),
                         colour->plain);
    kiln_text_add(out, "\n");
}

static void append_messages(kiln_text *out, const palette *colour, results *all,
                            const clkiln_report *report)
{
    const unsigned flags = CLKILN_FORMAT_BRIEF | (*colour->plain ? CLKILN_FORMAT_COLOR : 0);
    const size_t size = clkiln_report_format(report, flags, NULL, 0) + 1;
    char *messages = allocate(size, 1);
    clkiln_report_format(report, flags, messages, size);
    const char *earlier = text_of(all->printed, messages);
    if (*earlier) {
        kiln_text_format(out, "%10s%s(the same messages as %s)%s\n", "", colour->dim, earlier,
                         colour->plain);
    } else if (*messages) {
        const char *title = escaped(program_title(report->name, report->arch), ESCAPE_LINE);
        json_object_set_new_nocheck(all->printed, messages, json_text(title));
        kiln_text_add(out, messages);
    }
}

static void append_new_note(kiln_text *out, const palette *colour, results *all, const char *label,
                            const char *note)
{
    if (first_time(all->printed, note))
        kiln_text_format(out, "%snote:%s %s%s\n", colour->cyan, colour->plain, label,
                         escaped(note, ESCAPE_LINES));
}

void append_text_program(kiln_text *out, const palette *colour, results *all,
                         const clkiln_report *report)
{
    json_t *overrides = json_texts(report->overrides, report->override_count);
    json_t *shown = variables_to_show(overrides);
    for (size_t i = 0; i < json_array_size(shown); i++)
        append_new_note(out, colour, all,
                        "in force: ", json_string_value(json_array_get(shown, i)));
    json_decref(shown);
    json_decref(overrides);
    append_status_line(out, colour, report);
    if (report->source && *report->source)
        kiln_text_add(out, escaped(report->source, ESCAPE_LINES));
    append_messages(out, colour, all, report);
    for (size_t i = 0; i < report->note_count; i++)
        append_new_note(out, colour, all, "", report->notes[i]);
}

void print_text_program(FILE *out, results *all, const clkiln_report *report)
{
    kiln_text text = new_text();
    append_text_program(&text, palette_for(out), all, report);
    print_text(&text, out);
}

void print_text_ending(FILE *out, const results *all, const char *table)
{
    (void)all;
    fputs(table, out);
}

void print_text_summary(FILE *out, const results *all)
{
    const palette *colour = palette_for(out);
    const size_t total = all->compiled + all->cached + all->failed;
    fprintf(out, "%s%zu program%s, %zu kernel%s, %s:%s %zu compiled, %zu cached", colour->bold,
            total, plural(total), all->kernels, plural(all->kernels), time_text(all->milliseconds),
            colour->plain, all->compiled, all->cached);
    if (all->failed)
        fprintf(out, ", %s%zu failed%s", colour->red, all->failed, colour->plain);
    fputc('\n', out);
}
