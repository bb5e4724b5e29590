#include "terminal.h"

#include "escape.h"
#include "os/console.h"
#include "os/environment.h"

#include <stdatomic.h>
#include <string.h>

static const char erase_line[] = "\033[K";
static atomic_bool has_shown_progress;

bool is_terminal(FILE *stream)
{
    const char *kind = kiln_get_variable("TERM");
    return kiln_terminal_columns(stream) && !(kind && strcmp(kind, "dumb") == 0);
}

const palette *palette_for(FILE *stream)
{
    static const palette none = {"", "", "", "", "", ""};
    static const palette colours = {"\033[1m",    "\033[2m",    "\033[1;31m",
                                    "\033[1;32m", "\033[1;36m", "\033[0m"};
    const char *no_colour = kiln_get_variable("NO_COLOR");
    return is_terminal(stream) && !(no_colour && *no_colour) ? &colours : &none;
}

void progress_show(const char *doing, size_t finished, size_t total, double seconds)
{
    static const char full[] = "====================";
    const int width = (int)sizeof full - 1;
    char line[128];
    snprintf(line, sizeof line, "%s [%-*.*s] %zu/%zu  %.1f s", doing, width,
             (int)(finished * (size_t)width / total), full, finished, total, seconds);
    has_shown_progress = true;
    /* It is cut to the terminal's width, because only one line can be erased. */
    fprintf(stderr, "\r%s%.*s\r", erase_line, kiln_terminal_columns(stderr) - 1, line);
}

void progress_hide(void)
{
    if (has_shown_progress)
        fputs(erase_line, stderr);
}

void print_row(const char *label, const char *value)
{
    if (*value)
        printf("  %-20s%s\n", label, escaped(value, ESCAPE_LINE));
}

void print_message(const char *label, const char *text)
{
    kiln_arena arena = {0};
    kiln_text message = {.arena = &arena};
    kiln_text_format(&message, "%sclkiln: %s", has_shown_progress ? erase_line : "", label);
    append_escaped(&message, text, ESCAPE_LINES);
    kiln_text_add(&message, "\n");
    print_text(&message, stderr);
    kiln_arena_free(&arena);
}
