#include "terminal.h"

#include "escape.h"
#include "noise.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool progress_shows; /* guarded by the lock of the message stream */

bool is_terminal(FILE *stream)
{
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && strcmp(kind, "dumb") == 0);
}

const palette *palette_for(FILE *stream)
{
    static const palette none = {"", "", "", "", "", "", ""};
    static const palette colours = {"\033[1m",    "\033[2m",    "\033[1;31m", "\033[1;32m",
                                    "\033[1;33m", "\033[1;36m", "\033[0m"};
    const char *no_colour = getenv("NO_COLOR");
    return is_terminal(stream) && !(no_colour && *no_colour) ? &colours : &none;
}

static int terminal_width(void)
{
    struct winsize size = {0};
    return ioctl(fileno(message_stream()), TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col
                                                                                  : 80;
}

void progress_show(const char *doing, size_t finished, size_t total, double seconds)
{
    static const char full[] = "====================";
    const int width = (int)sizeof full - 1;
    char line[128];
    snprintf(line, sizeof line, "%s [%-*.*s] %zu/%zu  %.1f s", doing, width,
             (int)(finished * (size_t)width / total), full, finished, total, seconds);
    flockfile(message_stream());
    fprintf(message_stream(), "\r\033[K%.*s\r", terminal_width() - 1,
            line); /* A wrapped line would stay. */
    progress_shows = true;
    funlockfile(message_stream());
}

void progress_hide(void)
{
    flockfile(message_stream());
    if (progress_shows)
        fputs("\033[K", message_stream());
    progress_shows = false;
    funlockfile(message_stream());
}

void print_message(const char *label, const char *text)
{
    flockfile(message_stream());
    progress_hide();
    fprintf(message_stream(), "clkiln: %s", label);
    write_escaped(message_stream(), text, ESCAPE_LINES);
    fputc('\n', message_stream());
    funlockfile(message_stream());
}
