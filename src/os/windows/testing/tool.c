/* The tools are those of the machine that built the tests. Under Wine they are Unix programs. */
#include "os/windows/testing/temporary.h"

#include "os/environment.h"

#include <stdlib.h>
#include <string.h>

typedef LONG WINAPI unix_spawn_fn(const char *const *words, int waits);

enum { STREAMS = 3, LEADING_WORDS = 4 + STREAMS };

static unix_spawn_fn *find_unix_spawn(void)
{
    return (unix_spawn_fn *)(void (*)(void))GetProcAddress(GetModuleHandleW(L"ntdll.dll"),
                                                           "__wine_unix_spawnvp");
}

bool kiln_tools_are_foreign(void)
{
    return find_unix_spawn() != NULL;
}

/* tools/cross/wine/unix-tool names its arguments. */
static int run_on_unix(unix_spawn_fn *spawn, const char *const *words, wchar_t paths[][MAX_PATH])
{
    const char *includes = kiln_get_variable("C_INCLUDE_PATH");
    const char *searched = kiln_get_variable("CPATH");
    char *owned[] = {kiln_working_directory(), kiln_narrow(paths[0]), kiln_narrow(paths[1]),
                     kiln_narrow(paths[2])};
    const char *all[LEADING_WORDS + KILN_MOST_WORDS + 1] = {"unix-tool",
                                                            owned[0],
                                                            owned[1],
                                                            owned[2],
                                                            owned[3],
                                                            includes ? includes : "",
                                                            searched ? searched : ""};
    for (size_t i = 0; i < KILN_MOST_WORDS && words[i]; i++)
        all[LEADING_WORDS + i] = words[i];
    const LONG status = spawn(all, true);
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++)
        free(owned[i]);
    return status < 0 ? KILN_STATUS_NOT_FOUND : (int)status;
}

int kiln_run_tool(const char *const *words, const char *input, char **output, char **messages)
{
    unix_spawn_fn *spawn = find_unix_spawn();
    wchar_t paths[STREAMS][MAX_PATH];
    kiln_descriptor streams[STREAMS];
    for (size_t i = 0; i < STREAMS; i++)
        streams[i] = kiln_open_named_temporary(paths[i]);
    kiln_write_all(streams[0], (kiln_bytes){input, strlen(input)});
    SetFilePointer(kiln_handle_of(streams[0]), 0, NULL, FILE_BEGIN);
    const int status = spawn ? run_on_unix(spawn, words, paths) : kiln_run_child(words, streams);
    kiln_close(streams[0]);
    *output = kiln_take_contents(streams[1]);
    *messages = kiln_take_contents(streams[2]);
    return status;
}
