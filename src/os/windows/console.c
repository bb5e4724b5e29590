#include "os/console.h"

#include "os/windows/console.h"
#include "os/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

static const DWORD colour_mode = ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING;

/* What has been changed. The two streams can be one screen, which then has one entry. */
static UINT old_code_page;
static struct {
    HANDLE screen;
    DWORD mode;
} old_modes[2];

/* It is no valid handle if the stream is closed. */
static HANDLE handle_of_stream(FILE *stream)
{
    return kiln_handle_of(_fileno(stream) < 0 ? 0 : _get_osfhandle(_fileno(stream)));
}

void kiln_prepare_console(void)
{
    FILE *const streams[] = {stdout, stderr};
    for (size_t i = 0; i < ARRAYSIZE(streams); i++) {
        HANDLE screen = handle_of_stream(streams[i]);
        DWORD mode = 0;
        if (!GetConsoleMode(screen, &mode))
            continue;
        const UINT code_page = GetConsoleOutputCP();
        if (code_page != CP_UTF8 && SetConsoleOutputCP(CP_UTF8))
            old_code_page = code_page;
        if ((mode & colour_mode) != colour_mode && SetConsoleMode(screen, mode | colour_mode)) {
            old_modes[i].screen = screen;
            old_modes[i].mode = mode;
        }
    }
}

void kiln_restore_console(void)
{
    for (size_t i = 0; i < ARRAYSIZE(old_modes); i++) {
        if (old_modes[i].screen)
            SetConsoleMode(old_modes[i].screen, old_modes[i].mode);
        old_modes[i].screen = NULL;
    }
    if (old_code_page)
        SetConsoleOutputCP(old_code_page);
    old_code_page = 0;
}

static void leave_console(void)
{
    fflush(stdout);
    kiln_restore_console();
}

/* Windows calls the latest handler first, so this runs only if the request ends the process. */
static BOOL WINAPI restore_before_ending(DWORD request)
{
    (void)request;
    kiln_restore_console();
    return FALSE;
}

/* No file takes a closed stream's place here. The streams carry bytes as they are, so that the
 * output is the same on every system. */
void kiln_occupy_standard_streams(void)
{
    FILE *const streams[] = {stdin, stdout, stderr};
    for (size_t i = 0; i < ARRAYSIZE(streams); i++)
        if (_fileno(streams[i]) >= 0)
            _setmode(_fileno(streams[i]), _O_BINARY);
    /* The older C runtime buffers it unless it is a console. */
    setvbuf(stderr, NULL, _IONBF, 0);
    /* A console would get each byte alone, which is slow and tears characters apart. */
    setvbuf(stdout, NULL, _IOFBF, 64 * 1024);
    kiln_prepare_console();
    atexit(leave_console);
    SetConsoleCtrlHandler(restore_before_ending, TRUE);
}

/* A console that would show escape sequences as text does not count. */
int kiln_terminal_columns(FILE *stream)
{
    HANDLE screen = handle_of_stream(stream);
    DWORD mode = 0;
    CONSOLE_SCREEN_BUFFER_INFO layout;
    return GetConsoleMode(screen, &mode) && (mode & colour_mode) == colour_mode &&
                   GetConsoleScreenBufferInfo(screen, &layout)
               ? layout.srWindow.Right - layout.srWindow.Left + 1
               : 0;
}
