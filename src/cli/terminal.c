#include "terminal.h"

#include "escape.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool progress_shows; /* guarded by the lock of stderr */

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
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

void progress_show(const char *doing, size_t finished, size_t total, double seconds)
{
    static const char full[] = "====================";
    const int width = (int)sizeof full - 1;
    char line[128];
    snprintf(line, sizeof line, "%s [%-*.*s] %zu/%zu  %.1f s", doing, width,
             (int)(finished * (size_t)width / total), full, finished, total, seconds);
    flockfile(stderr);
    fprintf(stderr, "\r\033[K%.*s\r", terminal_width() - 1, line); /* A wrapped line would stay. */
    progress_shows = true;
    funlockfile(stderr);
}

void progress_hide(void)
{
    flockfile(stderr);
    if (progress_shows)
        fputs("\033[K", stderr);
    progress_shows = false;
    funlockfile(stderr);
}

void print_message(const char *label, const char *text)
{
    flockfile(stderr);
    progress_hide();
    fprintf(stderr, "clkiln: %s", label);
    write_escaped(stderr, text, ESCAPE_LINES);
    fputc('\n', stderr);
    funlockfile(stderr);
}
