/* A figure is a row and an architecture a column, so that the width depends neither on the number
 * of figures nor on the length of a kernel's name. */
#include "resource_table.h"

#include "escape.h"
#include "os/console.h"
#include "terminal.h"

#include <clkiln/resources.h>
#include <string.h>

enum { LABEL_WIDTH = 20, LEAST_CELL_WIDTH = 7, GAP = 2, WIDTH_OF_A_FILE = 100 };

typedef struct table {
    kiln_text text;
    const palette *colour;
    int width;
    const json_t *programs;
    size_t first, end; /* the programs that are the columns now */
    bool has_untold, has_excess, has_absent;
} table;

static const json_t *program_at(const table *t, size_t column)
{
    return json_array_get(t->programs, column);
}

static const char *heading_of(const table *t, size_t column)
{
    const char *arch = text_of(program_at(t, column), "arch");
    return *arch ? arch : "device";
}

static int cell_width(const table *t, size_t column)
{
    return KILN_MAX((int)strlen(heading_of(t, column)), LEAST_CELL_WIDTH) + GAP;
}

/* `rows` has a kernel's figures for each architecture that has the kernel, by its heading. */
static const json_t *figure_at(const table *t, const json_t *rows, size_t column, const char *name)
{
    return json_object_get(json_object_get(rows, heading_of(t, column)), name);
}

static void append_cell(table *t, size_t column, const json_t *figure, const char *name)
{
    const json_t *limit = json_object_get(json_object_get(program_at(t, column), "limits"), name);
    const bool is_past = limit && json_integer_value(figure) > json_integer_value(limit);
    const char *cell = json_is_integer(figure) ? format_text("%s%lld", is_past ? "!" : "",
                                                             (long long)json_integer_value(figure))
                       : figure                ? "-"
                                               : "n/a";
    kiln_text_format(&t->text, "%s%*s%s", is_past ? t->colour->red : "", cell_width(t, column),
                     cell, is_past ? t->colour->plain : "");
    t->has_excess |= is_past;
    t->has_untold |= json_is_null(figure);
    t->has_absent |= !figure;
}

/* A figure that no column tells gets no row. */
static void append_figure(table *t, const json_t *rows, const char *name)
{
    bool is_told = false;
    for (size_t column = t->first; column < t->end; column++)
        is_told |= json_is_integer(figure_at(t, rows, column, name));
    if (!is_told)
        return;
    kiln_text_format(&t->text, "    %-*s", LABEL_WIDTH - 4, name);
    for (size_t column = t->first; column < t->end; column++)
        append_cell(t, column, figure_at(t, rows, column, name), name);
    kiln_text_add(&t->text, "\n");
}

/* A name that does not fit beside the headings gets a line of its own. */
static void append_kernel(table *t, const char *kernel, const json_t *rows)
{
    const char *label = format_text("  %s", escaped(kernel, ESCAPE_LINE));
    bool fits = strlen(label) <= LABEL_WIDTH;
    for (const char *at = label; *at; at++)
        fits &= (unsigned char)*at < 0x80; /* printf pads by bytes */
    if (!fits)
        kiln_text_format(&t->text, "%s\n", label);
    kiln_text_format(&t->text, "%-*s%s", LABEL_WIDTH, fits ? label : "", t->colour->dim);
    for (size_t column = t->first; column < t->end; column++)
        kiln_text_format(&t->text, "%*s", cell_width(t, column), heading_of(t, column));
    kiln_text_format(&t->text, "%s\n", t->colour->plain);
    const size_t size_without_figures = t->text.size;
    for (int each = 0; each < CLKILN_RESOURCE_COUNT; each++)
        append_figure(t, rows, clkiln_resource_name((clkiln_resource)each));
    if (t->text.size == size_without_figures)
        kiln_text_add(&t->text, "    no figure is told\n");
}

/* Architectures may have different kernels, in different orders. */
static json_t *rows_by_kernel(const table *t)
{
    json_t *kernels = json_object();
    for (size_t column = t->first; column < t->end; column++) {
        const json_t *resources = json_object_get(program_at(t, column), "resources");
        for (size_t i = 0; i < json_array_size(resources); i++) {
            json_t *row = json_array_get(resources, i);
            const char *kernel = text_of(row, "kernel");
            if (!json_object_get(kernels, kernel))
                json_object_set_new(kernels, kernel, json_object());
            json_object_set(json_object_get(kernels, kernel), heading_of(t, column), row);
        }
    }
    return kernels;
}

static void append_program(table *t)
{
    json_t *kernels = rows_by_kernel(t);
    if (json_object_size(kernels))
        kiln_text_format(&t->text, "\n%s%s%s\n", t->colour->bold,
                         escaped(text_of(program_at(t, t->first), "name"), ESCAPE_LINE),
                         t->colour->plain);
    const char *kernel = NULL;
    json_t *rows = NULL;
    json_object_foreach (kernels, kernel, rows)
        append_kernel(t, kernel, rows);
    json_decref(kernels);
}

/* Takes as many architectures of the next program as fit in a line, and at least one. */
static void take_next_columns(table *t)
{
    t->first = t->end++;
    const char *name = text_of(program_at(t, t->first), "name");
    int used = LABEL_WIDTH + cell_width(t, t->first);
    while (strcmp(text_of(program_at(t, t->end), "name"), name) == 0 &&
           used + cell_width(t, t->end) <= t->width && t->end < json_array_size(t->programs))
        used += cell_width(t, t->end++);
}

static void append_legend(table *t)
{
    kiln_strings marks = {0};
    if (t->has_excess)
        list_add(&marks, "! past its limit");
    if (t->has_untold)
        list_add(&marks, "- not told by that compiler");
    if (t->has_absent)
        list_add(&marks, "n/a not built there");
    if (marks.count)
        kiln_text_format(&t->text, "\n%s%s%s\n", t->colour->dim,
                         kiln_strings_join(&command_arena, &marks, "    "), t->colour->plain);
}

const char *resource_table(const json_t *programs, FILE *out)
{
    table t = {.text = new_text(),
               .colour = palette_for(out),
               .width = is_terminal(out) ? kiln_terminal_columns(out) : WIDTH_OF_A_FILE,
               .programs = programs};
    while (t.end < json_array_size(programs)) {
        take_next_columns(&t);
        append_program(&t);
    }
    append_legend(&t);
    kiln_text_add(&t.text, t.text.size ? "\n" : "");
    return finish_text(&t.text);
}
